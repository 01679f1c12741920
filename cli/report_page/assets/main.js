import { counted, element, masthead, pageData, section, withCommas } from "dom.js";
import { coveragePlot, duration } from "plot.js";

function findingEntry({ id, page, problem, hits, message, replay }) {
  return element(
    "article",
    {},
    element("h3", {}, page ? element("a", { href: page }, id) : id),
    element("p", { class: "hint" }, `Met ${counted(hits, "time")}. `, problem && `It has no page: ${problem}`),
    element("pre", {}, message),
    element("pre", { class: "command" }, replay),
  );
}

function missed(title, names) {
  const items = names.map((name) => element("li", {}, name));
  return section(title, null, items.length > 0 ? element("ul", {}, items) : element("p", { class: "hint" }, "None."));
}

const { cases, schedules, inconclusive, cpuSeconds, missedShapes, missedProbes, campaigns, findings } = pageData;
const found = findings.length > 0;
const plotHint = element(
  "p",
  { class: "hint" },
  "A line for each campaign. One that is still rising has more to find.",
);

document.body.append(
  element(
    "main",
    {},
    masthead({
      verdict: found ? "fail" : "pass",
      label: found ? "fail" : "pass",
      sentence: `${found ? counted(findings.length, "finding") : "No findings"} in ${counted(cases, "case")}.`,
      facts: [
        counted(campaigns.length, "campaign"),
        counted(schedules, "schedule"),
        `${withCommas(inconclusive)} inconclusive`,
        `${duration(cpuSeconds)} of CPU time`,
      ],
    }),
    section(
      "Coverage over time",
      plotHint,
      element("div", { class: "pair" }, coveragePlot(campaigns, "edges"), coveragePlot(campaigns, "features")),
    ),
    found && section("Findings", null, findings.map(findingEntry)),
    element(
      "div",
      { class: "pair" },
      missed("Plan shapes never reached", missedShapes),
      missed("Probes never reached", missedProbes),
    ),
  ),
);
