// A person's references as pictures, each with what an admin may do to it.

import * as api from "./api.js";
import { announce, badge, confirmed, el, may, picture, words } from "./page.js";

export const imageRoute = (person, id) => api.path`people/${person}/references/${id}/image`;

/** List items for a `.gallery`. `refresh` runs after a change. */
export function gallery(person, refresh) {
  return person.references.map((reference, index) => {
    const name = `reference ${index + 1}`;
    const route = api.path`people/${person.id}/references/${reference.id}`;

    const action = (verb, question, text, act) => {
      const onclick = async () => {
        if (!(await confirmed(question, text, verb))) return;
        await act();
        announce("Done.");
        await refresh();
      };
      return el("button", { class: "quiet small", "aria-label": `${verb} ${name}`, onclick }, verb);
    };
    const confirm = action(
      "Confirm",
      `Is ${name} another style?`,
      `It is unlike the others. Confirm it only if you know that ${person.id} wrote it.`,
      () => api.post(`${route}/confirm`),
    );
    const remove = action("Remove", `Remove ${name}?`, "It cannot be brought back.", () =>
      api.remove(route),
    );

    const held = reference.status === "held";
    const label = el("span", { class: "muted small" }, reference.signed ?? words(reference.kind));
    return el(
      "li",
      {},
      picture(imageRoute(person.id, reference.id), words(name)),
      held && el("span", { class: "review" }, badge("held")),
      reference.forgery && el("span", { class: "reject" }, badge("forgery")),
      el("div", { class: "row" }, may("admin") ? [held ? confirm : label, remove] : label),
    );
  });
}
