// The form as a Playwright script with role locators. Run by itself, it starts a browser for one replay.
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { FIELDS, VALUES } from "./site.mjs";

/** @param {string} executablePath */
export async function startScript(executablePath) {
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage();
  /** @param {string} url */
  async function replay(url) {
    await page.goto(url);
    for (const [i, name] of FIELDS.entries()) await page.getByRole("textbox", { name, exact: true }).fill(VALUES[i]);
    await page.getByRole("button", { name: "Save" }).click();
    return page.getByRole("status").innerText();
  }
  /** @param {string} url */
  async function collect(url) {
    await page.goto(url);
    const next = page.getByRole("link", { name: "Next" });
    const records = [];
    for (;;) {
      for (const row of await page.locator("tbody tr").all()) records.push(await row.getByRole("cell").allInnerTexts());
      if (!(await next.count())) return JSON.stringify(records);
      await next.click();
      await page.waitForLoadState();
    }
  }
  return { page, replay, collect, stop: () => browser.close() };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const script = await startScript(process.argv[2]);
  console.log(await script.replay(process.argv[3]));
  await script.stop();
}
