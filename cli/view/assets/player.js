// The step that the page shows, and the slider, buttons and keys that change it.

import { element, withCommas } from "dom.js";
import { countBelow } from "run.js";
import { threadName } from "summary.js";

const playIntervalMs = 350;
const maxEventsInCaption = 3;

export class Player {
  #run;
  #views = [];
  #step = 0;
  #timer;
  #slider;
  #playButton;
  #position = element("output", { class: "position" });
  #caption = element("p", { class: "caption", "aria-live": "polite" });

  constructor(run) {
    this.#run = run;
    this.#slider = element("input", {
      type: "range",
      max: run.lastStep,
      "aria-label": "Step",
      input: (event) => this.goTo(event.target.valueAsNumber),
    });
    const button = (label, title, click) => element("button", { type: "button", title, click }, label);
    this.#playButton = button("Play", "Space", () => this.#togglePlay());
    this.element = element(
      "footer",
      { class: "player" },
      element(
        "div",
        { class: "controls" },
        button("← Back", "The event before", () => this.#goToPrevious(run.eventSteps)),
        button("Next →", "The next event", () => this.#goToNext(run.eventSteps)),
        this.#playButton,
        this.#slider,
        run.landmarks.map(({ name, step }) => button(name, `Step ${step}`, () => this.goTo(step))),
      ),
      element(
        "div",
        { class: "narration" },
        this.#position,
        this.#caption,
        element("p", { class: "hint keys" }, "← → event · Shift ← → step · P preemption · Home End · + − zoom"),
      ),
    );
    document.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** From now on, calls `show(step)` on each of `views`. It begins at the most telling step. */
  start(views) {
    this.#views = views;
    this.goTo(this.#run.landmarks[0]?.step ?? this.#run.lastStep);
  }

  goTo(step) {
    this.#step = Math.max(0, Math.min(step, this.#run.lastStep));
    this.#slider.value = this.#step;
    this.#position.textContent = `Step ${withCommas(this.#step)}`;
    this.#caption.replaceChildren(...this.#narrate());
    for (const view of this.#views) view.show(this.#step);
  }

  #narrate() {
    const events = this.#run.eventsAt(this.#step);
    const lane = events[0]?.lane ?? this.#run.laneAt(this.#step);
    if (lane === undefined) return ["no event"];
    const phrases = events.map(({ phrase }) => phrase);
    if (phrases.length > maxEventsInCaption) {
      phrases.splice(1, Infinity, `${withCommas(phrases.length - 1)} more events`);
    }
    return [threadName(this.#run.lanes[lane]), " ", phrases.join(", then ") || "runs"];
  }

  #goToNext(steps) {
    this.goTo(steps[countBelow(steps, this.#step + 1)] ?? this.#run.lastStep);
  }

  #goToPrevious(steps) {
    this.goTo(steps[countBelow(steps, this.#step) - 1] ?? 0);
  }

  #togglePlay() {
    const advance = () => {
      this.#goToNext(this.#run.eventSteps);
      if (this.#step === this.#run.lastStep) this.#togglePlay();
    };
    if (!this.#timer && this.#step === this.#run.lastStep) this.goTo(0);
    this.#timer = this.#timer ? clearInterval(this.#timer) : setInterval(advance, playIntervalMs);
    this.#playButton.textContent = this.#timer ? "Pause" : "Play";
  }

  #onKey(event) {
    const { eventSteps, preemptedSteps, lastStep } = this.#run;
    const action = {
      ArrowLeft: () => (event.shiftKey ? this.goTo(this.#step - 1) : this.#goToPrevious(eventSteps)),
      ArrowRight: () => (event.shiftKey ? this.goTo(this.#step + 1) : this.#goToNext(eventSteps)),
      Home: () => this.goTo(0),
      End: () => this.goTo(lastStep),
      p: () => this.#goToNext(preemptedSteps),
      P: () => this.#goToPrevious(preemptedSteps),
      " ": event.target.matches("button, summary") ? undefined : () => this.#togglePlay(),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}
