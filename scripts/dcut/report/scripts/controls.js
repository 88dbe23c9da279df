// What the report and the index both have: a search field, a window, and buttons that export.

function tell(id, names, most = Infinity) {
  const more = names.length > most ? ` and ${counted(names.length - most)} more` : "";
  byId(id).hidden = !names.length;
  byId(id).querySelector("b").textContent = counted(names.length);
  byId(id).querySelector("span").textContent = names.slice(0, most).join(", ") + more;
}

/** Of what a `searcher` has found, if anything was searched for. */
function tellMatches(found) {
  tell("missing", found?.missing ?? []);
  tell("versions", found?.otherVersions ?? []);
  byId("inexact").hidden = !(found?.rows.size && !found.exact.size);
}

/** What is pasted becomes entries of its own. The field would join lines by spaces, which names may hold. */
function watchSearch(field, changed) {
  field.addEventListener("input", changed);
  field.addEventListener("paste", (event) => {
    event.preventDefault();
    const { value, selectionStart: start, selectionEnd: end } = field;
    const lines = event.clipboardData.getData("text").trim().split(/[\r\n]+/);
    if (!lines[0]) return;
    if (/[^\s,;]\s*$/.test(value.slice(0, start))) lines.unshift("");
    if (/^\s*[^\s,;]/.test(value.slice(end))) lines.push("");
    field.setRangeText(lines.join(", "), start, end, "end");
    changed();
  });
}

function showWindow(dialog) {
  delete dialog.dataset.pressed;
  if (!dialog.open) dialog.showModal();
}

/** The second click of a double click that has opened the window must do nothing in it. */
function watchWindow(dialog) {
  function guard(event) {
    if (event.detail === 1) dialog.dataset.pressed = "";
    if (event.detail < 2 || "pressed" in dialog.dataset) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  for (const type of ["mousedown", "click"]) dialog.addEventListener(type, guard, true);
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  byId("close").addEventListener("click", () => dialog.close());
}

/** `current` gives a file's `name`, and a `table` whose first columns are the ids and any names. */
function watchExport(current) {
  const picks = {
    "copy-rows": (table) => table,
    "copy-ids": (table) => table.slice(1).map(([id]) => [id]),
    "copy-names": (table) => table.slice(1).map(([id, name]) => [name || id]),
  };
  for (const [id, pick] of Object.entries(picks)) {
    byId(id)?.addEventListener("click", () => {
      const { table } = current();
      byId("exported").textContent = copyRows(pick(table)) ? `Copied ${counted(table.length - 1)}.` : REFUSED;
    });
  }
  byId("download").addEventListener("click", () => {
    const { table, name } = current();
    downloadRows(table, name);
  });
}
