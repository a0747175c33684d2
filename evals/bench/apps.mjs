// Signs in to Django admin and to Gitea and adds one thing, with a macro and with a Playwright script, each from a cold start.
// evals/apps/serve gives the addresses. With a task's name and a value, it is that script.
import { mkdtempSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { startScript } from "./script.mjs";
import { JEV, run } from "./tools.mjs";

const { DJANGO_URL, GITEA_URL, APP_PASSWORD = "", DOWNLOADS, JEV_BROWSER = "" } = process.env;
const TASKS = {
  "Django admin": {
    url: `${DJANGO_URL}/admin/auth/group/add/`,
    user: ["Username", "admin"],
    field: "Name",
    button: "Save",
  },
  Gitea: {
    url: `${GITEA_URL}/repo/create`,
    user: ["Username or Email Address", "ada"],
    field: "Repository Name",
    button: "Create Repository",
  },
};
const ROUNDS = 7;

/** @param {(typeof TASKS)["Gitea"]} task @param {string} value */
async function byScript({ url, user, field, button }, value) {
  const { page, stop } = await startScript(JEV_BROWSER);
  await page.goto(url);
  await page.getByRole("textbox", { name: user[0] }).fill(user[1]);
  await page.getByLabel("Password").fill(APP_PASSWORD);
  await page.keyboard.press("Enter");
  await page.getByRole("textbox", { name: new RegExp(`^${field}\\b`) }).fill(value);
  await page.getByRole("button", { name: button, exact: true }).click();
  await page.getByText(value).first().waitFor();
  await stop();
}

/** @param {(typeof TASKS)["Gitea"]} task @returns {string} the macro's file */
function writeMacro({ url, user, field, button }) {
  const steps = [
    { op: "type", name: user[0], text: user[1] },
    { op: "type", name: "Password", text: "{{password}}", submit: true },
    { op: "type", name: field, text: "{{value}}" },
    { op: "click", role: "button", name: button },
  ];
  const file = `${mkdtempSync(`${DOWNLOADS}/macro-`)}/task.json`;
  writeFileSync(file, JSON.stringify({ url, steps, checks: [{ type: "text_contains", text: "{{value}}" }] }));
  return file;
}

/** @param {string} title */
async function compare(title) {
  const macro = writeMacro(TASKS[title]);
  const env = { ...process.env, JEV_HOME: `${DOWNLOADS}/home` };
  const commands = [
    (value) =>
      run(JEV, ["macro", "run", macro, "--param", `value=${value}`, "--secret", "password=APP_PASSWORD"], { env }),
    (value) => run("node", [fileURLToPath(import.meta.url), title, value]),
  ];
  const times = commands.map(() => []);
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [i, command] of commands.entries()) {
      const start = performance.now();
      await command(`bench-${round}-${i}`);
      if (round) times[i].push(performance.now() - start);
    }
  }
  const [jev, script] = times.map((taken) => Math.round(taken.toSorted((a, b) => a - b)[ROUNDS >> 1]));
  console.log(
    `| Sign in and add one thing, ${title} | ${jev} | | | | ${script} | ${(script / jev).toFixed(1)}x faster |`,
  );
}

const [title, value] = process.argv.slice(2);
if (title) await byScript(TASKS[title], value);
else for (const name of Object.keys(TASKS)) await compare(name);
