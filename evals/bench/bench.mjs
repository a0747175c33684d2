// Runs jev and its peers in turn on the same pages and browser, checks every outcome, and prints medians as Markdown.
import { execSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { startScript } from "./script.mjs";
import { FIELDS, serve, VALUES } from "./site.mjs";
import { environment, JEV, run, TOOLS } from "./tools.mjs";

const [rounds = 7, ...picked] = process.argv.slice(2);
const firstLine = (/** @type {string} */ command) => execSync(command, { encoding: "utf8" }).split("\n")[0];
const setup = {
  browser: process.env.JEV_BROWSER ?? firstLine("command -v chromium-headless-shell || command -v chromium"),
  scratch: mkdtempSync(`${tmpdir()}/jev-bench-`),
};
const site = await serve(firstLine("ls -d /usr/share/doc/python3*/html/library").replace(/\/library$/, ""));
const SAVED = `Saved ${VALUES.join("|")}`;
const COLUMNS = [...Object.keys(TOOLS), "Playwright script"];

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const isPicked = (/** @type {string} */ title) => !picked.length || picked.some((word) => title.includes(word));

/** @param {() => Promise<string>} work @param {string} expected */
async function timed(work, expected) {
  const start = performance.now();
  const text = await work();
  const ms = performance.now() - start;
  if (!text.includes(expected)) throw new Error(`no ${JSON.stringify(expected)} in: ${text.slice(0, 600)}`);
  return { ms, text };
}

/** @param {import("./tools.mjs").Tool} tool @param {string} snapshot @param {string} name */
function refOf(tool, snapshot, name) {
  const named = new RegExp(`[ "]${name} ?("|$|▸)`);
  const line = snapshot
    .split("\n")
    .find((line) => named.test(line) && tool.ref.test(line) && /btn|inp|button|textbox/.test(line));
  if (!line) throw new Error(`no ref for ${name} in: ${snapshot.slice(0, 600)}`);
  return tool.ref.exec(line)[1];
}

/**
 * Takes turns, so that a busy moment costs all alike. The first round only warms up.
 * @param {string} title @param {Record<string, () => Promise<{ms: number, text: string}>>} trials @param {boolean} [withTokens]
 */
async function compare(title, trials, withTokens = false) {
  if (!isPicked(title)) return;
  const samples = Object.fromEntries(Object.keys(trials).map((name) => [name, []]));
  for (let round = 0; round <= Number(rounds); round++) {
    for (const [name, trial] of Object.entries(trials)) samples[name].push(await trial());
  }
  const each = (measure) =>
    Object.fromEntries(Object.entries(samples).map(([name, taken]) => [name, measure(taken.slice(1))]));
  const ms = each((taken) => median(taken.map((sample) => sample.ms)));
  const tokens = each((taken) => (withTokens ? countTokens(taken[0].text) : 0));
  const best = ({ jev: _, ...peers }) => Math.min(...Object.values(peers));
  const cell = (name) =>
    name in ms ? `${Math.round(ms[name])}${withTokens ? ` (${(tokens[name] / 1000).toFixed(1)}k)` : ""}` : "";
  const ratio = `${(best(ms) / ms.jev).toFixed(1)}x faster${withTokens ? `, ${(tokens.jev / best(tokens)).toFixed(2)}x tokens` : ""}`;
  console.log(`| ${[title, ...COLUMNS.map(cell), ratio].join(" | ")} |`);
}

const tools = Object.fromEntries(
  await Promise.all(Object.entries(TOOLS).map(async ([name, start]) => [name, await start(setup)])),
);
const script = await startScript(setup.browser);
const forEachTool = (trial) =>
  Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, () => trial(tool, name)]));
const jevCommand = async (...args) => (await run(JEV, args, { env: environment(setup) })).stdout;

async function snapshots() {
  for (const [title, path, expected] of [
    ["Whole snapshot, 200 rows of two buttons", "/rows/200", "c199@example.org"],
    ["Whole snapshot, 2,000 rows", "/rows/2000", "c1999@example.org"],
    ["Whole snapshot, Python's functions page", "/library/functions.html", "Footnotes"],
  ]) {
    const firstLook = async (tool) => {
      await tool.load(site.url + path);
      return timed(tool.snapshot, expected);
    };
    await compare(title, forEachTool(firstLook), true);
  }
}

