// Each tool, driven through its own agent interface. Every method returns the text that an agent would read.
import { execFile } from "node:child_process";
import { arch, platform } from "node:os";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

/**
 * @typedef {object} Tool
 * @property {(url: string) => Promise<string>} open returns the first observation
 * @property {(url: string) => Promise<string>} load opens a page, and does not look at it if the tool allows
 * @property {() => Promise<string>} snapshot the whole page
 * @property {(ref: string, expected: string) => Promise<string>} click
 * @property {(ref: string, expected: string) => Promise<string>} [clickAndWait] for a tool that must be told what to wait for
 * @property {(refs: string[], values: string[], submit: string, expected: string) => Promise<string>} fill
 * @property {RegExp} ref finds the ref in a line of a snapshot
 * @property {() => Promise<unknown>} stop
 */
/** @typedef {{browser: string, scratch: string}} Setup */

export const run = promisify(execFile);
export const JEV = resolve("../../jev");
const asRoot = process.getuid?.() === 0;

/** @param {Setup} setup */
export function environment({ browser, scratch }) {
  return {
    PATH: process.env.PATH,
    HOME: scratch,
    JEV_HOME: scratch,
    JEV_BROWSER: browser,
    DO_NOT_TRACK: "1",
    CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: "1",
    CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1",
    AGENT_BROWSER_EXECUTABLE_PATH: browser,
    AGENT_BROWSER_ARGS: asRoot ? "--no-sandbox" : "",
  };
}

/** @param {string} command @param {string[]} args @param {Setup} setup @param {Record<string, string>} [more] */
async function connect(command, args, setup, more) {
  const transport = new StdioClientTransport({
    command,
    args,
    env: { ...environment(setup), ...more },
    cwd: setup.scratch,
    stderr: "ignore",
    maxBufferSize: 1 << 28,
  });
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  /** @param {string} name @param {object} [input] */
  const call = async (name, input = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    const text = content.map((part) => part.text).join("\n");
    if (isError) throw new Error(`${name}: ${text.slice(0, 500)}`);
    return text;
  };
  return { call, pid: transport.pid, stop: () => client.close() };
}

let started = 0;

/** @type {Record<string, (setup: Setup) => Promise<Tool>>} */
export const TOOLS = {
  async jev(setup) {
    const server = await connect(JEV, ["mcp"], setup, { JEVMCP_PROFILE_DIR: `${setup.scratch}/profile-${started++}` });
    const act = (ops) => server.call("browser_act", { ops });
    return {
      ...server,
      ref: /^(e\d+) /,
      open: (url) => server.call("browser_open", { url }),
      load: (url) => server.call("browser_act", { ops: [{ op: "nav", url }], observe_after: false }),
      snapshot: () => server.call("browser_observe", { mode: "full", budget: 0 }),
      click: (ref) => act([{ op: "click", ref }]),
      fill: (refs, values, submit) =>
        act([...refs.map((ref, i) => ({ op: "type", ref, text: values[i] })), { op: "click", ref: submit }]),
    };
  },

  async "Playwright MCP"(setup) {
    const args = ["--headless", "--isolated", "--executable-path", setup.browser, ...(asRoot ? ["--no-sandbox"] : [])];
    const { call, stop } = await connect("node", [resolve("node_modules/@playwright/mcp/cli.js"), ...args], setup);
    const snapshot = () => call("browser_snapshot");
    // Its replies may only name a file that holds the snapshot.
    const seeing = async (reply, expected) => (reply.includes(expected) ? reply : snapshot());
    const click = async (target, expected) => seeing(await call("browser_click", { target }), expected);
    return {
      stop,
      snapshot,
      click,
      ref: /\[ref=(\w+)\]/,
      load: (url) => call("browser_navigate", { url }),
      open: async (url) => seeing(await call("browser_navigate", { url }), "[ref="),
      async fill(refs, values, submit, expected) {
        await call("browser_fill_form", {
          fields: refs.map((target, i) => ({ target, name: target, type: "textbox", value: values[i] })),
        });
        return click(submit, expected);
      },
    };
  },

  async "DevTools MCP"(setup) {
    const args = [
      "--headless",
      "--isolated",
      "--no-usage-statistics",
      "--no-performance-crux",
      "--no-pageIdRouting",
      "-e",
      setup.browser,
    ];
    const { call, stop } = await connect(
      resolve("node_modules/.bin/chrome-devtools-mcp"),
      [...args, ...(asRoot ? ["--chromeArg=--no-sandbox"] : [])],
      setup,
    );
    const snapshot = () => call("take_snapshot");
    const click = (uid) => call("click", { uid, includeSnapshot: true });
    return {
      stop,
      snapshot,
      click,
      ref: /uid=(\w+) (?:button|textbox)/,
      load: (url) => call("navigate_page", { url }),
      open: (url) => call("navigate_page", { url }).then(snapshot),
      fill: (refs, values, submit) =>
        call("fill_form", { elements: refs.map((uid, i) => ({ uid, value: values[i] })) }).then(() => click(submit)),
    };
  },

  async "agent-browser"(setup) {
    const program = resolve(`node_modules/agent-browser/bin/agent-browser-${platform()}-${arch()}`);
    const options = {
      env: { ...environment(setup), AGENT_BROWSER_SESSION: `s${started++}` },
      cwd: setup.scratch,
      maxBuffer: 1 << 28,
    };
    const command = async (...args) => (await run(program, args, options)).stdout;
    return {
      ref: /ref=(\w+)/,
      open: (url) => command("batch", `open ${url}`, "snapshot"),
      load: (url) => command("open", url),
      snapshot: () => command("snapshot"),
      click: (ref) => command("batch", `click @${ref}`, "snapshot"),
      clickAndWait: (ref, expected) => command("batch", `click @${ref}`, `wait --text "${expected}"`, "snapshot"),
      fill: (refs, values, submit) =>
        command("batch", ...refs.map((ref, i) => `fill @${ref} "${values[i]}"`), `click @${submit}`, "snapshot"),
      stop: () => command("close"),
    };
  },
};
