// The words at the top of the page, and the case at its foot.

import { counted, element, masthead, section, table, withCommas } from "dom.js";
import { hueOf, skewBeginsAt } from "run.js";

export function threadName(lane) {
  return element("b", { class: "thread-name", style: `--hue: var(${hueOf(lane.branch)})` }, lane.name);
}

function branchesFact({ branches, reservedThreads, dop }) {
  const all = counted(branches.length - 1, "branch", "branches");
  const atOnce = reservedThreads / dop;
  return atOnce < branches.length - 1 ? `${all}, at most ${atOnce} at once` : all;
}

function facts(summary, plan, run) {
  const parallel = plan?.branches.length > 1;
  const threads = parallel && `${counted(plan.reservedThreads, "thread")} reserved`;
  return [
    plan && (parallel ? `DOP ${plan.dop}` : "serial plan"),
    parallel && branchesFact(plan),
    parallel && (run.steps > 0 ? `${threads}, ${run.usedThreads} used` : threads),
    run?.steps > 0 && counted(run.steps, "step"),
    summary.simulated ? counted(summary.preemptions, "preemption") : "on OS threads",
    summary.fault && `injected fault: ${summary.fault}`,
  ];
}

function deadlockSection({ isCycle, waits }, run) {
  const rows = waits.map((wait, index) =>
    element(
      "tr",
      {},
      element("td", {}, element("span", { class: "number" }, index + 1)),
      element("td", {}, threadName(run.lanes[wait.waiter])),
      element("td", {}, wait.phrase),
      element("td", {}, threadName(run.lanes[wait.blocker])),
      element("td", { class: "hint" }, wait.detail),
    ),
  );
  const hint = isCycle ? "Each waits for the next, and the last for the first." : "No thread is left to wake them.";
  return section(
    isCycle ? `A cycle of ${counted(waits.length, "thread")}` : "Who waits for whom",
    element("p", { class: "hint" }, hint),
    element("div", { class: "scrolls" }, element("table", { class: "waits" }, rows)),
  );
}

function valueCells(values) {
  return values.map((value) => element("td", {}, element("code", {}, value)));
}

function moreRows({ count, shown }) {
  const more = count - shown.length;
  return more > 0 && element("tr", {}, element("td", { class: "hint", colspan: 99 }, `and ${withCommas(more)} more`));
}

function differenceSection({ reference, expectedCount, actualCount, missing, unexpected, misordered }, columns) {
  const row = (kind, label, values) => element("tr", { class: kind }, element("th", {}, label), valueCells(values));
  const rows = [
    missing.shown.map((values) => row("missing", `− only in ${reference}`, values)),
    moreRows(missing),
    unexpected.shown.map((values) => row("unexpected", "+ only in this run", values)),
    moreRows(unexpected),
    misordered.shown.map(({ position, expected, actual }) => [
      row("missing", `− row ${position + 1} in ${reference}`, expected),
      row("unexpected", `+ row ${position + 1} in this run`, actual),
    ]),
    moreRows(misordered),
  ];
  const totals = `This run returned ${counted(actualCount, "row")}, and ${reference} ${withCommas(expectedCount)}.`;
  return section(
    `Difference from ${reference}`,
    element("p", { class: "hint" }, totals),
    table(["", ...columns], rows),
  );
}

function busiest(node) {
  const total = node.rows.reduce((sum, rows) => sum + rows, 0);
  const most = Math.max(...node.rows);
  return { node, total, most, worker: node.rows.indexOf(most) };
}

/** Sentences on the worst skew, and on each spill. */
function observations(plan) {
  const name = (node) => element("b", {}, `${node.name} (node ${node.id})`);
  const [skew] = plan.nodes
    .filter((node) => skewBeginsAt(node, plan))
    .map(busiest)
    .sort((a, b) => b.most - a.most);
  const spills = plan.nodes.filter((node) => node.spilled);
  return [
    skew && [
      `The work is skewed. Of ${skew.node.rows.length} threads, worker ${skew.worker} got `,
      `${Math.round((100 * skew.most) / skew.total)}% of the ${counted(skew.total, "row")} at `,
      name(skew.node),
      ".",
    ],
    ...spills.map((node) => [name(node), ` spilled ${node.spilled} to a temporary file.`]),
  ].filter(Boolean);
}

function findingSection(summary, plan, run) {
  if (plan?.deadlock) return deadlockSection(plan.deadlock, run);
  if (summary.mismatch) return differenceSection(summary.mismatch, plan?.columns ?? []);
  if (summary.detail) return section("Details", null, element("pre", { class: "scrolls" }, summary.detail));
  const notes = plan && summary.verdict !== "fail" ? observations(plan) : [];
  const paragraphs = notes.map((note) => element("p", {}, note));
  return notes.length > 0 && section("Worth a look", null, paragraphs);
}

export function summarySections(summary, plan, run) {
  return [
    masthead({ ...summary, facts: facts(summary, plan, run) }),
    (summary.blame || summary.diagnosis) &&
      element("p", { class: "diagnosis" }, summary.blame && `Blame: ${summary.blame}. `, summary.diagnosis),
    element(
      "div",
      { class: "summary" },
      summary.sql && section("Query", null, element("pre", { class: "scrolls sql" }, summary.sql)),
      findingSection(summary, plan, run),
    ),
  ];
}

function tableFigure({ name, columns, rows }) {
  const title = element("h3", {}, name, " ", element("span", { class: "hint" }, counted(rows.count, "row")));
  const shown = rows.shown.map((values) => element("tr", {}, valueCells(values)));
  return element("div", {}, title, table(columns, [shown, moreRows(rows)]));
}

export function caseSection({ tables = [], databasePath, settings }) {
  return element(
    "section",
    {},
    element(
      "details",
      {},
      element("summary", {}, element("h2", {}, "Tables and settings")),
      databasePath && element("p", {}, "The tables are in ", element("code", {}, databasePath)),
      element("div", { class: "tables" }, tables.map(tableFigure)),
      element("pre", { class: "hint" }, settings.join("  ")),
    ),
  );
}
