// The plan: a card for each branch, with its threads and operators, and the exchanges' buffers between the cards.

import { counted, element, section, shape } from "dom.js";
import { hueOf, skewBeginsAt } from "run.js";
import { flowWire, waitArrow } from "wires.js";

const smallestZoom = 0.75;

const hueStyle = (branch) => `--hue: var(${hueOf(branch)})`;

function rowBars({ rows }) {
  const most = Math.max(1, ...rows);
  const bars = rows.map((count, worker) =>
    element("i", {
      title: `worker ${worker}: ${counted(count, "row")}`,
      style: `--share: ${count === 0 ? 0 : Math.max(6, (100 * count) / most)}%`,
    }),
  );
  const total = rows.reduce((sum, count) => sum + count, 0);
  return element(
    "div",
    { class: "rows" },
    rows.length > 1 && element("div", { class: "bars", role: "img", "aria-label": rows.join(", ") }, bars),
    element("span", {}, counted(total, "row")),
  );
}

function operatorTags(node, plan) {
  const tags = [
    node.blamed && element("span", { class: "tag bad" }, "failed here"),
    skewBeginsAt(node, plan) && element("span", { class: "tag" }, "skewed"),
    node.spilled && element("span", { class: "tag" }, `spilled ${node.spilled}`),
  ];
  return tags.some(Boolean) && element("p", { class: "tags" }, tags);
}

export class PlanView {
  #plan;
  #run;
  #board;
  #wires = shape("svg", { class: "wires" });
  #threads = [];
  #operators = [];
  #buffers = [];
  #flows = [];
  #showsDeadlock = false;

