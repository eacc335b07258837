// Enrolling a person from files and drawings.

import * as api from "./api.js";
import { Capture } from "./capture.js";
import { $, count, el, fill, onSubmit } from "./page.js";
import { gallery } from "./references.js";

const ENOUGH = 5;

const panel = $("#enrolled");
const capture = new Capture($("#enrol .capture"), {
  many: true,
  hint: (n) => n > 0 && `${n} so far.${n < ENOUGH ? ` ${ENOUGH} or more work best.` : ""}`,
});

export function open() {
  const advice = `${ENOUGH} or more signatures work best, ideally from different days.`;
  fill(panel, el("p", { class: "empty" }, advice));
}

function advice(person) {
  const usable = person.references.filter((each) => !each.forgery && each.status !== "held").length;
  const has = `${count(usable, "usable reference")}.`;
  return usable >= ENOUGH
    ? el("p", { class: "notice accept" }, `Ready, with ${has}`)
    : el(
        "p",
        { class: "notice review" },
        `${has} Add ${ENOUGH - usable} more: with few references, more checks go to review.`,
      );
}

function remark({ name, status }) {
  if (status === "duplicate") return el("li", {}, `${name} is already enrolled, and counts once.`);
  if (status === "held") return el("li", {}, `${name} is unlike the others, and is held unused.`);
  return null;
}

async function show(id, offered = []) {
  const person = await api.get(api.path`people/${id}`);
  const found = el("li", {}, `Found ${count(offered.length, "signature")}.`);
  fill(
    panel,
    el("h2", {}, person.id),
    advice(person),
    offered.length > 0 && el("ul", {}, found, offered.map(remark)),
    el("ul", { class: "gallery" }, gallery(person, () => show(id))),
  );
  panel.focus();
}

onSubmit($("#enrol"), async (fields) => {
  const id = fields.get("person");
  fields.delete("person");
  for (const file of capture.files()) fields.append("signatures", file);
  const enrolment = await api.post(api.path`people/${id}/references`, fields);
  capture.clear();
  await show(enrolment.person, enrolment.offered);
});
