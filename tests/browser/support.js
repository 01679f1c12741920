// What the tests share. tools/browser.sh has built reweave and written the samples before they start.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** As in samples/samples.h. */
export const markup = '</script><b id="injected">&amp;\\N]]><!--';

export function sample(name) {
  return fileURLToPath(new URL(`../../build/browser/${name}`, import.meta.url));
}

/** The program's stdout. Throws, with its stderr, unless it succeeds. */
export function run(program, ...args) {
  return execFileSync(program, args, { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}

export function reweave(...args) {
  return run(sample("../fast/bin/reweave"), ...args);
}

/** Calls `use` with a blank page in a browser of its own, and fails if the page logs an error or asks the network. */
export async function withPage(options, use) {
  const browser = await chromium.launch({ executablePath: run("sh", "-c", "command -v chromium").trim() });
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, offline: true, ...options });
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    page.on("request", (request) => /^(file|data):/.test(request.url()) || complaints.push(request.url()));
    await use(page).finally(() => assert.deepEqual(complaints, []));
  } finally {
    await browser.close();
  }
}
