// The pages that every tool is measured on.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

export const FIELDS = [
  "Given name",
  "Family name",
  "Street",
  "Town",
  "Region",
  "Country",
  "Company",
  "Team",
  "Desk",
  "Motto",
];
export const VALUES = [
  "Kim",
  "Varga",
  "4 Mill Lane",
  "Bergen",
  "Vestland",
  "Norway",
  "Kiln Ltd",
  "Glazing",
  "B12",
  "Fire slowly",
];

/** @param {string} body */
const page = (body) => `<!doctype html><meta charset="utf-8"><title>Bench</title><p id="out" role="status"></p>${body}`;

/** @param {number} count */
function rowsPage(count) {
  const row = (/** @type {number} */ n) =>
    `<tr><td>Customer ${n}</td><td>c${n}@example.org</td><td><button>Edit</button> <button>Archive</button></td></tr>`;
  return page(`<button onclick="out.textContent = 'Counted ' + ++count">Count</button>
    <button onclick="fetch('/slow').then((r) => r.text()).then((text) => { out.textContent = text + ++count })">Fetch</button>
    <table>${Array.from({ length: count }, (_, n) => row(n)).join("")}</table><script>count = 0</script>`);
}

/** @param {number} number of ten pages, from 0 */
function pagedPage(number) {
  const ids = Array.from({ length: 50 }, (_, n) => 50 * number + n);
  const rows = ids.map((n) => `<tr><td>Customer ${n}</td><td>c${n}@example.org</td></tr>`).join("");
  const next = number < 9 ? `<a href="/paged/${number + 1}">Next</a>` : "";
  return page(`<table><thead><tr><th>Name</th><th>Email</th></tr></thead><tbody>${rows}</tbody></table>${next}`);
}

const formPage =
  page(`<form onsubmit="event.preventDefault(); out.textContent = 'Saved ' + [...new FormData(this).values()].join('|')">
  ${FIELDS.map((name) => `<p><label>${name} <input name="${name}"></label></p>`).join("")}<button>Save</button></form>`);

/** @param {string} manual the folder of Python's HTML manual @returns {Promise<{url: string, close: () => void}>} */
export function serve(manual) {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url ?? "/", "http://site");
    const type =
      { css: "text/css", js: "text/javascript", svg: "image/svg+xml" }[pathname.split(".").at(-1)] ?? "text/html";
    response.setHeader("Content-Type", `${type}; charset=utf-8`);
    if (pathname === "/slow") return void setTimeout(() => response.end("Fetched "), 150);
    if (pathname === "/form") return void response.end(formPage);
    if (pathname.startsWith("/paged/")) return void response.end(pagedPage(Number(pathname.slice(7))));
    if (pathname.startsWith("/rows/")) return void response.end(rowsPage(Number(pathname.slice(6))));
    try {
      response.end(readFileSync(manual + pathname));
    } catch {
      response.writeHead(404).end();
    }
  });
  return new Promise((resolve) => {
    server.listen(0, "127.0.0.1", () =>
      resolve({ url: `http://127.0.0.1:${server.address().port}`, close: () => server.close() }),
    );
  });
}
