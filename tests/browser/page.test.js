// The page that `reweave view` writes, in Chromium.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { markup, reweave, sample, withPage } from "./support.js";

/** Draws the sample trace `name`, keeps a screenshot, and calls `use` with the open page. */
function withTrace(name, use, colorScheme = "light") {
  reweave("view", sample(`${name}.json`), "-o", sample(`${name}.html`));
  return withPage({ colorScheme }, async (page) => {
    await page.goto(pathToFileURL(sample(`${name}.html`)).href);
    await page.setViewportSize({ width: 1440, height: await page.evaluate(() => document.body.scrollHeight) });
    await page.screenshot({ path: sample(`${name}-${colorScheme}.png`) });
    await use(page);
  });
}

const texts = (page, selector) => page.locator(selector).allTextContents();
const stepOf = async (page) => Number(await page.getByRole("slider").inputValue());

/** The threads at the tail and the head of each arrow on the plan, by where its ends lie. */
function arrowEnds(page) {
  return page.locator(".wait-arrow .line").evaluateAll((lines) =>
    lines.map((line) =>
      [0, line.getTotalLength()].map((length) => {
        const { x, y } = line.getPointAtLength(length).matrixTransform(line.getScreenCTM());
        const touched = [...document.querySelectorAll("[data-thread]")].find((row) => {
          const box = row.getBoundingClientRect();
          return y > box.top && y < box.bottom && x > box.left - 10 && x < box.right + 10;
        });
        return touched?.dataset.thread;
      }),
    ),
  );
}

test("stepping from the start leads to the deadlock, whose cycle is drawn on the plan", () =>
  withTrace("deadlock", async (page) => {
    assert.match(await page.textContent("h1"), /^deadlock /);
    const deadlockStep = await stepOf(page);

    await page.keyboard.press("Home");
    assert.deepEqual(await arrowEnds(page), []);
    assert.deepEqual(new Set(await texts(page, ".buffers td")), new Set(["0"]));
    assert.deepEqual(new Set(await texts(page, ".state")), new Set(["running", "not started"]));

    const story = [];
    while ((await stepOf(page)) < deadlockStep) {
      await page.keyboard.press("ArrowRight");
      story.push(await page.textContent(".caption"));
    }
    for (const event of [/takes page/, /sends 1 row/, /receives 1 row/]) assert.match(story.join("\n"), event);

    const arrows = await arrowEnds(page);
    const names = await texts(page, ".waits .thread-name");
    assert.ok(arrows.length >= 3);
    assert.deepEqual(arrows.flat(), names);
    for (const [index, [waiter, blocker]] of arrows.entries()) {
      assert.equal(blocker, arrows[(index + 1) % arrows.length][0]);
      assert.equal(await page.getAttribute(`[data-thread="${waiter}"]`, "data-state"), "waiting");
    }

    // The engine reported each buffer's fill at the deadlock; the page works it out from the events.
    for (const row of await page.locator(".waits tr").all()) {
      const [, waiter, phrase, blocker, detail] = await row.locator("td").allTextContents();
      const title = phrase.includes("space") ? `${waiter} to ${blocker}` : `${blocker} to ${waiter}`;
      assert.equal(await page.getByTitle(title).textContent(), detail.match(/(\d+)\/\d+ packets/)[1]);
    }
  }));

test("the slider, the timeline and the landmark buttons all move the step", () =>
  withTrace(
    "deadlock",
    async (page) => {
      const last = await stepOf(page);
      await page.getByRole("slider").fill("5");
      assert.equal(await page.textContent(".position"), "Step 5");
      await page.keyboard.press("Shift+ArrowLeft");
      assert.equal(await stepOf(page), 4);
      await page.locator(".chart").click();
      assert.ok(Math.abs((await stepOf(page)) - last / 2) <= 1);
      await page.getByRole("button", { name: "Deadlock" }).click();
      assert.equal(await stepOf(page), last);
    },
    "dark",
  ));

