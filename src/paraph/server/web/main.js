// Signing in, and showing the view that the address names.

import * as api from "./api.js";
import * as check from "./check.js";
import * as review from "./desk.js";
import * as enrol from "./enrol.js";
import * as keys from "./keys.js";
import { $, announce, may, on, onSubmit, reporting } from "./page.js";
import * as people from "./people.js";

const views = new Map(Object.entries({ check, enrol, review, people, keys }));

function reveal(name) {
  for (const view of document.querySelectorAll("main > section")) {
    view.hidden = view.id !== `view-${name}`;
  }
  const title = $(`#view-${name} h1`);
  document.title = `${title.textContent} · Paraph`;
  title.focus();
}

async function route() {
  if (!may("verify")) return;
  const links = [...document.querySelectorAll("nav a:not(.forbidden)")];
  const current = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) link.ariaCurrent = link === current ? "page" : null;
  const name = current.hash.slice(1);
  announce("");
  reveal(name);
  await views.get(name).open();
}

async function enter() {
  const me = await api.get("me");
  document.body.dataset.signedIn = me.role;
  for (const element of document.querySelectorAll("[data-role]")) {
    element.classList.toggle("forbidden", !may(element.dataset.role));
  }
  $("#who").textContent = me.name === me.role ? me.name : `${me.name} (${me.role})`;
  $("nav").hidden = $("#account").hidden = false;
  $("#sign-in").reset();
  await route();
}

function leave() {
  api.key.forget();
  // Reloading drops every signature and name that the page holds.
  if (may("verify")) location.reload();
}

onSubmit($("#sign-in"), async (fields) => {
  api.key.set(fields.get("key").trim());
  await enter();
});
on("#sign-out", "click", leave);
addEventListener("key-refused", leave);
addEventListener("hashchange", reporting(route));

if (api.key.get()) await reporting(enter)();
if (!may("verify")) reveal("sign-in");
