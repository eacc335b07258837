// The review desk: the queue, and deciding its checks from the keyboard.

import * as api from "./api.js";
import { $, announce, badge, el, fill, on, onSubmit, reasons, turns, when, words } from "./page.js";
import * as viewer from "./viewer.js";

const PAGE = 50;

const filters = $("#filters");
const form = $("#decide");
const fetching = turns();
let queue = [];
let waiting = 0;
let chosen = null;

export async function open() {
  const summary = await api.get("reviews/summary");
  const offer = (select, choices) => {
    const kept = select.value;
    const option = ([value, text]) => new Option(text, value, false, value === kept);
    fill(select, [["", "All"], ...choices].map(option));
  };
  offer(filters.elements.batch, summary.batches.map(({ id, name }) => [id, name]));
  offer(filters.elements.reason, Object.keys(summary.reasons).map((code) => [code, words(code)]));
  await reload();
  if (chosen) $("#case-title").focus({ preventScroll: true });
}

async function reload() {
  if (await fetchAfter([])) await show(queue[0]);
}

/** Make the queue `kept` and the page that follows it. False if a later call overtook this one. */
async function fetchAfter(kept) {
  const current = fetching();
  const query = { ...Object.fromEntries(new FormData(filters)), after: kept.at(-1)?.check_id };
  const page = await api.get("reviews", { ...query, limit: PAGE });
  if (!current()) return false;
  queue = [...kept, ...page.checks];
  waiting = page.waiting;
  list();
  return true;
}

const names = (check) => check.people.map((id) => id ?? "(erased)").join(", ");
const status = (check) => badge(check.spot_check ? "spot_check" : check.decision);

function list() {
  const item = (check) => {
    const detail = check.reference ?? (check.row ? `Row ${check.row}` : when(check.time));
    const button = el(
      "button",
      { value: check.check_id, "aria-current": check === chosen, onclick: () => visit(check) },
      el("span", {}, names(check)),
      status(check),
      el("span", { class: "muted small" }, detail),
    );
    // The list is one stop in the tab order; the arrow keys, J and K move within it.
    button.tabIndex = check === chosen ? 0 : -1;
    return el("li", {}, button);
  };
  $("#waiting").textContent = `${waiting.toLocaleString()} waiting`;
  fill($("#queue"), queue.map(item));
  $("#more-queue").hidden = queue.length >= waiting;
}

async function show(check) {
  chosen = check;
  list();
  $("#case").hidden = !check;
  $("#no-case").hidden = Boolean(check);
  if (!check) return;
  const current = $("#queue [aria-current=true]");
  $("#queue").scrollTop = current.offsetTop - $("#queue").offsetTop - 2 * current.offsetHeight;
  form.reset();
  form.elements.promote.disabled = !check.result || check.people.length > 1;
  const facts = [
    check.score !== null && `Score ${check.score.toFixed(2)}`,
    check.reference,
    `checked by ${check.actor}`,
  ];
  fill($("#case-title"), names(check), status(check));
  fill($("#case-facts"), facts.filter(Boolean).join(" · "), " · ", when(check.time));
  const signatories = (check.result?.signatories ?? []).map(({ person, result }) => ({
    message: `${person ?? "(erased)"}: ${result?.reasons[0].message ?? "No signature was matched."}`,
  }));
  fill($("#case-reasons"), reasons([...check.reasons, ...signatories]));
  await viewer.load(check);
}

async function visit(check, focus = check ? "#case-title" : "#no-case") {
  const showing = show(check);
  $(focus).focus();
  await showing;
}

async function step(by, go = visit) {
  const index = queue.indexOf(chosen) + by;
  if (index === queue.length && queue.length < waiting) await fetchAfter(queue);
  if (queue[index]) await go(queue[index]);
}

/** Take a decided check off the list, and go on to the one after it. */
async function retire(check) {
  const index = queue.indexOf(check);
  if (index < 0) return;
  queue.splice(index, 1);
  waiting -= 1;
  if (check !== chosen) return list();
  if (index === queue.length) await fetchAfter(queue);
  await visit(queue[index] ?? queue.at(-1));
}

onSubmit(form, async (fields) => {
  const check = chosen;
  const route = api.path`checks/${check.check_id}`;
  const signature = viewer.chosenSignature();
  const [decision, note] = [fields.get("decision"), fields.get("note")];
  if (fields.has("promote") && decision !== "accept") {
    throw new Error("Only a genuine signature can become a reference.");
  }
  try {
    await api.post(`${route}/review`, { decision, note });
  } catch (error) {
    // Another reviewer came first, or the person was erased.
    if (error.status === 409 || error.status === 404) await retire(check);
    throw error;
  }
  announce(`${names(check)}: recorded as ${decision === "accept" ? "genuine" : "forged"}.`);
  try {
    if (fields.has("promote")) await promote(route, signature);
  } finally {
    await retire(check);
  }
});

async function promote(route, signature) {
  const { person, offered } = await api.post(`${route}/promote`, { signature });
  const fate = { active: "now a reference", held: "held as a reference, being unlike the others" };
  announce(`${person}: recorded as genuine, and ${fate[offered[0].status] ?? "already a reference"}.`);
}

function propose(decision) {
  form.elements.decision.value = decision;
  form.elements.record.focus();
}

const SHORTCUTS = new Map(
  Object.entries({
    j: () => step(1),
    k: () => step(-1),
    g: () => propose("accept"),
    f: () => propose("reject"),
    n: () => form.elements.note.focus(),
    r: () => form.elements.promote.click(),
    o: viewer.toggleOverlay,
    "]": () => viewer.stepReference(1),
    "[": () => viewer.stepReference(-1),
    "+": () => viewer.stepZoom(1),
    "=": () => viewer.stepZoom(1),
    "-": () => viewer.stepZoom(-1),
  }),
);
const ARROWS = new Map(Object.entries({ ArrowDown: 1, ArrowUp: -1 }));

on("#view-review", "keydown", async (event) => {
  const typing = event.target.matches("select, [name=note]");
  const commanded = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (!chosen || commanded) return;
  if (typing) {
    if (event.key === "Escape") form.elements.record.focus();
  } else if (ARROWS.has(event.key) && event.target.closest("#queue")) {
    event.preventDefault();
    await step(ARROWS.get(event.key), (check) => visit(check, "#queue [aria-current=true]"));
  } else if (SHORTCUTS.has(event.key.toLowerCase())) {
    event.preventDefault();
    await SHORTCUTS.get(event.key.toLowerCase())();
  }
});
on("#filters", "change", reload);
on("#more-queue", "click", () => fetchAfter(queue));
