// The timeline: which steps are in view, and what the pointer and the keys do there. painter.js draws it.

import { element, section, withCommas } from "dom.js";
import { axisHeight, glyphs, Painter } from "painter.js";
import { hueOf } from "run.js";
import { threadName } from "summary.js";

const fewestStepsInView = 12;
const dragThresholdPixels = 4;

function legend(run) {
  const simulated = run.turns.lane.length > 0;
  const occurs = (kind) => run.actions.some((action) => action.kind === kind);
  const swatch = (kind, meaning) => element("li", {}, element("i", { class: `swatch ${kind}` }), meaning);
  const glyph = (kind, meaning) => element("li", {}, element("b", { class: kind }, glyphs[kind]), meaning);
  return element(
    "ul",
    { class: "legend hint" },
    swatch("running", "running"),
    simulated && swatch("ready", "ready"),
    swatch("waiting", "waiting"),
    element("li", {}, element("b", {}, "↗"), "packet"),
    occurs("grant") && glyph("grant", "takes pages"),
    occurs("spill") && glyph("spill", "spills"),
    occurs("overflow") && glyph("overflow", "overflows a buffer"),
    run.preemptedSteps.length > 0 && glyph("preempted", "preempted"),
  );
}

export class TimelineView {
  #run;
  #canvas = element("canvas", { role: "img", "aria-label": "What each thread did, step by step" });
  #cursor = element("div", { class: "cursor" });
  #tooltip = element("div", { class: "tooltip", hidden: true });
  #note = element("p", { class: "hint" });
  #way = element("p", { class: "packet-way" });
  #goTo;
  #painter;
  #selectedPacket;
  #laneHeight;
  /** The steps in view, which need not be whole. */
  #view;
  #step = 0;
  #drag;
  #frame;

