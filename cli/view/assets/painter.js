// Draws the steps in view on a canvas. However long the run, it draws at most a few things a pixel.

import { withCommas } from "dom.js";
import { countBelow, hueOf } from "run.js";

export const axisHeight = 22;
export const glyphs = { grant: "◆", spill: "▲", overflow: "✚", preempted: "▼" };

const glyphColors = { grant: "--ink", spill: "--warn", overflow: "--bad", preempted: "--bad" };
const glyphSpacing = 12;
const maxGlyphs = 160;
const maxArrows = 200;
/** How many stand for the rest, when there are more. */
const sampledArrows = 50;
const goldenRatio = (1 + Math.sqrt(5)) / 2;
const pixelsPerAxisLabel = 110;
const reachOfAClick = 5;

function distanceToLine(point, { from, to }) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const share = Math.max(0, Math.min(1, ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy)));
  return Math.hypot(from.x + share * dx - point.x, from.y + share * dy - point.y);
}

/** 1, 2 or 5 times a power of ten, and at least `least`. */
function roundInterval(least) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return [1, 2, 5, 10].map((digit) => digit * power).find((interval) => interval >= least);
}

export class Painter {
  #run;
  #view;
  #laneHeight;
  #barHeight;
  #width;
  #height;
  #pen;
  #style;
  /** The moments in view are those from `#firstMoment` up to `#endMoment`. */
  #firstMoment;
  #endMoment;
  #isWhole = true;
  #drawnPackets = [];

  constructor(canvas, run, view, laneHeight) {
    this.#run = run;
    this.#view = view;
    this.#laneHeight = laneHeight;
    this.#barHeight = Math.min(16, laneHeight - 6);
    this.#width = canvas.clientWidth;
    this.#height = canvas.clientHeight;
    this.#style = getComputedStyle(canvas);
    this.#firstMoment = countBelow(run.moments.at, view.first * run.ticksPerStep);
    this.#endMoment = countBelow(run.moments.at, (view.first + view.width) * run.ticksPerStep);
    canvas.width = this.#width * devicePixelRatio;
    canvas.height = this.#height * devicePixelRatio;
    this.#pen = canvas.getContext("2d");
    this.#pen.scale(devicePixelRatio, devicePixelRatio);
    this.#pen.font = `10.5px ${this.#style.fontFamily}`;
    this.#pen.textBaseline = "middle";
  }

  /** Returns whether there was room for every packet and mark. */
  paint(selectedPacket) {
    this.#axis();
    const turns = this.#turnCoverage();
    for (const lane of this.#run.lanes.keys()) this.#lane(lane, turns[lane]);
    this.#packets();
    for (const lane of this.#run.lanes.keys()) this.#waitLabels(lane);
    this.#marks();
    if (selectedPacket !== undefined) {
      this.#pen.strokeStyle = this.#pen.fillStyle = this.#color("--bad");
      this.#pen.lineWidth = 3;
      this.#arrow(this.#lineOf(selectedPacket));
    }
    return this.#isWhole;
  }

  /** The packet whose arrow was painted closest to `point`, if any is close. */
  packetNear(point) {
    const distances = this.#drawnPackets.map((packet) => distanceToLine(point, this.#lineOf(packet)));
    return this.#drawnPackets[distances.indexOf(Math.min(reachOfAClick, ...distances))];
  }

  #color(name) {
    return this.#style.getPropertyValue(name);
  }

  #xOfStep(step) {
    return ((step - this.#view.first) / this.#view.width) * this.#width;
  }

  #xOfTick(tick) {
    return this.#xOfStep(tick / this.#run.ticksPerStep);
  }

  #yOf(lane) {
    return axisHeight + (lane + 0.5) * this.#laneHeight;
  }

