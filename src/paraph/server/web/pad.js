// A canvas to sign on. It keeps every pointer event, with its time and pressure, in the shape
// that signature_pad's toData() gives.

export class Pad {
  #canvas;
  #pen;
  #pointer = null;
  #strokes = [];

  constructor(canvas) {
    this.#canvas = canvas;
    this.#pen = canvas.getContext("2d");
    canvas.addEventListener("pointerdown", (event) => this.#begin(event));
    canvas.addEventListener("pointermove", (event) => this.#extend(event));
    canvas.addEventListener("pointerup", (event) => this.#end(event));
    canvas.addEventListener("pointercancel", (event) => this.#end(event));
    new ResizeObserver(() => this.#redraw()).observe(canvas);
  }

  get empty() {
    return this.#strokes.length === 0;
  }

  clear() {
    this.#strokes = [];
    this.#pointer = null;
    this.#redraw();
  }

  toFile(name) {
    const strokes = this.#strokes.map((points) => ({ points }));
    return new File([JSON.stringify(strokes)], name, { type: "application/json" });
  }

  #begin(event) {
    if (event.button !== 0) return;
    if (this.#pointer) {
      // A second contact is a resting palm, unless it is the pen: then the first one was.
      if (event.pointerType !== "pen") return;
      this.#strokes.pop();
      this.#redraw();
    }
    event.preventDefault();
    this.#pointer = { id: event.pointerId };
    this.#canvas.setPointerCapture(event.pointerId);
    this.#strokes.push([]);
    this.#record(event);
  }

  #extend(event) {
    if (event.pointerId !== this.#pointer?.id) return;
    // Browsers deliver one event a frame, and keep the rest of a fast pen's samples inside it.
    const samples = event.getCoalescedEvents?.() ?? [];
    for (const sample of samples.length ? samples : [event]) this.#record(sample);
  }

  #end(event) {
    if (event.pointerId !== this.#pointer?.id) return;
    this.#pointer = null;
    // The browser cancels a contact that it has recognised as a palm or a gesture.
    if (event.type === "pointercancel") this.#strokes.pop();
    this.#redraw();
  }

  #record(event) {
    const frame = this.#canvas.getBoundingClientRect();
    const stroke = this.#strokes.at(-1);
    stroke.push({
      x: event.clientX - frame.left,
      y: event.clientY - frame.top,
      time: performance.timeOrigin + event.timeStamp,
      pressure: event.pressure,
    });
    this.#draw(stroke, stroke.length - 1);
  }

  #draw(stroke, index) {
    const from = stroke[Math.max(index - 1, 0)];
    const to = stroke[index];
    this.#pen.lineWidth = 1 + 2.4 * (to.pressure || 0.5);
    this.#pen.beginPath();
    this.#pen.moveTo(from.x, from.y);
    this.#pen.lineTo(to.x, to.y);
    this.#pen.stroke();
  }

  #redraw() {
    this.#canvas.width = this.#canvas.clientWidth * devicePixelRatio;
    this.#canvas.height = this.#canvas.clientHeight * devicePixelRatio;
    this.#pen.scale(devicePixelRatio, devicePixelRatio);
    this.#pen.lineCap = "round";
    this.#pen.strokeStyle = "#1b2a5c";
    for (const stroke of this.#strokes) stroke.forEach((_, index) => this.#draw(stroke, index));
  }
}
