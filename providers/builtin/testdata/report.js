// Tells the test what a page was made to do: the changed fields of each form sent, and each R() call.
function R(effect, message = "Done.") {
  const request = new XMLHttpRequest();
  request.open("POST", "/report", false);
  request.send(effect);
  document.body.appendChild(document.createElement("p")).textContent = message;
}

function changes(root) {
  const changed = [];
  for (const field of root.querySelectorAll("input[name], select[name], textarea[name]")) {
    if (field.type === "checkbox") {
      if (field.checked !== field.defaultChecked) changed.push(`${field.checked ? "+" : "-"}${field.name}`);
    } else if (field.type === "radio") {
      if (field.checked && !field.defaultChecked)
        changed.push(`${field.name}=${field.parentElement.textContent.trim()}`);
    } else if (field.options) {
      const picked = [...field.selectedOptions].filter(
        (o) => !o.defaultSelected && (o.index > 0 || field.multiple || field.querySelector("[selected]")),
      );
      if (picked.length) changed.push(`${field.name}=${picked.map((o) => o.label)}`);
    } else if (field.value !== field.defaultValue) {
      changed.push(`${field.name}=${field.value}`);
    }
  }
  return changed.join("|");
}

// biome-ignore lint/correctness/noUnusedVariables: the pages call it
function S(root = document) {
  R(`sent:${changes(root)}`);
}

addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented) return;
  if (!form.hasAttribute("action")) event.preventDefault();
  form.closest("dialog")?.close();
  R([form.dataset.as ?? "sent", event.submitter?.value, changes(form)].filter(Boolean).join(":"), form.dataset.says);
});
