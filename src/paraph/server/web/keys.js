// Creating and revoking keys.

import * as api from "./api.js";
import { $, announce, confirmed, el, fill, onSubmit, when, words } from "./page.js";

export async function open() {
  fill($("#secret")).hidden = true;
  fill($("#keys"), (await api.get("keys")).map(row));
}

function row(key) {
  const onclick = async () => {
    const text = "Whoever uses it is locked out at once.";
    if (!(await confirmed(`Revoke ${key.name}?`, text, "Revoke"))) return;
    await api.remove(api.path`keys/${key.name}`);
    await open();
    announce(`Revoked ${key.name}.`);
  };
  const state = key.revoked
    ? el("span", { class: "muted" }, "Revoked")
    : el("button", { class: "danger small", "aria-label": `Revoke ${key.name}`, onclick }, "Revoke");
  const cells = [key.name, words(key.role), when(key.created), state];
  return el("tr", {}, cells.map((cell) => el("td", {}, cell)));
}

onSubmit($("#new-key"), async (fields) => {
  const created = await api.post("keys", fields);
  $("#new-key").reset();
  await open();
  const secret = $("#secret");
  fill(secret, `Copy the key for ${created.name} now. It is not shown again.`, el("code", {}, created.key));
  secret.hidden = false;
  secret.focus();
});
