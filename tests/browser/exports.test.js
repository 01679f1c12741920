// Exported plans, in the programs that they are for.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { markup, reweave, run, sample, withPage } from "./support.js";

const packageFile = createRequire(import.meta.url).resolve;

function generated(extension) {
  const names = readdirSync(sample("generated")).filter((name) => name.endsWith(extension));
  assert.equal(names.length, 200);
  return names.map((name) => sample(`generated/${name}`));
}

/** Draws showplan XML with html-query-plan, keeps a screenshot, and calls `use` with the page. */
function withDrawnPlan(name, xml, use) {
  return withPage({}, async (page) => {
    await page.goto(pathToFileURL(sample("")).href);
    await page.setContent("<main></main>");
    await page.addStyleTag({ url: pathToFileURL(packageFile("html-query-plan/css/qp.css")).href });
    await page.addScriptTag({ path: packageFile("html-query-plan/dist/qp.js") });
    await page.evaluate((plan) => window.QP.showPlan(document.querySelector("main"), plan), xml);
    await page.screenshot({ path: sample(`${name}-sqlplan.png`), fullPage: true });
    await use(page);
  });
}

const schema = process.env.SHOWPLAN_XSD;

test(`the showplan XML of 200 generated queries is ${schema ? "valid by Microsoft's schema" : "well formed"}`, () => {
  const check = schema ? ["--schema", schema] : [];
  run("xmllint", "--noout", "--nonet", ...check, sample("markup.sqlplan"), ...generated(".sqlplan"));
});

test("Graphviz draws every operator of 200 generated queries", () => {
  const count = (text, word) => text.split(word).length - 1;
  const operators = generated(".sqlplan").map((path) => count(readFileSync(path, "utf8"), "<RelOp "));
  const pictures = run("dot", "-Tsvg", ...generated(".dot")).split("</svg>");
  assert.deepEqual(
    pictures.slice(0, -1).map((svg) => count(svg, 'class="node"')),
    operators,
  );
});

test("markup stays text in Graphviz", () => {
  const drawn = JSON.parse(run("dot", "-Tjson", sample("markup.dot")));
  const linesOf = (object) => object._ldraw_.flatMap(({ text }) => text ?? []);
  assert.ok(linesOf(drawn).join().includes(markup));
  assert.ok(drawn.objects.flatMap(linesOf).join().includes(markup));
});

test("markup stays text in showplan XML", () =>
  withDrawnPlan("markup", readFileSync(sample("markup.sqlplan"), "utf8"), async (page) => {
    assert.equal(await page.locator("#injected").count(), 0);
    assert.ok((await page.textContent("main")).includes(markup));
  }));

/** The operators of each, in preorder. */
const demonstrations = {
  counting: "StreamAggregate GatherStreams StreamAggregate TableScan",
  branches:
    "GatherStreams MergeJoin RepartitionStreams ClusteredIndexScan StreamAggregate RepartitionStreams StreamAggregate IndexScan",
  "few-outer-rows": "GatherStreams NestedLoops RepartitionStreams TableScan TableScan",
  skew: "GatherStreams ComputeScalar Filter SequenceProject Segment Sort DistributeStreams Top GatherStreams TableScan",
};

for (const [name, operators] of Object.entries(demonstrations)) {
  test(`html-query-plan draws the operators of the demonstration "${name}"`, () =>
    withDrawnPlan(name, reweave("demo", name, "--reduce", "1000", "--format", "sqlplan"), async (page) => {
      const icons = await page
        .locator(".qp-node > [class^=qp-icon-]")
        .evaluateAll((nodes) => nodes.map((node) => node.className.replace("qp-icon-", "")));
      assert.equal(icons.join(" "), `Statement ${operators}`);
      assert.doesNotMatch((await page.locator(".qp-node > div:not(.qp-tt)").allTextContents()).join(), /NaN/);
    }));
}