  constructor(plan, run) {
    this.#plan = plan;
    this.#run = run;
    this.#board = element("div", { class: "board" }, this.#subtree(plan.branches[0]), this.#wires);
    const hint = [
      "Rows flow from right to left. Each thread of a branch runs all of its operators.",
      "Bars compare the threads’ rows over the whole run; states and buffers follow the step.",
    ];
    const frame = element("div", { class: "scrolls" }, this.#board);
    this.element = section("Plan", plan.branches.length > 1 && element("p", { class: "hint" }, hint.join(" ")), frame);
    new ResizeObserver(() => requestAnimationFrame(() => this.#fit(frame))).observe(frame);
  }

  /** Shrinks a wide plan towards the width of `frame`, as far as it stays legible. */
  #fit(frame) {
    this.#board.style.zoom = 1;
    this.#board.style.zoom = Math.max(smallestZoom, Math.min(1, (frame.clientWidth - 2) / this.#board.offsetWidth));
    this.#drawWires();
  }

  show(step) {
    this.#threads.forEach((row, lane) => {
      const { kind, brief, phrase } = this.#run.stateOf(lane, step);
      row.dataset.state = kind;
      row.title = `${this.#run.lanes[lane].name}: ${phrase}`;
      row.lastChild.textContent = brief;
    });
    const fillOf = this.#run.buffersAt(step);
    for (const { cell, producer, consumer, capacity } of this.#buffers) {
      const packets = fillOf(producer, consumer);
      if (cell.textContent === String(packets)) continue;
      cell.textContent = packets;
      cell.style.setProperty("--share", `${Math.min(100, (100 * packets) / capacity)}%`);
      cell.dataset.fill = packets === 0 ? "empty" : ["some", "full", "over"][1 + Math.sign(packets - capacity)];
    }
    this.showDeadlock(step === this.#run.lastStep);
  }

  showDeadlock(isShown) {
    if (this.#showsDeadlock === isShown) return;
    this.#showsDeadlock = isShown;
    this.#drawWires();
  }

  /** A branch, and to its right each exchange that it reads with all that lies behind that. */
  #subtree(branch) {
    const exchanges = [];
    const operators = this.#operatorList([branch.root], exchanges);
    const lanes = this.#run.lanesOf(branch.id);
    const card = element(
      "div",
      { class: "branch", style: hueStyle(branch.id) },
      element(
        "h3",
        {},
        branch.id === 0 ? "Thread zero" : `Branch ${branch.id}`,
        element("span", { class: "hint" }, branch.id === 0 ? "the caller" : counted(lanes.length, "thread")),
      ),
      element(
        "ul",
        { class: "threads" },
        lanes.map((lane) => this.#threadRow(lane)),
      ),
      operators,
    );
    const inputs = exchanges.map((node) => this.#input(node, lanes));
    return element("div", { class: "subtree" }, card, element("div", { class: "inputs" }, inputs));
  }

  #threadRow(lane) {
    const { branch, worker, name } = this.#run.lanes[lane];
    const label = element("span", {}, branch === 0 ? name : `worker ${worker}`);
    this.#threads[lane] = element("li", { "data-thread": name }, label, element("span", { class: "state" }));
    return this.#threads[lane];
  }

  /** An operator stands above its input. Where there are several, each starts an indented list. */
  #operatorList(ids, exchanges) {
    const chains = ids.map((id) => element("li", {}, this.#chain(this.#plan.nodes[id], exchanges)));
    return element("ul", { class: "operators" }, chains);
  }

  #chain(node, exchanges) {
    const row = this.#operatorRow(node);
    if (node.producers) exchanges.push(node);
    if (node.producers || node.inputs.length === 0) return row;
    if (node.inputs.length > 1) return [row, this.#operatorList(node.inputs, exchanges)];
    return [row, this.#chain(this.#plan.nodes[node.inputs[0]], exchanges)];
  }

  #operatorRow(node) {
    const detail = node.producers ? `from branch ${node.producers}` : node.detail;
    this.#operators[node.id] = element(
      "div",
      { class: "operator", title: `${node.name} (node ${node.id})\n${node.detail}` },
      element(
        "div",
        {},
        element("h4", {}, node.name, " ", element("span", { class: "id" }, node.id)),
        element("p", { class: "detail" }, detail),
        operatorTags(node, this.#plan),
      ),
      node.rows && rowBars(node),
    );
    return this.#operators[node.id];
  }

  #input(node, consumers) {
    const branch = this.#plan.branches[node.producers];
    const producers = this.#run.lanesOf(branch.id);
    const card = element(
      "div",
      { class: "exchange", "data-node": node.id, style: `${hueStyle(branch.id)}; --threads: ${producers.length}` },
      element("h4", {}, node.name.replace(" Streams", ""), " ", element("span", { class: "id" }, node.id)),
      element("p", { class: "detail", title: node.detail }, node.detail || node.routing),
      this.#bufferGrid(producers, consumers, branch.bufferPackets),
      element("p", { class: "detail" }, `full at ${counted(branch.bufferPackets, "packet")}`),
    );
    this.#flows.push({ node, card, branch });
    return element("div", { class: "input" }, card, this.#subtree(branch));
  }

  /** A row for each consumer, and a column for each producer. */
  #bufferGrid(producers, consumers, capacity) {
    const { lanes } = this.#run;
    const buffer = (producer, consumer) => {
      const cell = element("td", { title: `${lanes[producer].name} to ${lanes[consumer].name}` });
      this.#buffers.push({ cell, producer, consumer, capacity });
      return cell;
    };
    const heads = producers.map((producer) => element("th", {}, lanes[producer].worker));
    const rows = consumers.map((consumer) =>
      element(
        "tr",
        {},
        element("th", {}, `to ${lanes[consumer].worker}`),
        producers.map((producer) => buffer(producer, consumer)),
      ),
    );
    return element("table", { class: "buffers" }, element("tr", {}, element("th", {}, "from"), heads), rows);
  }

  #drawWires() {
    const origin = this.#board.getBoundingClientRect();
    this.#wires.setAttribute("viewBox", `0 0 ${origin.width} ${origin.height}`);
    const boxOf = (node) => {
      const { x, y, width, height } = node.getBoundingClientRect();
      return new DOMRect(x - origin.x, y - origin.y, width, height);
    };
    const flows = this.#flows.flatMap(({ node, card, branch }) => [
      flowWire(boxOf(this.#operators[branch.root]), boxOf(card), hueStyle(branch.id)),
      flowWire(boxOf(card), boxOf(this.#operators[node.id]), hueStyle(branch.id)),
    ]);
    const waits = (this.#showsDeadlock && this.#plan.deadlock?.waits) || [];
    const arrows = waits.map(({ waiter, blocker }, index) =>
      waitArrow(boxOf(this.#threads[waiter]), boxOf(this.#threads[blocker]), index),
    );
    this.#threads.forEach((row, lane) => {
      row.classList.toggle(
        "stuck",
        waits.some(({ waiter }) => waiter === lane),
      );
    });
    this.#wires.replaceChildren(...flows, ...arrows);
  }
}
