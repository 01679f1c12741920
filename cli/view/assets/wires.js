// The lines drawn over the plan. Each takes boxes in the board's coordinates, and returns SVG.

import { shape } from "dom.js";

const headLength = 7;

/** Points at (x, y), to the right if `direction` is 1 and to the left if it is -1. */
function arrowHead(x, y, direction) {
  return shape("path", { class: "head", d: `M${x},${y} l${-direction * headLength},-4 v8 z` });
}

/** Across to `turnX`, up or down, and across again, with round corners. */
function elbow(from, turnX, to) {
  const down = Math.sign(to.y - from.y);
  const radius = Math.min(6, Math.abs(to.y - from.y) / 2);
  const before = turnX + Math.sign(from.x - turnX) * radius;
  const after = turnX + Math.sign(to.x - turnX) * radius;
  const direction = Math.sign(to.x - turnX);
  const d = [
    `M${from.x},${from.y} H${before} Q${turnX},${from.y} ${turnX},${from.y + down * radius}`,
    `V${to.y - down * radius} Q${turnX},${to.y} ${after},${to.y} H${to.x - direction * headLength}`,
  ];
  return [shape("path", { class: "line", d: d.join(" ") }), arrowHead(to.x, to.y, direction)];
}

/** The way that rows take, leftwards from one box to another. */
export function flowWire(source, target, style) {
  const from = { x: source.left, y: source.top + 16 };
  const to = { x: target.right + 1, y: target.top + 16 };
  return shape("g", { class: "flow", style }, elbow(from, Math.max(source.left - 10, to.x + 10), to));
}

/** A numbered arrow from a thread that waits to the thread that it waits for. */
export function waitArrow(waiter, blocker, index) {
  // Arrows leave a row above its middle and arrive below, and each turns at a place of its own.
  const turnX = Math.min(waiter.right, blocker.right) + 22 + (index % 4) * 7;
  const sideOf = (box) => (box.left > turnX ? box.left : box.right);
  const from = { x: sideOf(waiter), y: waiter.top + waiter.height / 2 - 5 };
  const to = { x: sideOf(blocker), y: blocker.top + blocker.height / 2 + 5 };
  const far = from.x > to.x ? from : to;
  const badge = { x: Math.max(turnX, far.x - 34 - (index % 4) * 24), y: far.y };
  return shape(
    "g",
    { class: "wait-arrow" },
    elbow(from, turnX, to),
    shape("circle", { cx: badge.x, cy: badge.y, r: 8 }),
    shape("text", badge, index + 1),
  );
}
