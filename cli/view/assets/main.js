import { element, pageData } from "dom.js";
import { PlanView } from "plan.js";
import { Player } from "player.js";
import { Run } from "run.js";
import { caseSection, summarySections } from "summary.js";
import { TimelineView } from "timeline.js";

const { summary, plan, timeline } = pageData;
const run = plan && new Run(timeline, plan);
const main = element("main", {}, summarySections(summary, plan, run));
document.body.append(main);

const planView = plan && new PlanView(plan, run);
if (planView) main.append(planView.element);

if (run?.steps > 0) {
  const player = new Player(run);
  const timelineView = new TimelineView(run, (step) => player.goTo(step));
  main.append(timelineView.element);
  document.body.append(player.element);
  player.start([planView, timelineView]);
} else {
  planView?.showDeadlock(true);
}
main.append(caseSection(summary));