test("a packet shows its way from sender to receiver, whether it is stepped to or clicked", () =>
  withTrace("deadlock", async (page) => {
    await page.keyboard.press("Home");
    while (!/sends/.test(await page.textContent(".caption"))) await page.keyboard.press("ArrowRight");
    const way = await page.textContent(".packet-way");
    assert.match(way, /sends 1 row.*→.*receives 1 row/);
    const sentAt = await stepOf(page);
    const [send, receive] = await page.locator(".packet-way button").all();
    await receive.click();
    assert.match(await page.textContent(".caption"), /receives 1 row/);
    const receivedAt = await stepOf(page);
    await send.click();
    assert.equal(await stepOf(page), sentAt);

    const laneMiddle = async (name) => {
      const { y, height } = await page.locator(".lane-names li", { hasText: name }).boundingBox();
      return y + height / 2;
    };
    const [sender, receiver] = await texts(page, ".packet-way .thread-name");
    await page.keyboard.press("End");
    while ((await page.textContent(".packet-way")) === way) await page.keyboard.press("ArrowLeft");
    await page.locator(".chart").scrollIntoViewIfNeeded();
    const chart = await page.locator(".chart").boundingBox();
    const steps = Number(await page.getByRole("slider").getAttribute("max")) + 1;
    const x = chart.x + (chart.width * ((sentAt + receivedAt) / 2 + 0.5)) / steps;
    await page.mouse.click(x, ((await laneMiddle(sender)) + (await laneMiddle(receiver))) / 2 + 4);
    assert.equal(await page.textContent(".packet-way"), way);
  }));

test("a wrong result shows the rows that differ from SQLite's", () =>
  withTrace("wrong-rows", async (page) => {
    assert.match(await page.textContent("h1"), /2 rows are missing and 2 rows are unexpected/);
    assert.deepEqual(await texts(page, "tr.missing code"), ["0", "3", "3", "2"]);
    assert.deepEqual(await texts(page, "tr.unexpected code"), ["0", "2", "3", "1"]);
  }));

test("the skew demonstration shows one thread with all the rows, and its spill", () => {
  reweave("demo", "skew", "--reduce", "100", "--trace", sample("skew.json"));
  return withTrace("skew", async (page) => {
    assert.match(await page.textContent(".summary"), /got 100% of the/);
    const sort = page.locator(".operator", { hasText: "spilled" });
    const rows = (await sort.getByRole("img").getAttribute("aria-label")).split(", ");
    assert.equal(rows.filter((count) => count === "0").length, 3);
    assert.match(await page.textContent(".caption"), /spills/);
  });
});

test("a plan of 24 threads has a lane for each, and one for thread zero", () => {
  reweave("demo", "branches", "--reduce", "1000", "--trace", sample("branches.json"));
  return withTrace("branches", async (page) => {
    assert.match(await page.textContent(".facts"), /3 branches24 threads reserved/);
    assert.equal(await page.locator(".lane-names li").count(), 25);
    assert.equal(await page.locator(".buffers td").count(), 8 + 64 + 64);
  });
});

test("markup in a name, a value or the SQL stays text", () =>
  withTrace("markup", async (page) => {
    assert.equal(await page.locator("#injected").count(), 0);
    for (const place of [".sql", "tr.missing", ".summary table tr", ".operator", ".tables h3", ".tables td"]) {
      assert.ok((await texts(page, place)).join().includes(markup), place);
    }
  }));

test("a run of over 100,000 events takes no more elements or strokes than a screen has room for", (context) =>
  withTrace("long", async (page) => {
    const data = JSON.parse(await page.textContent("#data"));
    assert.ok(data.timeline.moments.at.length > 100_000);
    assert.ok((await page.locator("*").count()) < 1500);

    const { strokes, stepMs, zoomMs } = await page.evaluate(async () => {
      let strokes = 0;
      for (const name of ["fillRect", "stroke", "fillText"]) {
        const draw = CanvasRenderingContext2D.prototype[name];
        CanvasRenderingContext2D.prototype[name] = function (...args) {
          strokes++;
          draw.apply(this, args);
        };
      }
      const timed = async (key) => {
        const start = performance.now();
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        await new Promise(requestAnimationFrame);
        return Math.round(performance.now() - start);
      };
      return { stepMs: await timed("End"), zoomMs: await timed("-"), strokes };
    });
    assert.ok(strokes > 0 && strokes < 2 * 1440 * data.timeline.lanes.length, `${strokes} strokes`);
    context.diagnostic(`${data.timeline.moments.at.length} events: a step took ${stepMs} ms, a repaint ${zoomMs} ms`);

    await page.keyboard.press("Shift+P");
    assert.match(await page.textContent(".caption"), /is preempted/);
  }));
