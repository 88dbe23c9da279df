// The table's search, order and pages, and the window on one feature.

const MOST_RINGS = 60;
const MOST_NAMED = 30; // of the matches that a filter hides

const [hovers, listing] = await Promise.all([unpack("hovers"), unpack("listing")]);
const { columns, flags } = listing;
const numbers = await unpackNumbers("numbers", listing.width);
columns
  .filter((column) => column.kind === "number")
  .forEach((column, at) => (column.cells = numbers.subarray(at * flags.length, (at + 1) * flags.length)));

const [table, search, filter, dialog] = ["rows", "search", "filter", "feature"].map(byId);
const headers = [...table.tHead.rows[0].cells];
const pageRows = Number(table.dataset.page);
const everyRow = flags.map((_, row) => row);
const ids = columns[0].cells;
const calls = columns.find((column) => column.kind === "call").cells;
const textOf = ({ kind, cells }, row) => (kind === "number" ? rounded(cells[row]) : cells[row]);
let order = everyRow;
let shown = everyRow;
let sorted = "the strongest first";
let first = 0;
let find; // made at the first search
let values; // read when the first feature is opened

function nameOf(row) {
  const name = listing.named && columns[1].cells[row];
  return name ? `${name} (${ids[row]})` : ids[row];
}

function tell(id, names, most = Infinity) {
  const more = names.length > most ? ` and ${counted(names.length - most)} more` : "";
  byId(id).hidden = !names.length;
  byId(id).querySelector("b").textContent = counted(names.length);
  byId(id).querySelector("span").textContent = names.slice(0, most).join(", ") + more;
}

function select() {
  const query = search.value.trim();
  const bit = filter.value && 1 << listing.filters.indexOf(filter.value);
  const passes = (row) => !bit || flags[row] & bit;
  let [matches, found] = [order, undefined];
  if (query) {
    find ??= searcher(columns.filter((column) => column.kind === "text").map((column) => column.cells));
    found = find(query);
    matches = order.filter((row) => found.rows.has(row));
    if (order === everyRow) matches.sort((a, b) => found.exact.has(b) - found.exact.has(a));
  }
  shown = matches.filter(passes);
  tell("missing", found?.missing ?? []);
  tell("versions", found?.otherVersions ?? []);
  tell("hidden", query ? matches.filter((row) => !passes(row)).map(nameOf) : [], MOST_NAMED);
  byId("inexact").hidden = !(found?.rows.size && !found.exact.size);
  for (const button of byId("export").querySelectorAll("button")) button.disabled = !shown.length;
  byId("exported").textContent = "";
  circle(query ? shown.slice(0, MOST_RINGS) : []);
  turnTo(0);
}

function turnTo(start) {
  first = start;
  const body = make("tbody");
  for (const row of shown.slice(first, first + pageRows)) {
    const line = body.insertRow();
    line.dataset.call = calls[row];
    line.addEventListener("click", () => getSelection().isCollapsed && openFeature(row));
    for (const column of columns) {
      const cell = Object.assign(line.insertCell(), { className: `${column.kind} ${column.role}` });
      const text = textOf(column, row);
      cell.append(column === columns[0] ? make("button", { textContent: text }) : text);
      if (column.kind === "text") cell.title = text;
    }
  }
  table.tBodies[0].replaceWith(body);
  const [from, to, all] = [first + 1, first + body.rows.length, shown.length].map(counted);
  const position = shown.length ? `${from}–${to} of ${all}` : "no match";
  const query = search.value.trim();
  const chosen = [
    filter.value ? `Filter: ${filter.value}` : !query && filter.options[0].text,
    query && `Search: ${query.length > 200 ? `${query.slice(0, 200)}…` : query}`,
  ];
  byId("position").textContent = position;
  byId("showing").textContent = [...chosen.filter(Boolean), sorted, position].join(" · ");
  byId("previous").disabled = first === 0;
  byId("next").disabled = first + pageRows >= shown.length;
}

