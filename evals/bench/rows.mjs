// Enters the same rows with jev and with a Playwright script, in turn, and prints rows a second.
// Each row gets a fresh context, and the server must see each exactly once.
import { execFile, execSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { JEV } from "./tools.mjs";

const [rounds = 5, count = 100, jobs = 2] = process.argv.slice(2).map(Number);
const executablePath =
  process.env.JEV_BROWSER ??
  execSync("command -v chromium-headless-shell || command -v chromium", { encoding: "utf8" }).trim();
const scratch = mkdtempSync(`${tmpdir()}/jev-bench-`);
const FIELDS = ["name", "email", "city"];
const rows = Array.from({ length: count }, (_, i) => [`Person ${i}`, `p${i}@example.org`, `Town ${i}`]);

/** @type {string[]} */
let entered = [];
const server = createServer(async (request, response) => {
  const sent = new URLSearchParams(await text(request));
  if (request.method === "POST") entered.push([...sent.values()].join());
  const inputs = FIELDS.map((field) => `<label>${field} <input name=${field}></label>`).join("");
  response.setHeader("Content-Type", "text/html");
  response.end(sent.size ? "<p>Saved" : `<form method=post>${inputs}<button>Save</button></form>`);
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
const url = `http://127.0.0.1:${server.address().port}/`;

/** @param {string[]} args */
const jev = (...args) =>
  promisify(execFile)(JEV, args, {
    cwd: scratch,
    env: { ...process.env, JEV_HOME: scratch, JEV_BROWSER: executablePath },
  });
const ops = [...FIELDS.map((name, i) => ({ op: "type", name, text: rows[0][i] })), { op: "click", name: "Save" }];
const params = FIELDS.flatMap((field, i) => ["--param", `${field}=${rows[0][i]}`]);
const verify = JSON.stringify([{ type: "text_contains", text: "Saved" }]);
await jev("act", "--url", url, "--ops", JSON.stringify(ops), "--verify", verify, "--save", "enter", ...params);
writeFileSync(`${scratch}/rows.csv`, [FIELDS, ...rows].join("\n"));

async function playwright() {
  const browser = await chromium.launch({ executablePath });
  const left = rows.values();
  async function lane() {
    for (const row of left) {
      const page = await browser.newPage();
      await page.goto(url);
      for (const [i, name] of FIELDS.entries()) await page.getByRole("textbox", { name, exact: true }).fill(row[i]);
      await page.getByRole("button", { name: "Save" }).click();
      await page.getByText("Saved").waitFor();
      await page.close();
    }
  }
  await Promise.all(Array.from({ length: jobs }, lane));
  await browser.close();
}

/** @type {Record<string, (round: number) => Promise<unknown>>} */
const tools = {
  jev: (round) => jev("macro", "run", "enter", "--rows", "rows.csv", "--out", `${round}.jsonl`, "--jobs", `${jobs}`),
  "Playwright script": playwright,
};
const rates = Object.fromEntries(Object.keys(tools).map((name) => [name, []]));
for (let round = 0; round < rounds; round++) {
  for (const [name, run] of Object.entries(tools)) {
    entered = [];
    const start = performance.now();
    await run(round);
    rates[name].push((1000 * count) / (performance.now() - start));
    if (`${entered.sort()}` !== `${rows.map(String).sort()}`) throw new Error(`${name} did not enter each row once`);
  }
}
for (const [name, all] of Object.entries(rates)) {
  const sorted = all.toSorted((a, b) => a - b).map((rate) => rate.toFixed(2));
  console.log(`| ${name} | ${sorted[sorted.length >> 1]} rows/s | ${sorted[0]} to ${sorted.at(-1)} |`);
}
server.close();
rmSync(scratch, { recursive: true });
