// The pages that `reweave report --html` writes, in Chromium.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { markup, reweave, sample, withPage } from "./support.js";

test("a report plots coverage, lists each finding, and links to the page of each good trace", () => {
  assert.throws(() => reweave("report", sample("campaign"), "--html", sample("report")), { status: 1 });
  return withPage({}, async (page) => {
    await page.goto(pathToFileURL(sample("report/index.html")).href);
    await page.screenshot({ path: sample("report.png") });
    assert.match(await page.textContent("h1"), /3 findings in 5,000 cases/);
    const pointCounts = await page.locator("polyline").evaluateAll((lines) => lines.map(({ points }) => points.length));
    assert.deepEqual(pointCounts, [3, 3]);

    assert.deepEqual(await page.locator("h2").allTextContents(), ["Findings", "Coverage over time", "Never reached"]);
    assert.equal(await page.locator("details li").first().isVisible(), false);

    const [crash, , timeout] = await page.locator("article").allTextContents();
    assert.ok(crash.includes(markup));
    assert.match(timeout, /It has no page/);
    await page.getByRole("link").click();
    await page.getByRole("heading", { name: "A cycle of" }).waitFor();
  });
});