/** Ascending, then descending, then as at first. Empty cells come last. */
function sortBy(header, { name, kind, cells }) {
  const next = { null: "ascending", ascending: "descending" }[header.getAttribute("aria-sort")];
  for (const other of headers) other.removeAttribute("aria-sort");
  order = everyRow;
  sorted = next ? `by ${name}, ${next}` : "the strongest first";
  if (next) {
    header.setAttribute("aria-sort", next);
    const sign = next === "ascending" ? 1 : -1;
    const keys = kind === "number" ? cells : cells.map((cell) => cell.toLowerCase());
    const filled = everyRow.filter((row) => !isEmpty(cells[row]));
    filled.sort((a, b) => (keys[a] < keys[b] ? -sign : keys[a] > keys[b] ? sign : 0));
    order = filled.concat(everyRow.filter((row) => isEmpty(cells[row])));
  }
  select();
}

function showOnly(query, which) {
  search.value = query;
  filter.value = which;
  select();
}

function circle(rows) {
  for (const plot of plots) {
    const places = listing.places[plot.dataset.plot];
    for (const mark of plot.querySelectorAll(".ring")) mark.remove();
    for (const row of rows) if (places?.[0][row] >= 0) ring(plot, places, row);
  }
}

function describe(row) {
  const main = columns.filter((c) => c.kind === "call" || (c.kind === "number" && c.role === "main"));
  return [nameOf(row), ...main.map((column) => `${column.name}: ${textOf(column, row)}`)].join("\n");
}

// Taking the matching rows away

function matchingRows() {
  const kept = (cell) => (listing.width < 8 && typeof cell === "number" ? Number(cell.toPrecision(6)) : cell);
  const rows = shown.map((row) => columns.map(({ cells }) => kept(cells[row])));
  return [columns.map((column) => column.name), ...rows];
}

function copy(rows) {
  const done = copyRows(rows);
  byId("exported").textContent = done ? `Copied ${counted(shown.length)}.` : "The browser refused to copy.";
}

// One feature. An open window is a step in the history, so that Back closes it.

function openFeature(row) {
  if (!(row in ids)) return;
  history.pushState({ row }, "");
  followHistory();
}

async function followHistory() {
  const row = history.state?.row;
  if (!(row in ids)) return dialog.close();
  const held = await (values ??= readValues());
  byId("feature-name").textContent = nameOf(row);
  const facts = columns.slice(1).map((column) => [column.name, textOf(column, row)]);
  fillRows(byId("facts"), facts.filter(([, text]) => text));
  if (!dialog.open) dialog.showModal();
  showValues(held, row);
}

addEventListener("popstate", followHistory);
dialog.addEventListener("close", () => history.state && !dialog.open && history.back());
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
byId("close").addEventListener("click", () => dialog.close());
byId("locate").addEventListener("click", () => {
  showOnly(ids[history.state.row], "");
  history.replaceState(null, "", "#table");
  dialog.close();
  byId("table").scrollIntoView();
});

search.addEventListener("input", select);
search.addEventListener("paste", (event) => {
  const lines = event.clipboardData.getData("text").trim().split(/[\r\n]+/);
  event.preventDefault(); // the field would join the lines by spaces, which names may hold
  search.setRangeText(lines.join(", "), search.selectionStart, search.selectionEnd, "end");
  select();
});
filter.addEventListener("change", select);
byId("unhide").addEventListener("click", () => showOnly(search.value, ""));
byId("previous").addEventListener("click", () => turnTo(first - pageRows));
byId("next").addEventListener("click", () => turnTo(first + pageRows));
byId("wider").addEventListener("change", (event) => table.classList.toggle("whole", event.target.checked));
byId("copy-ids").addEventListener("click", () => copy(shown.map((row) => [ids[row]])));
byId("copy-names")?.addEventListener("click", () => copy(shown.map((row) => [columns[1].cells[row] || ids[row]])));
byId("copy-rows").addEventListener("click", () => copy(matchingRows()));
byId("download").addEventListener("click", () => {
  downloadRows(matchingRows(), [table.dataset.name, filter.value].filter(Boolean).join(" "));
});
headers.forEach((header, i) => header.addEventListener("click", () => sortBy(header, columns[i])));
for (const link of document.querySelectorAll("[data-filter]")) {
  link.addEventListener("click", () => showOnly("", link.dataset.filter));
}
watchPlots(hovers, { places: listing.places, describe, open: openFeature });
history.replaceState(null, ""); // a page that is loaded again has no window open
select();
byId("inert").remove();