  /** Calls `goTo` with a step that the reader picks. */
  constructor(run, goTo) {
    this.#run = run;
    this.#goTo = goTo;
    this.#view = { first: 0, width: run.steps };
    this.#laneHeight = run.lanes.length > 13 ? 18 : 28;
    const labels = run.lanes.map(({ name, branch, worker }) =>
      element("li", { class: worker === 0 && "first", style: `--hue: var(${hueOf(branch)})` }, name),
    );
    const button = (label, title, factor) =>
      element("button", { type: "button", title, click: () => this.#zoom(factor) }, label);
    const chart = element(
      "div",
      {
        class: "chart",
        pointerdown: (event) => this.#beginDrag(event),
        pointermove: (event) => this.#onMove(event),
        pointerup: (event) => this.#endDrag(event),
        pointerleave: () => this.#tooltip.toggleAttribute("hidden", true),
        wheel: (event) => this.#onWheel(event),
      },
      [this.#canvas, this.#cursor, this.#tooltip],
    );
    const zoomButtons = [button("−", "Zoom out", 2), button("+", "Zoom in", 0.5), button("Fit", "Show all", Infinity)];
    this.element = section(
      "Timeline",
      [legend(run), element("div", { class: "zoom" }, this.#note, zoomButtons)],
      element(
        "div",
        { class: "timeline", style: `--lane: ${this.#laneHeight}px; --axis: ${axisHeight}px` },
        element("ul", { class: "lane-names" }, labels),
        chart,
      ),
      this.#way,
    );
    new ResizeObserver(() => this.#paint()).observe(chart);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#paint());
    document.addEventListener("keydown", (event) => {
      const factor = { "+": 0.5, "=": 0.5, "-": 2 }[event.key];
      if (factor && !event.ctrlKey && !event.metaKey) this.#zoom(factor);
    });
  }

  show(step) {
    this.#step = step;
    const { first, width } = this.#view;
    if (step < first || step + 1 > first + width) this.#look(step - width / 2, width);
    this.#placeCursor();
    const isOnItsWay =
      this.#selectedPacket !== undefined && this.#run.wayOf(this.#selectedPacket).some((stop) => stop.step === step);
    if (!isOnItsWay) this.#select(this.#run.packetAt(step) ?? this.#selectedPacket);
  }

  /** Shows a packet's way from its sender to its receiver, with a button for each step. */
  #select(packet) {
    if (packet === this.#selectedPacket) return;
    this.#selectedPacket = packet;
    const stops = this.#run.wayOf(packet).map(({ step, lane, phrase }) => {
      const button = element("button", { type: "button", click: () => this.#goTo(step) }, `Step ${withCommas(step)}`);
      return element("span", {}, button, " ", threadName(this.#run.lanes[lane]), " ", phrase);
    });
    this.#way.replaceChildren(stops[0], "→", stops[1] ?? "it never leaves its buffer");
    this.#look(this.#view.first, this.#view.width);
  }

  #placeCursor() {
    const { first, width } = this.#view;
    this.#cursor.style.left = `${(100 * (this.#step - first)) / width}%`;
    this.#cursor.style.width = `${100 / width}%`;
  }

  #look(first, width) {
    this.#view = { first: Math.max(0, Math.min(first, this.#run.steps - width)), width };
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => this.#paint());
  }

  /** Scales the steps in view by `factor`, keeping `pivot` in its place. */
  #zoom(factor, pivot = this.#step + 0.5) {
    const { first, width } = this.#view;
    const wanted = Math.min(Math.max(width * factor, fewestStepsInView), this.#run.steps);
    this.#look(pivot - ((pivot - first) * wanted) / width, wanted);
  }

  #paint() {
    this.#painter = new Painter(this.#canvas, this.#run, this.#view, this.#laneHeight);
    const isWhole = this.#painter.paint(this.#selectedPacket);
    this.#note.textContent = isWhole ? "" : "Zoom in to see every packet and mark";
    this.#placeCursor();
  }

  #stepUnder(event) {
    const box = this.#canvas.getBoundingClientRect();
    return this.#view.first + ((event.clientX - box.left) / box.width) * this.#view.width;
  }

  #onWheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.#zoom(Math.exp(event.deltaY / 200), this.#stepUnder(event));
  }

  #beginDrag(event) {
    event.currentTarget.setPointerCapture(event.pointerId);
    this.#drag = { x: event.clientX, grip: this.#stepUnder(event), hasMoved: false };
  }

  #endDrag(event) {
    if (this.#drag?.hasMoved === false) {
      this.#goTo(Math.floor(this.#stepUnder(event)));
      this.#select(this.#painter.packetNear(this.#pointOf(event)) ?? this.#selectedPacket);
    }
    this.#drag = undefined;
  }

  #pointOf(event) {
    const box = this.#canvas.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  #onMove(event) {
    if (this.#drag && event.buttons !== 0) {
      this.#drag.hasMoved ||= Math.abs(event.clientX - this.#drag.x) > dragThresholdPixels;
      this.#look(this.#view.first + this.#drag.grip - this.#stepUnder(event), this.#view.width);
    } else {
      this.#describe(event);
    }
  }

  #describe(event) {
    const { x, y } = this.#pointOf(event);
    const lane = Math.floor((y - axisHeight) / this.#laneHeight);
    this.#tooltip.hidden = !this.#run.lanes[lane];
    if (this.#tooltip.hidden) return;
    const step = Math.floor(this.#stepUnder(event));
    const own = this.#run.eventsAt(step).filter((happening) => happening.lane === lane);
    const { phrase } = own.at(-1) ?? this.#run.stateOf(lane, step);
    this.#tooltip.textContent = `Step ${withCommas(step)}, ${this.#run.lanes[lane].name}: ${phrase}`;
    this.#tooltip.style.left = `${Math.max(0, Math.min(x + 12, this.#canvas.clientWidth - this.#tooltip.offsetWidth))}px`;
    this.#tooltip.style.top = `${Math.max(0, y - 34)}px`;
  }
}
