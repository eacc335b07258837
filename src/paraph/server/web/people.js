// People, their references and history, and erasure.

import * as api from "./api.js";
import { $, announce, badge, confirmed, el, fill, on, turns, when, words } from "./page.js";
import { gallery } from "./references.js";

const PAGE = 50;

const listing = turns();
const showing = turns();
let chosen = null;
let lastEvent = null;

export async function open() {
  await Promise.all([listPeople(), show(null)]);
}

async function listPeople(offset = 0) {
  const current = listing();
  const ids = await api.get("people", { containing: $("#containing").value, offset, limit: PAGE });
  if (!current()) return;
  const item = (id) => {
    const onclick = async () => {
      await show(id);
      $("#person-title").focus();
    };
    return el("li", {}, el("button", { value: id, onclick }, el("span", {}, id)));
  };
  if (offset === 0) fill($("#people"), !ids.length && el("li", { class: "empty" }, "Nobody."));
  $("#people").append(...ids.map(item));
  $("#more-people").hidden = ids.length < PAGE;
}

/** One person, or with null the history of everyone. */
async function show(id) {
  const current = showing();
  const [person, events] = await Promise.all([
    id && api.get(api.path`people/${id}`),
    api.get("history", { person: id, limit: PAGE }),
  ]);
  if (!current()) return;
  chosen = id;
  for (const button of $("#people").querySelectorAll("button")) {
    button.ariaCurrent = button.value === id;
  }
  $("#person-title").textContent = id ?? "Latest events";
  $("#erase").hidden = !id;
  fill($("#references"), person && gallery(person, () => show(id)));
  fill($("#history"));
  addEvents(events);
}

function addEvents(events) {
  const row = (event) => {
    const cells = [
      when(event.time),
      words(event.action),
      event.decision && badge(event.decision),
      event.person,
      event.actor,
      event.note ?? event.reference,
    ];
    return el("tr", {}, cells.map((cell) => el("td", {}, cell)));
  };
  $("#history").append(...events.map(row));
  $("#more-history").hidden = events.length < PAGE;
  lastEvent = events.at(-1)?.id;
}

on("#containing", "input", () => listPeople());
on("#more-people", "click", () => listPeople($("#people").childElementCount));
on("#more-history", "click", async () => {
  const current = showing();
  const events = await api.get("history", { person: chosen, before: lastEvent, limit: PAGE });
  if (current()) addEvents(events);
});
on("#erase", "click", async () => {
  const id = chosen;
  const text =
    "Their references, questioned images and notes are deleted for good. " +
    "The audit trail keeps its rows, without the name.";
  if (!(await confirmed(`Erase ${id}?`, text, "Erase"))) return;
  await api.remove(api.path`people/${id}`);
  await open();
  $("#person-title").focus();
  announce(`Erased ${id}.`);
});