async function actions() {
  const clicking = (button, expected, waits, rows = 200) =>
    forEachTool(async (tool) => {
      const ref = refOf(tool, await tool.open(`${site.url}/rows/${rows}`), button);
      return timed(() => ((waits && tool.clickAndWait) || tool.click)(ref, expected), expected);
    });
  await compare("Click and see the result, 200 rows", clicking("Count", "Counted 1", false));
  await compare("Click and see the result, 2,000 rows", clicking("Count", "Counted 1", false, 2000));
  await compare("Click that starts a 150 ms fetch", clicking("Fetch", "Fetched 1", true));
  await compare(
    "Fill ten fields, submit, see",
    forEachTool(async (tool) => {
      const page = await tool.open(`${site.url}/form`);
      const refs = FIELDS.map((name) => refOf(tool, page, name));
      return timed(() => tool.fill(refs, VALUES, refOf(tool, page, "Save"), SAVED), SAVED);
    }),
  );
  await compare(
    "Cold start to first observation",
    forEachTool(async (_, name) => {
      let fresh;
      const sample = await timed(async () => {
        fresh = await TOOLS[name](setup);
        return fresh.open(`${site.url}/form`);
      }, "Motto");
      await fresh.stop();
      return sample;
    }),
  );
}

async function replays() {
  const url = `${site.url}/form`;
  const ops = [...FIELDS.map((name, i) => ({ op: "type", name, text: VALUES[i] })), { op: "click", name: "Save" }];
  await jevCommand(
    "act",
    "--url",
    url,
    "--ops",
    JSON.stringify(ops),
    "--verify",
    JSON.stringify([{ type: "text_contains", text: SAVED }]),
    "--save",
    "form",
  );
  await compare("Load and replay that form, warm", {
    jev: () => timed(() => tools.jev.call("browser_macro", { action: "run", name: "form" }), SAVED),
    "Playwright script": () => timed(() => script.replay(url), SAVED),
  });
  await compare("Replay from a cold start", {
    jev: () => timed(() => jevCommand("macro", "run", "form"), SAVED),
    "Playwright script": () => timed(async () => (await run("node", ["script.mjs", setup.browser, url])).stdout, SAVED),
  });
  const emit = { op: "emit", values: { name: "{{row.Name}}", email: "{{row.Email}}" } };
  const collect = [
    { op: "nav", url: `${site.url}/paged/0` },
    { op: "each", next: { name: "Next" }, as: "row", do: [emit] },
  ];
  await compare("Collect 500 rows in pages of 50 with each", {
    jev: () => timed(() => tools.jev.call("browser_act", { ops: collect, observe_after: false }), "c499@example.org"),
    "Playwright script": () => timed(() => script.collect(`${site.url}/paged/0`), "c499@example.org"),
  });
}

async function growth() {
  console.log(
    "\n| Rows | Whole snapshot (ms) | Default observation (ms) | Peak resident memory (MB) | Of that, the mapped binary (MB) |",
  );
  console.log("|---|---|---|---|---|");
  for (const rows of [200, 2000, 20000]) {
    const jev = await TOOLS.jev(setup);
    const firstLooks = async (look, expected) => {
      const times = [];
      for (let i = 0; i < 3; i++) {
        await jev.load(`${site.url}/rows/${rows}`);
        times.push((await timed(look, expected)).ms);
      }
      return Math.round(median(times));
    };
    const whole = await firstLooks(jev.snapshot, `c${rows - 1}@`);
    const usual = await firstLooks(() => jev.call("browser_observe", { mode: "full" }), "c1@");
    const status = readFileSync(`/proc/${jev.pid}/status`, "utf8");
    const megabytes = (/** @type {string} */ key) => Math.round(new RegExp(`${key}:\\s*(\\d+)`).exec(status)[1] / 1024);
    console.log(`| ${rows} | ${whole} | ${usual} | ${megabytes("VmHWM")} | ${megabytes("RssFile")} |`);
    await jev.stop();
  }
}

async function goalOverhead() {
  const { tasks } = JSON.parse(
    await jevCommand("eval", "goals", "--provider", "reference", "--delay", "200ms", "--json"),
  );
  const done = tasks.filter((task) => task.status === "done");
  const sum = (key) => done.reduce((total, task) => total + task[key], 0);
  const share = (ms) => `${Math.round((100 * ms) / sum("ms"))}%`;
  const own = sum("ms") - sum("model_ms") - sum("site_ms");
  console.log(
    `\nGoal runs with a 200 ms chooser: jev ${share(own)}, the site ${share(sum("site_ms"))}, the chooser ${share(sum("model_ms"))}.`,
  );
}

try {
  console.log(
    `| ms (tokens) | ${COLUMNS.join(" | ")} | Against the best peer |\n${"|---".repeat(COLUMNS.length + 2)}|`,
  );
  await snapshots();
  await actions();
  await replays();
  if (isPicked("growth")) await growth();
  if (isPicked("goal")) await goalOverhead();
} finally {
  await Promise.all([script, ...Object.values(tools)].map((tool) => tool.stop()));
  site.close();
  rmSync(setup.scratch, { recursive: true, force: true, maxRetries: 5 });
}
