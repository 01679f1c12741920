import { counted, element, masthead, pageData, section, withCommas } from "dom.js";
import { coveragePlot, duration } from "plot.js";

function findingEntry({ id, news, page, problem, hits, message, replay }) {
  return element(
    "article",
    {},
    element("h3", {}, news && `${news}: `, page ? element("a", { href: page }, id) : id),
    hits && element("p", { class: "hint" }, `Met ${counted(hits, "time")}. `, problem && `It has no page: ${problem}`),
    element("pre", {}, message),
    element("pre", { class: "command" }, replay),
  );
}

function missed(title, names) {
  const items = names.map((name) => element("li", {}, name));
  return element("details", {}, element("summary", {}, `${title}: ${names.length}`), element("ul", {}, items));
}

const { verdict, problems, findings, gone, campaigns } = pageData;
const { cases, schedules, inconclusive, cpuSeconds, missedShapes, missedProbes } = pageData;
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
      verdict,
      label: verdict,
      sentence: `${found ? counted(findings.length, "finding") : "No findings"} in ${counted(cases, "case")}.`,
      facts: [
        counted(campaigns.length, "campaign"),
        counted(schedules, "schedule"),
        `${withCommas(inconclusive)} inconclusive`,
        `${duration(cpuSeconds)} of CPU time`,
      ],
    }),
    problems.length > 0 &&
      section(
        "Campaigns that prove nothing",
        null,
        problems.map((text) => element("pre", {}, text)),
      ),
    found && section("Findings", null, findings.map(findingEntry)),
    gone.length > 0 && section("Not met again", null, gone.map(findingEntry)),
    section(
      "Coverage over time",
      plotHint,
      element("div", { class: "pair" }, coveragePlot(campaigns, "edges"), coveragePlot(campaigns, "features")),
    ),
    section("Never reached", null, missed("Plan shapes", missedShapes), missed("Probes", missedProbes)),
  ),
);
