// Small tools that every view uses. Text only ever enters the page as text nodes.

import * as api from "./api.js";

export const $ = (selector, within = document) => within.querySelector(selector);

/** An element with attributes, "on…" listeners and children. Falsy children are left out. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), reporting(value));
    else element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat().filter(Boolean));
  return element;
}

let fading;

export function announce(text, { failure = false } = {}) {
  $("#status").textContent = failure ? "" : text;
  $("#alert").textContent = failure ? text : "";
  clearTimeout(fading);
  if (!failure) fading = setTimeout(() => ($("#status").textContent = ""), 5000);
}

/** The same action, telling the user when it fails. */
export function reporting(action) {
  return async (...given) => {
    try {
      await action(...given);
    } catch (error) {
      announce(error.message, { failure: true });
    }
  };
}

export function on(selector, type, action) {
  $(selector).addEventListener(type, reporting(action));
}

/** Run `action` with the form's filled fields, and never twice at once. */
export function onSubmit(form, action) {
  on(`#${form.id}`, "submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true") return;
    const fields = new FormData(form);
    for (const [name, value] of [...fields]) if (value === "") fields.delete(name);
    form.ariaBusy = "true";
    announce("");
    try {
      await action(fields);
    } finally {
      form.ariaBusy = "false";
    }
  });
}

/** Each call of the result gives a test for "no later call was made", to drop stale answers. */
export function turns() {
  let latest = 0;
  return () => {
    const mine = ++latest;
    return () => mine === latest;
  };
}

export function confirmed(title, text, verb) {
  const dialog = $("#confirm");
  $("#confirm-title").textContent = title;
  $("#confirm-text").textContent = text;
  $("#confirm-yes").textContent = verb;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"), { once: true });
  });
}

/** An image from the server. It is fetched by script, since it needs the key. */
export function picture(route, alt) {
  const image = el("img", { alt });
  api.file(route).then(
    (blob) => {
      image.addEventListener("load", () => URL.revokeObjectURL(image.src), { once: true });
      image.src = URL.createObjectURL(blob);
    },
    (error) => image.replaceWith(el("p", { class: "empty small" }, error.message)),
  );
  return image;
}

const clock = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const when = (moment) => el("time", { datetime: moment }, clock.format(new Date(moment)));
export const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
export const words = (code) => code[0].toUpperCase() + code.slice(1).replaceAll("_", " ");
export const badge = (code) => el("span", { class: `badge ${code}` }, words(code));
export const reasons = (given) => given.map((reason) => el("li", {}, reason.message));

const ROLES = ["verify", "review", "admin"];

/** Whether the signed-in key has this role. The server decides; this only hides what would fail. */
export const may = (role) => ROLES.indexOf(document.body.dataset.signedIn) >= ROLES.indexOf(role);
