// Checking one signature, and showing the decision with the picture of why.

import * as api from "./api.js";
import { Capture } from "./capture.js";
import { $, count, el, fill, may, onSubmit, reasons, words } from "./page.js";

const MEANINGS = {
  accept: "Treat it as genuine.",
  review: "A person should look at it. It waits at the review desk.",
  reject: "Do not rely on it. It waits at the review desk.",
};

const capture = new Capture($("#check .capture"));
const panel = $("#verdict");

export function open() {
  fill(panel, el("p", { class: "empty" }, "The decision appears here."));
}

function figures(result) {
  const percent = Math.min(Math.max(100 * result.confidence, 0.1), 99.9);
  const rows = [
    ["Score", result.score.toFixed(2)],
    ["Genuine, at even odds", `${percent.toFixed(1)}%`],
    ["Compared with", count(result.references.length, "reference")],
  ];
  const row = ([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, value));
  return el("dl", { class: "figures" }, rows.map(row));
}

const corners = ({ x, y, width, height }) => [x, y, width, height].join(",");

function eachSignature(result) {
  const line = (each) => {
    const place = each.box ? `Page ${each.page}, box ${corners(each.box)}: ` : "";
    return el("li", {}, `${place}score ${each.score.toFixed(2)}`);
  };
  return el("ul", { class: "muted small" }, result.signatures.map(line));
}

async function explain(fields, result, figure) {
  fields.delete("reference");
  fields.delete("max_false_accept");
  if (result.box) {
    fields.set("page", result.page);
    fields.set("box", corners(result.box));
  }
  const why = await api.post("explain", fields);
  fill(
    figure,
    el("img", { src: why.picture, alt: "The signature over its closest reference" }),
    el("figcaption", { class: "muted small" }, why.caption),
  );
}

onSubmit($("#check"), async (fields) => {
  // An earlier decision must not stay on show beside a new signature.
  open();
  fields.set("signature", capture.files()[0]);
  const result = await api.post("verify", fields);
  const detailed = may("review");
  const figure = el("figure", { class: "why" });
  fill(
    panel,
    el(
      "div",
      { class: `notice verdict ${result.decision}` },
      el("h2", {}, words(result.decision)),
      el("p", {}, MEANINGS[result.decision]),
    ),
    el("ul", { class: "reasons" }, reasons(result.reasons ?? result.faults)),
    detailed && [figures(result), result.signatures.length > 0 && eachSignature(result), figure],
    el("p", { class: "muted small" }, "Check ", el("code", {}, result.check_id)),
  );
  panel.focus();
  if (detailed) await explain(fields, result, figure);
});