  #axis() {
    const pen = this.#pen;
    const interval = roundInterval((this.#view.width * pixelsPerAxisLabel) / this.#width);
    const first = Math.ceil(this.#view.first / interval) * interval;
    for (let step = first; this.#xOfStep(step) < this.#width - 40; step += interval) {
      const x = Math.round(this.#xOfStep(step));
      pen.fillStyle = this.#color("--track");
      pen.fillRect(x, 2, 1, this.#height);
      pen.fillStyle = this.#color("--soft-ink");
      pen.fillText(`${step === first ? "step " : ""}${withCommas(step)}`, x + 5, 9);
    }
    pen.fillStyle = this.#color("--rule");
    this.#run.lanes.forEach(({ worker }, lane) => {
      if (worker === 0) pen.fillRect(0, axisHeight + lane * this.#laneHeight, this.#width, 1);
    });
  }

  /** Adds to each pixel of `coverage` the share of it that lies between `left` and `right`. */
  #cover(coverage, left, right) {
    const end = Math.min(right, this.#width);
    for (let pixel = Math.max(0, Math.floor(left)); pixel < end; pixel++) {
      coverage[pixel] += Math.min(end, pixel + 1) - Math.max(left, pixel);
    }
  }

  /** For each lane, how much of each pixel it had the turn for. Empty on OS threads. */
  #turnCoverage() {
    const { lane, firstStep, steps } = this.#run.turns;
    if (lane.length === 0) return [];
    const coverage = this.#run.lanes.map(() => new Float32Array(this.#width));
    for (let turn = 0; turn < lane.length; turn++) {
      this.#cover(coverage[lane[turn]], this.#xOfStep(firstStep[turn]), this.#xOfStep(firstStep[turn] + steps[turn]));
    }
    return coverage;
  }

  /** Calls `visit(left, right, wait)` for each span of a lane that is in view. */
  #forEachSpan(lane, visit) {
    const { begin, end, wait } = this.#run.lanes[lane].spans;
    const first = countBelow(end, this.#view.first * this.#run.ticksPerStep);
    for (let span = first; span < begin.length && this.#xOfTick(begin[span]) < this.#width; span++) {
      visit(this.#xOfTick(begin[span]), this.#xOfTick(end[span]), wait[span]);
    }
  }

  /** Where states share a pixel, it takes a blend of their shades. */
  #lane(lane, turns) {
    const awake = new Float32Array(this.#width);
    const asleep = new Float32Array(this.#width);
    this.#forEachSpan(lane, (left, right, wait) => this.#cover(wait < 0 ? awake : asleep, left, right));
    const pen = this.#pen;
    const y = this.#yOf(lane);
    pen.fillStyle = this.#color(hueOf(this.#run.lanes[lane].branch));
    for (let x = 0; x < this.#width; x++) {
      if (asleep[x] > 0.5 && x % 5 < 3) {
        pen.globalAlpha = 0.8;
        pen.fillRect(x, y, 1, 1);
      }
      if (awake[x] === 0) continue;
      const running = Math.min(awake[x], turns?.[x] ?? 1);
      // The square root keeps a thread visible when it gets one step in twenty.
      pen.globalAlpha = Math.min(1, 0.2 * awake[x] + 0.8 * Math.sqrt(running));
      pen.fillRect(x, y - this.#barHeight / 2, 1, this.#barHeight);
    }
    pen.globalAlpha = 1;
  }

  #waitLabels(lane) {
    const pen = this.#pen;
    const y = this.#yOf(lane);
    this.#forEachSpan(lane, (left, right, wait) => {
      const start = Math.max(left, 0) + 8;
      const room = Math.min(right, this.#width) - start - 8;
      if (wait < 0 || room < 50) return;
      const { phrase, brief } = this.#run.actionOf(wait);
      const label = [phrase, brief].find((text) => pen.measureText(text).width <= room);
      if (!label) return;
      pen.fillStyle = this.#color("--card");
      pen.fillRect(start - 3, y - 6, pen.measureText(label).width + 6, 13);
      pen.fillStyle = this.#color("--soft-ink");
      pen.fillText(label, start, y + 1);
    });
  }

  #packets() {
    const { sent, left } = this.#run.packets;
    const inView = [];
    for (let packet = 0; packet < sent.length && sent[packet] < this.#endMoment; packet++) {
      const arrives = left[packet] >= this.#firstMoment && this.#run.actionOf(left[packet]).kind === "receive";
      if (arrives) inView.push(packet);
    }
    const shown = inView.length > maxArrows ? sampledArrows : inView.length;
    this.#isWhole &&= shown === inView.length;
    this.#pen.strokeStyle = this.#pen.fillStyle = this.#color("--ink");
    this.#pen.globalAlpha = Math.min(0.8, 3 / Math.sqrt(shown));
    for (let index = 0; index < shown; index++) {
      // A sample at even intervals could fall in with the run's rhythm, and miss a whole exchange.
      const share = (index * goldenRatio) % 1;
      const packet = inView[shown === inView.length ? index : Math.floor(share * inView.length)];
      this.#drawnPackets.push(packet);
      this.#arrow(this.#lineOf(packet));
    }
    this.#pen.globalAlpha = 1;
  }

  /** A packet that never left its buffer goes on to the end of the run. */
  #lineOf(packet) {
    const { sent, left, consumer } = this.#run.packets;
    const { at, lane } = this.#run.moments;
    const endX = left[packet] < 0 ? this.#xOfStep(this.#run.steps) : this.#xOfTick(at[left[packet]]);
    return {
      from: { x: this.#xOfTick(at[sent[packet]]), y: this.#yOf(lane[sent[packet]]) },
      to: { x: endX, y: this.#yOf(consumer[packet]) + this.#barHeight / 2 },
    };
  }

  #arrow({ from, to }) {
    const pen = this.#pen;
    const angle = Math.atan2(to.y - from.y, to.x - from.x);
    pen.beginPath();
    pen.moveTo(from.x, from.y);
    pen.lineTo(to.x, to.y);
    pen.stroke();
    pen.beginPath();
    pen.moveTo(to.x, to.y);
    for (const side of [-0.45, 0.45]) pen.lineTo(to.x - 7 * Math.cos(angle + side), to.y - 7 * Math.sin(angle + side));
    pen.fill();
  }

  #marks() {
    const run = this.#run;
    const marks = Object.fromEntries(Object.keys(glyphs).map((kind) => [kind, []]));
    for (let moment = this.#firstMoment; moment < this.#endMoment; moment++) {
      marks[run.actionOf(moment).kind]?.push([run.moments.lane[moment], this.#xOfTick(run.moments.at[moment])]);
    }
    const [first, end] = [0, this.#view.width].map((offset) =>
      countBelow(run.preemptedSteps, this.#view.first + offset),
    );
    marks.preempted = run.preemptedSteps.slice(first, end).map((step) => [run.laneAt(step), this.#xOfStep(step + 1)]);
    for (const [kind, places] of Object.entries(marks)) this.#glyphs(kind, places);
  }

  /** `places` are `[lane, x]`, from left to right. The more there are the smaller they get, and a crowd is left out. */
  #glyphs(kind, places) {
    const lastDrawn = [];
    const apart = places.filter(([lane, x]) => {
      if (x - lastDrawn[lane] < glyphSpacing) return false;
      lastDrawn[lane] = x;
      return true;
    });
    const shown = apart.length > maxGlyphs ? [] : apart;
    this.#isWhole &&= shown.length === places.length;

    const pen = this.#pen;
    const lift = kind === "preempted" ? this.#barHeight / 2 + 1 : 0;
    pen.font = `${shown.length > maxGlyphs / 3 ? 7.5 : 11}px ${this.#style.fontFamily}`;
    pen.textAlign = "center";
    pen.lineWidth = 2;
    pen.strokeStyle = this.#color("--card");
    pen.fillStyle = this.#color(glyphColors[kind]);
    for (const [lane, x] of shown) {
      pen.strokeText(glyphs[kind], x, this.#yOf(lane) - lift);
      pen.fillText(glyphs[kind], x, this.#yOf(lane) - lift);
    }
  }
}
