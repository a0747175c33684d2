// The widgets of every case here, and the reports of their effects.
const $ = (s) => document.querySelector(s),
  all = (s, r = document) => [...r.querySelectorAll(s)];
let row = "";
function report(effect, message) {
  navigator.sendBeacon("/__report", effect);
  if (message) $("#status").textContent = message;
}
function value(c) {
  let v =
    c.type === "checkbox"
      ? c.checked
      : c.matches("[role=switch]")
        ? c.ariaChecked
        : c.matches("fieldset")
          ? (c.querySelector(":checked")?.value ?? "")
          : c.matches("div")
            ? c.textContent
            : c.value;
  v = String(v).trim();
  const loose = "loose" in document.body.dataset;
  if (loose || c.matches("textarea,[contenteditable]")) v = v.replace(/\.$/, "");
  return loose ? v.toLowerCase() : v;
}
all("[data-k]").forEach((c) => {
  c.was = c.matches("div")
    ? c.textContent.trim()["loose" in document.body.dataset ? "toLowerCase" : "trim"]()
    : value(c);
});
function shut(keep) {
  all("[role=menu],[role=listbox]").forEach((m) => {
    if (!keep || !m.parentElement.contains(keep)) {
      m.hidden = true;
      m.previousElementSibling.ariaExpanded = "false";
    }
  });
}
function changed(c) {
  if ("live" in c.dataset) report(`${c.dataset.k}=${value(c)}`, "Change saved.");
  all("[data-if]").forEach((b) => {
    const [k, v] = b.dataset.if.split("=");
    if (k === c.dataset.k) b.hidden = value(c).toLowerCase() !== v.toLowerCase();
  });
}
addEventListener("change", (ev) => {
  const c = ev.target.closest("[data-k]");
  if (c) changed(c);
});
addEventListener("input", (ev) => {
  const t = ev.target;
  if (t.matches("input[role=combobox]")) {
    const l = t.nextElementSibling;
    l.hidden = false;
    t.ariaExpanded = "true";
    all("li", l).forEach((o) => {
      o.hidden = !o.textContent.toLowerCase().includes(t.value.toLowerCase());
    });
  }
  if (t.matches("[data-filter]"))
    all("tbody tr").forEach((r) => {
      r.hidden = !r.textContent.toLowerCase().includes(t.value.toLowerCase());
    });
});
addEventListener("keydown", (ev) => {
  if (ev.key === "Escape") shut();
});
addEventListener("click", (ev) => {
  const t = ev.target.closest("button,a,[role],[data-fx]:not(form)");
  shut(ev.target);
  if (!t) return;
  const d = t.dataset;
  if (d.row) row = d.row;
  if (t.matches("[aria-haspopup=menu],[role=combobox]")) {
    const m = t.nextElementSibling;
    m.hidden = t.matches("input") ? false : !m.hidden;
    t.ariaExpanded = String(!m.hidden);
    return;
  }
  if (t.matches("[role=option]")) {
    const c = t.parentElement.previousElementSibling;
    c[c.matches("input") ? "value" : "textContent"] = t.textContent;
    shut();
    changed(c);
  }
  if (t.matches("[role=switch]")) {
    t.ariaChecked = String(t.ariaChecked !== "true");
    changed(t);
  }
  if (t.matches("[role=tab]"))
    all("[role=tab]", t.parentElement).forEach((o) => {
      o.ariaSelected = String(o === t);
      $(`#${o.getAttribute("aria-controls")}`).hidden = o !== t;
    });
  if (t.matches("[role=menuitem]")) shut();
  if (d.fx) report(d.fx, d.say || "Done.");
  if (d.open) {
    const g = $(`#${d.open}`);
    g.querySelector("form").reset();
    all(".who", g).forEach((w) => {
      w.textContent = row;
    });
    g.showModal();
  }
  if ("close" in d) t.closest("dialog").close();
  if (d.go) location.href = d.go;
  if (d.page) {
    const b = all("tbody"),
      i = b.findIndex((x) => !x.hidden) + +d.page;
    b.forEach((x, j) => {
      x.hidden = j !== i;
    });
    $("#at").textContent = `Page ${i + 1} of ${b.length}`;
    $('[data-page="-1"]').disabled = !i;
    $('[data-page="1"]').disabled = i === b.length - 1;
  }
});
addEventListener("submit", (ev) => {
  ev.preventDefault();
  const f = ev.target,
    d = f.dataset,
    g = f.closest("dialog");
  if (d.refuse) {
    f.querySelector("[role=alert]").textContent = d.refuse;
    return;
  }
  const said = all("[data-k]", f)
    .filter((c) => !c.closest("[data-if][hidden]") && value(c) !== c.was)
    .map((c) => `${c.dataset.k}=${value(c)}`)
    .sort()
    .join("|");
  if (d.effect)
    report(`${(ev.submitter?.dataset.as || d.effect) + (g && row ? `[${row}]` : "")}:${said}`, d.next ? "" : d.say);
  g?.close();
  if (d.next) setTimeout(() => (location.href = d.next), +d.wait || 0);
  if (d.show) setTimeout(() => ($(`#${d.show}`).hidden = false), +d.wait || 0);
});
