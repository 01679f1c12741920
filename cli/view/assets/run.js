// The run that the page shows, and its state at any step. cli/view/timeline.h describes the data.

const none = -1;

/** How many of the ascending `values` are below `limit`. */
export function countBelow(values, limit) {
  let low = 0;
  let high = values.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The CSS variable of a branch's colour. */
export function hueOf(branch) {
  return `--hue-${branch === 0 ? 0 : ((branch - 1) % 6) + 1}`;
}

/** Whether an operator's rows are skewed among its threads, and did not come so from its input in the same branch. */
export function skewBeginsAt(node, plan) {
  return node.skewed && (node.producers !== undefined || !node.inputs.some((input) => plan.nodes[input].skewed));
}

export class Run {
  constructor(timeline, plan) {
    Object.assign(this, timeline);
    this.deadlock = plan.deadlock;
    this.lastStep = this.steps - 1;
    this.eventSteps = [...new Set(this.moments.at.map((tick) => this.stepOf(tick)))];
    const { firstStep, steps, preempted } = this.turns;
    this.preemptedSteps = firstStep.map((first, turn) => first + steps[turn] - 1).filter((_, turn) => preempted[turn]);
    this.landmarks = this.#findLandmarks();
  }

  stepOf(tick) {
    return Math.floor(tick / this.ticksPerStep);
  }

  actionOf(moment) {
    return this.actions[this.moments.action[moment]];
  }

  /** The indexes of a branch's lanes. */
  lanesOf(branch) {
    return [...this.lanes.keys()].filter((lane) => this.lanes[lane].branch === branch);
  }

  /** How many moments have passed once `step` is over. */
  momentsThrough(step) {
    return countBelow(this.moments.at, (step + 1) * this.ticksPerStep);
  }

  /** The lane that took `step`, if the trace says. */
  laneAt(step) {
    const turn = countBelow(this.turns.firstStep, step + 1) - 1;
    const covers = turn >= 0 && step < this.turns.firstStep[turn] + this.turns.steps[turn];
    return covers ? this.turns.lane[turn] : undefined;
  }

  /** What happened in `step`, in order, each as `{ lane, phrase }`. */
  eventsAt(step) {
    const events = [];
    for (let moment = this.momentsThrough(step - 1); moment < this.momentsThrough(step); moment++) {
      events.push({ lane: this.moments.lane[moment], phrase: this.actionOf(moment).phrase });
    }
    if (this.preemptedSteps[countBelow(this.preemptedSteps, step)] === step) {
      events.push({ lane: this.laneAt(step), phrase: "is preempted" });
    }
    return events;
  }

  /** A thread once `step` is over: its `kind` (unstarted, running, ready, waiting or done), and words for it. */
  stateOf(lane, step) {
    const { begin, end, wait } = this.lanes[lane].spans;
    const now = (step + 1) * this.ticksPerStep;
    const span = countBelow(begin, now) - 1;
    const state = (kind, brief, phrase = brief) => ({ kind, brief, phrase });
    if (span < 0) return state("unstarted", "not started");
    if (end[span] < now) return state("done", "finished");
    if (wait[span] !== none) {
      const { brief, phrase } = this.actionOf(wait[span]);
      return state("waiting", brief, phrase);
    }
    const hasTurn = this.turns.lane.length === 0 || this.laneAt(step) === lane;
    return hasTurn ? state("running", "running") : state("ready", "ready", "is ready to run");
  }

  /** A function from a producer's lane and a consumer's to the packets between them once `step` is over. */
  buffersAt(step) {
    const { sent, left, consumer } = this.packets;
    const passed = this.momentsThrough(step);
    const keyOf = (from, to) => from * this.lanes.length + to;
    const fills = new Map();
    for (let packet = 0; packet < sent.length && sent[packet] < passed; packet++) {
      if (left[packet] !== none && left[packet] < passed) continue;
      const key = keyOf(this.moments.lane[sent[packet]], consumer[packet]);
      fills.set(key, (fills.get(key) ?? 0) + 1);
    }
    return (from, to) => fills.get(keyOf(from, to)) ?? 0;
  }

  /** The first packet that is sent, received or dropped in `step`, if any is. */
  packetAt(step) {
    const [first, end] = [this.momentsThrough(step - 1), this.momentsThrough(step)];
    const isInStep = (moment) => moment >= first && moment < end;
    const { sent, left } = this.packets;
    const packet = sent.findIndex((moment, each) => isInStep(moment) || isInStep(left[each]));
    return packet === none ? undefined : packet;
  }

  /** A packet's send, and its receive or drop if it had one, each as `{ step, lane, phrase }`. */
  wayOf(packet) {
    const moments = [this.packets.sent[packet], this.packets.left[packet]].filter((moment) => moment !== none);
    return moments.map((moment) => ({
      step: this.stepOf(this.moments.at[moment]),
      lane: this.moments.lane[moment],
      phrase: this.actionOf(moment).phrase,
    }));
  }

  /** The steps worth a visit, the most telling first. */
  #findLandmarks() {
    const stepAt = (moment) => (moment === none ? none : this.stepOf(this.moments.at[moment]));
    const first = (kind) => stepAt(this.moments.action.findIndex((action) => this.actions[action].kind === kind));
    return [
      { name: "Deadlock", step: this.deadlock ? this.lastStep : none },
      { name: "Fault", step: this.faultStep },
      { name: "First overflow", step: first("overflow") },
      { name: "First spill", step: first("spill") },
      { name: "Fullest buffers", step: this.deadlock ? none : stepAt(this.#fullestMoment()) },
    ].filter(({ step }) => step !== none);
  }

  #fullestMoment() {
    const changes = new Int32Array(this.moments.at.length);
    for (const moment of this.packets.sent) changes[moment]++;
    for (const moment of this.packets.left) if (moment !== none) changes[moment]--;
    let fullest = { moment: none, packets: 0 };
    let packets = 0;
    changes.forEach((change, moment) => {
      packets += change;
      if (packets > fullest.packets) fullest = { moment, packets };
    });
    return fullest.moment;
  }
}
