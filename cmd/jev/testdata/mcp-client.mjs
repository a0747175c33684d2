// Drives `jev mcp` with the official TypeScript SDK. Arguments: the jev program, and the site's URL.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [command, url] = process.argv.slice(2);
const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command, args: ["mcp"], env: process.env }));

const progress = [];
async function call(name, args, expected) {
  const result = await client.callTool(
    { name: `browser_${name}`, arguments: args },
    { onprogress: (update) => progress.push(update.message) },
  );
  const { text } = result.content[0];
  assert.ok(!result.isError, text);
  assert.match(text, expected);
  return text;
}
const invited = (email) => [{ type: "text_contains", text: `Invited ${email}` }];

async function recordAndReplay(session) {
  const table = await call("open", { session, url }, /^opened http.* 2 elements, 2 reachable, obs#1\n/);
  const [, field] = table.match(/^(e\d+) +inp\* +Email/m);
  await call("macro", { session, action: "record_start", name: "invite" }, /^recording/);
  const ops = [
    { op: "type", ref: field, text: "kim@example.org" },
    { op: "click", role: "button", name: "Invite" },
  ];
  await call("act", { session, ops }, /^2\/2 ops ok\n {2}\+ type e\d → Email {2}\d+ms\n.*\n\n\[delta#2\]/);
  await call("assert", { session, checks: invited("kim@example.org") }, /^PASS {2}\(http.*\n {2}ok text_contains/);
  await call("macro", { session, action: "record_stop", params: { email: "kim@example.org" } }, /params \[email\]/);
  const replay = { session, action: "run", name: "invite", params: { email: "lee@example.org" } };
  await call("macro", replay, /^replayed 'invite': resolved 2 steps from 2\n[\s\S]*verified: PASS/);
}

async function reachGoal(session) {
  const task = { session, url, goal: 'Invite "ada@example.org"', verify: invited("ada@example.org") };
  await call("goal", task, /^goal: .*\nstatus: done\nsteps: \d\nturbo: .*\nverified: PASS/);
}

try {
  assert.equal((await client.listTools()).tools.length, 10);
  await Promise.all([recordAndReplay("left"), reachGoal("right")]);
  await call("assert", { session: "right", checks: invited("lee@example.org") }, /^FAIL/);
  await call("observe", { session: "right", mode: "full", include_json: true }, /^\[obs#[\s\S]*\njson: \{"url"/);
  await call("tabs", { session: "right" }, /^ {2}\[0\] \* #\w{8} {2}http\S+ {2}"Team"$/);
  await call("sessions", {}, /^left {2}http.*\nright {2}http/);
  await call("macro", { action: "list" }, /^invite {2}2 steps/);
  await call("macro", { action: "inspect", name: "invite" }, /\{\{email\}\}/);
  await call("macro", { action: "delete", name: "invite" }, /^deleted/);
  assert.equal(JSON.parse(await call("doctor", {}, /^\{/)).browser.ok, true);
  await call("close", { session: "left", shutdown_browser: true }, /^closed/);
  await call("sessions", {}, /^no open sessions/);
  assert.ok(progress.some((message) => message.includes("click")));
} finally {
  await client.close();
}
