// The table's search, order and pages, and the window on one feature.

const MOST_RINGS = 60;
const MOST_PARTIAL = 5;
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
const unanchored = location.href.split("#")[0];
let order = everyRow;
let shown = everyRow;
let sorted = "the strongest first";
let first = 0;
let widened; // the query whose partial matches were asked for, besides its exact ones
let find; // made at the first search
let values; // read when the first feature is opened

function nameOf(row) {
  const name = listing.named && columns[1].cells[row];
  return name ? `${name} (${ids[row]})` : ids[row];
}

function select() {
  const query = search.value.trim();
  const bit = filter.value && 1 << listing.filters.indexOf(filter.value);
  const passes = (row) => !bit || flags[row] & bit;
  let [matches, partial, found] = [order, [], undefined];
  if (query) {
    find ??= searcher(columns.filter((column) => column.kind === "text").map((column) => column.cells));
    found = find(query);
    matches = order.filter((row) => found.rows.has(row));
    if (found.exact.size && query !== widened) {
      partial = matches.filter((row) => !found.exact.has(row));
      matches = matches.filter((row) => found.exact.has(row));
    }
    if (order === everyRow) matches.sort((a, b) => found.exact.has(b) - found.exact.has(a));
  }
  shown = matches.filter(passes);
  tellMatches(found);
  tell("partial", partial.map(nameOf), MOST_PARTIAL);
  tell("hidden", query ? matches.filter((row) => !passes(row)).map(nameOf) : [], MOST_NAMED);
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
    line.addEventListener("click", (event) => {
      if (!getSelection().isCollapsed && event.detail === 1) return; // text was dragged over
      line.querySelector("button").focus({ preventScroll: true }); // to which the window returns it
      openFeature(row);
    });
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

// One feature. An open window is a step in the history, so that Back closes it.

function openFeature(row) {
  if (!(row in ids)) return;
  if (!history.state) {
    history.replaceState(null, "", unanchored); // else Back would jump to the menu's last section
    history.pushState({}, "");
  }
  history.replaceState({ row }, "");
  followHistory();
}

/** Turn to the feature's row. A list that was searched for stays, and gains the feature. */
function locate(row) {
  const query = search.value.trim();
  if (!(query || filter.value) || !shown.includes(row)) {
    const found = query && find(query);
    const isList = found && (found.exact.size || found.missing.length > 1);
    showOnly(!isList ? ids[row] : found.exact.has(row) ? query : `${query}, ${ids[row]}`, "");
  }
  const place = shown.indexOf(row);
  turnTo(place - (place % pageRows));
  const line = table.tBodies[0].rows[place - first];
  line.classList.add("located");
  byId("table").scrollIntoView();
  line.querySelector("button").focus();
}

async function followHistory() {
  const row = history.state?.row;
  if (!(row in ids)) return dialog.close();
  const held = await (values ??= readValues());
  byId("feature-name").textContent = nameOf(row);
  const facts = columns.slice(1).map((column) => [column.name, textOf(column, row)]);
  fillRows(byId("facts"), facts.filter(([, text]) => text));
  showWindow(dialog);
  showValues(held, row);
}

addEventListener("popstate", followHistory);
dialog.addEventListener("close", () => history.state && !dialog.open && history.back());
watchWindow(dialog);
byId("locate").addEventListener("click", () => {
  const { row } = history.state;
  history.replaceState(null, "");
  dialog.close();
  locate(row);
});

watchSearch(search, select);
byId("widen").addEventListener("click", () => {
  widened = search.value.trim();
  select();
});
filter.addEventListener("change", select);
byId("unhide").addEventListener("click", () => showOnly(search.value, ""));
byId("previous").addEventListener("click", () => turnTo(first - pageRows));
byId("next").addEventListener("click", () => turnTo(first + pageRows));
byId("wider").addEventListener("change", (event) => table.classList.toggle("whole", event.target.checked));
watchExport(() => ({ table: matchingRows(), name: [table.dataset.name, filter.value].filter(Boolean).join(" ") }));
headers.forEach((header, i) => header.addEventListener("click", () => sortBy(header, columns[i])));
for (const link of document.querySelectorAll("[data-filter]")) {
  link.addEventListener("click", () => showOnly("", link.dataset.filter));
}
watchPlots(hovers, { places: listing.places, describe, open: openFeature });
history.replaceState(null, ""); // a page that is loaded again has no window open
const wanted = new URLSearchParams(location.hash.slice(1)).get("find"); // by a link of the index
if (wanted) search.value = wanted;
select();
byId("inert").remove();
if (wanted) byId("table").scrollIntoView();
