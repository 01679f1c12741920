import { shape, withCommas } from "dom.js";

const size = { width: 640, height: 230 };
const area = { left: 58, right: 610, top: 28, bottom: 204 };
const gridShares = [0, 0.5, 1];

export function duration(seconds) {
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** Each campaign's `measure` against its running time. */
export function coveragePlot(campaigns, measure) {
  const largest = (field) => campaigns.flatMap(({ samples }) => samples).reduce((a, b) => Math.max(a, b[field]), 1);
  const [latest, highest] = [largest("seconds"), largest(measure)];
  const x = (share) => area.left + share * (area.right - area.left);
  const y = (share) => area.bottom - share * (area.bottom - area.top);

  const grid = gridShares.map((share) => [
    shape("line", { x1: area.left, x2: area.right, y1: y(share), y2: y(share) }),
    shape("text", { x: area.left - 8, y: y(share) + 4, "text-anchor": "end" }, withCommas(Math.round(share * highest))),
    shape("text", { x: x(share), y: area.bottom + 18, "text-anchor": "middle" }, duration(share * latest)),
  ]);
  const lines = campaigns.map(({ name, samples }, index) => {
    const points = samples.map((sample) => `${x(sample.seconds / latest)},${y(sample[measure] / highest)}`);
    const style = `stroke: var(--hue-${(index % 6) + 1})`;
    return shape("polyline", { points: points.join(" "), style }, shape("title", {}, name));
  });
  return shape(
    "svg",
    { class: "plot", viewBox: `0 0 ${size.width} ${size.height}`, role: "img", "aria-label": `${measure} over time` },
    shape("text", { class: "measure", x: area.left, y: 14 }, measure),
    grid,
    lines,
  );
}
