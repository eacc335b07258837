// The pictures of one waiting check: questioned beside reference, zoomed together, or overlaid.

import * as api from "./api.js";
import { $, el, fill, on, picture, turns } from "./page.js";
import { imageRoute } from "./references.js";

const ZOOMS = [1, 1.5, 2, 3, 4, 6];

const viewports = [$("#questioned"), $("#reference")];
const panes = viewports.map((viewport) => viewport.firstElementChild);
const loading = turns();
const drawing = turns();
let shown = null;
let zoom = 0;
let overlaid = false;

/** Which questioned signature is on show, if the check holds several. */
export const chosenSignature = () => (shown?.signatures.length > 1 ? shown.signature : null);

export async function load(check) {
  const current = loading();
  drawing();
  shown = null;
  for (const part of [...panes, $("#signatures"), $("#choices")]) fill(part);
  const [signatures, ...people] = await Promise.all([
    api.get(api.path`checks/${check.check_id}/signatures`),
    ...check.people.filter(Boolean).map((id) => api.get(api.path`people/${id}`)),
  ]);
  if (!current()) return;
  const references = people.flatMap((person) => ranked(person, check.result));
  shown = { check, signatures, references, signature: bestSignature(check.result), reference: 0 };

  const thumbnail = (part, index, image) =>
    el("button", { onclick: () => choose(part, index) }, image);
  fill(
    $("#signatures"),
    signatures.length > 1 &&
      signatures.map((src, i) => thumbnail("signature", i, el("img", { src, alt: `Signature ${i + 1}` }))),
  );
  fill(
    $("#choices"),
    references.map(({ person, id }, i) =>
      thumbnail("reference", i, picture(imageRoute(person, id), `Reference ${i + 1}`)),
    ),
  );
  setZoom(0);
  await draw();
}

/** A person's genuine references in use, the closest first. */
function ranked(person, result) {
  const own = result?.signatories?.find((each) => each.person === person.id)?.result ?? result;
  const order = own?.references ?? [];
  const rank = ({ id }) => (order.includes(id) ? order.indexOf(id) : order.length);
  return person.references
    .filter((each) => !each.forgery && each.status !== "held")
    .sort((a, b) => rank(a) - rank(b))
    .map((each) => ({ ...each, person: person.id }));
}

function bestSignature(result) {
  const scores = (result?.signatures ?? []).map((each) => each.score);
  return Math.max(scores.indexOf(Math.max(...scores)), 0);
}

function choose(part, index) {
  shown[part] = index;
  return draw();
}

function press(strip, chosen) {
  [...strip.children].forEach((button, index) => (button.ariaPressed = index === chosen));
  strip.scrollLeft = ((chosen - 1) * strip.scrollWidth) / strip.childElementCount;
}

async function draw() {
  const current = drawing();
  const { check, signatures, references, signature } = shown;
  const reference = references[shown.reference];
  press($("#signatures"), signature);
  press($("#choices"), shown.reference);

  $("#questioned-caption").textContent = "Questioned";
  $("#legend").hidden = true;
  fill(
    panes[0],
    signatures[signature]
      ? el("img", { src: signatures[signature], alt: "The questioned signature" })
      : el("p", { class: "empty" }, "No image is kept."),
  );
  $("#reference-caption").textContent = reference ? caption(reference) : "No reference";
  fill(panes[1], reference && picture(imageRoute(reference.person, reference.id), "The reference"));
  if (!overlaid || !reference || !signatures[signature] || !check.result) return;

  const query = { person: reference.person, reference_id: reference.id, signature };
  const why = await api.get(api.path`checks/${check.check_id}/overlay`, query);
  if (!current()) return;
  $("#questioned-caption").textContent = "Questioned, over the reference";
  fill(panes[0], el("img", { src: why.picture, alt: "The questioned signature over the reference" }));
  fill($("#legend"), why.caption).hidden = false;
}

function caption(reference) {
  const parts = [
    `Reference ${shown.reference + 1} of ${shown.references.length}`,
    shown.check.people.length > 1 && reference.person,
    reference.signed && `signed ${reference.signed}`,
  ];
  return parts.filter(Boolean).join(", ");
}

export async function stepReference(step) {
  const total = shown?.references.length;
  if (total) await choose("reference", (shown.reference + step + total) % total);
}

export async function toggleOverlay() {
  overlaid = !overlaid;
  $("#overlay").ariaPressed = overlaid;
  if (shown) await draw();
}

export const stepZoom = (step) => setZoom(Math.min(Math.max(zoom + step, 0), ZOOMS.length - 1));

function setZoom(level) {
  const ratio = ZOOMS[level] / ZOOMS[zoom];
  const { scrollLeft, scrollTop, clientWidth, clientHeight } = viewports[0];
  zoom = level;
  $("#zoom").value = `${ZOOMS[zoom] * 100}%`;
  $("#case").style.setProperty("--zoom", ZOOMS[zoom]);
  // What was in the middle stays in the middle.
  const middle = (offset, size) => (offset + size / 2) * ratio - size / 2;
  viewports[0].scrollTo(middle(scrollLeft, clientWidth), middle(scrollTop, clientHeight));
}

let follower = null;
for (const [moved, other] of [viewports, [...viewports].reverse()]) {
  moved.addEventListener("scroll", () => {
    // Following raises a scroll event too, which must not pull the leader back.
    const echo = moved === follower;
    const apart = other.scrollLeft !== moved.scrollLeft || other.scrollTop !== moved.scrollTop;
    follower = apart && !echo ? other : null;
    follower?.scrollTo(moved.scrollLeft, moved.scrollTop);
  });
}
on("#overlay", "click", toggleOverlay);
on("#zoom-in", "click", () => stepZoom(1));
on("#zoom-out", "click", () => stepZoom(-1));
