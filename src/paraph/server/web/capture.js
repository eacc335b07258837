// Gathers signatures for a form: chosen files, dropped files and drawings.

import { Pad } from "./pad.js";
import { $, el, fill } from "./page.js";

export class Capture {
  #root;
  #many;
  #hint;
  #pad;
  #files = [];
  #drawings = 0;

  /** `hint` turns the number of signatures gathered into advice. */
  constructor(root, { many = false, hint = () => "" } = {}) {
    root.append($("#capture").content.cloneNode(true));
    this.#root = root;
    this.#many = many;
    this.#hint = hint;
    this.#pad = new Pad($("canvas", root));

    const input = $("input", root);
    input.multiple = many;
    input.addEventListener("change", () => {
      this.#add([...input.files]);
      input.value = "";
    });
    if (many) $("strong", root).textContent = "Choose files, or drop them here";
    else $("canvas", root).addEventListener("pointerdown", () => this.#show([]));

    const zone = $(".drop", root);
    root.addEventListener("dragover", (event) => {
      event.preventDefault();
      zone.classList.add("over");
    });
    root.addEventListener("dragleave", () => zone.classList.remove("over"));
    root.addEventListener("drop", (event) => {
      event.preventDefault();
      zone.classList.remove("over");
      this.#add([...event.dataTransfer.files]);
    });

    $(".clear", root).addEventListener("click", () => this.#pad.clear());
    $(".keep", root).hidden = !many;
    $(".keep", root).addEventListener("click", () => this.#keepDrawing());
    this.#show([]);
  }

  /** Everything gathered, including what is still on the pad. */
  files() {
    if (this.#many) this.#keepDrawing();
    const files = this.#pad.empty ? this.#files : [this.#pad.toFile("Drawing")];
    if (files.length === 0) throw new Error("Choose a file, or sign in the box.");
    return files;
  }

  clear() {
    this.#drawings = 0;
    this.#pad.clear();
    this.#show([]);
  }

  #keepDrawing() {
    if (this.#pad.empty) return;
    this.#add([this.#pad.toFile(`Drawing ${++this.#drawings}`)]);
    this.#pad.clear();
  }

  #add(files) {
    if (!this.#many) this.#pad.clear();
    this.#show(this.#many ? [...this.#files, ...files] : files.slice(0, 1));
  }

  #show(files) {
    this.#files = files;
    const chip = (file) => {
      const onclick = () => {
        this.#show(files.filter((other) => other !== file));
        $("input", this.#root).focus();
      };
      const remove = { type: "button", class: "quiet small", "aria-label": `Remove ${file.name}` };
      return el("li", {}, file.name, el("button", { ...remove, onclick }, "×"));
    };
    fill($(".chips", this.#root), files.map(chip));
    fill($(".hint", this.#root), this.#hint(files.length));
  }
}
