// The features in all contrasts: the search for one, and the lists behind the overlaps' numbers.

const MOST_FOUND = 20;
const MOST_LISTED = 200;
const KEYS = ["log2FoldChange", "padj", "call"];

const joint = await unpack("joint");
const { contrasts, ids, names } = joint;
const numbers = await unpackNumbers("joint-numbers", joint.width);
const idColumns = names ? [ids, names] : [ids];
const ID_TITLES = ["feature", joint.namesTitle].slice(0, idColumns.length);
const everyRow = ids.map((_, row) => row);
const everyContrast = contrasts.map((_, contrast) => contrast);
const [search, dialog] = ["search", "list"].map(byId);
let find; // made at the first search
let listed; // the rows and the contrasts of the open list

const callOf = (row, contrast) => joint.words[joint.calls[contrast][row]];
const isCalled = (row, contrast) => joint.called[joint.calls[contrast][row]];
const direction = (row, contrast) => ({ up: 1, down: -1 })[callOf(row, contrast)] ?? 0;
const nameOf = (row) => (names?.[row] ? `${names[row]} (${ids[row]})` : ids[row]);

/** The effect and padj. */
function numbersOf(row, contrast) {
  const of = (column) => (row < joint.numbered ? numbers[(2 * contrast + column) * joint.numbered + row] : NaN);
  return [0, 1].map((column) => Number(of(column).toPrecision(6)));
}

function addCells(line, row, contrast) {
  const call = callOf(row, contrast);
  for (const value of numbersOf(row, contrast)) {
    line.append(make("td", { className: `number ${call}`, textContent: rounded(value) }));
  }
  line.append(make("td", { className: call, textContent: call }));
}

function lookUp() {
  const query = search.value.trim();
  const found = query ? (find ??= searcher(idColumns))(query) : undefined;
  const rows = found ? [...(found.exact.size ? found.exact : found.rows)] : [];
  const table = byId("across");
  for (const body of [...table.tBodies]) body.remove();
  for (const row of rows.slice(0, MOST_FOUND)) {
    const body = table.createTBody();
    body.insertRow().append(make("th", { colSpan: 4, scope: "rowgroup", textContent: nameOf(row) }));
    contrasts.forEach((name, contrast) => {
      const line = body.insertRow();
      const href = `${encodeURIComponent(name)}/report.html#find=${encodeURIComponent(ids[row])}`;
      line.insertCell().append(make("a", { href, textContent: name }));
      addCells(line, row, contrast);
    });
  }
  table.hidden = !rows.length;
  tellMatches(found);
  byId("more").hidden = rows.length <= MOST_FOUND;
  byId("more").textContent = `These are the first ${MOST_FOUND} of ${counted(rows.length)} matches.`;
}

/** A button names some contrasts, and which of the features that they all call it lists. */
function openList({ dataset, title: about }) {
  const members = dataset.contrasts.split(" ").map(Number);
  const others = everyContrast.filter((contrast) => !members.includes(contrast));
  const agreement = (row) => direction(row, members[0]) * direction(row, members[1]);
  const kinds = {
    all: () => true,
    same: (row) => agreement(row) > 0,
    opposite: (row) => agreement(row) < 0,
    only: (row) => !others.some((contrast) => isCalled(row, contrast)),
  };
  const rows = everyRow.filter((row) => members.every((contrast) => isCalled(row, contrast)));
  const weakest = (row) => Math.max(...members.map((contrast) => numbersOf(row, contrast)[1]));
  const ranked = rows.filter(kinds[dataset.kind]).map((row) => [row < joint.numbered ? weakest(row) : 2, row]);
  listed = { rows: ranked.sort(([a], [b]) => a - b).map(([, row]) => row), members };

  const title = (textContent, className = "", colSpan = 1) => make("th", { textContent, className, colSpan });
  const [upper, lower] = byId("members").tHead.rows;
  upper.replaceChildren(title("", "", ID_TITLES.length), ...members.map((at) => title(contrasts[at], "over", 3)));
  const each = () => KEYS.map((key) => title(key, key === "call" ? "" : "number"));
  lower.replaceChildren(...ID_TITLES.map((text) => title(text)), ...members.flatMap(each));
  const body = make("tbody");
  for (const row of listed.rows.slice(0, MOST_LISTED)) {
    const line = body.insertRow();
    for (const cells of idColumns) line.insertCell().textContent = cells[row];
    for (const contrast of members) addCells(line, row, contrast);
  }
  byId("members").tBodies[0].replaceWith(body);
  byId("list-name").textContent = `${about}: ${counted(listed.rows.length)}`;
  byId("cut").hidden = listed.rows.length <= MOST_LISTED;
  byId("cut").textContent = `The ${MOST_LISTED} strongest are shown. The buttons take them all.`;
  byId("exported").textContent = "";
  showWindow(dialog);
}

function tableOf(rows, members) {
  const titles = members.flatMap((at) => KEYS.map((key) => `${contrasts[at]}.${key}`));
  const cells = (row) => members.flatMap((contrast) => [...numbersOf(row, contrast), callOf(row, contrast)]);
  return [
    [...ID_TITLES, ...titles],
    ...rows.map((row) => [...idColumns.map((column) => column[row]), ...cells(row)]),
  ];
}

watchSearch(search, lookUp);
watchWindow(dialog);
watchExport(() => ({
  table: tableOf(listed.rows, listed.members),
  name: listed.members.map((contrast) => contrasts[contrast]).join(" and "),
}));
for (const button of document.querySelectorAll("[data-contrasts]")) {
  button.addEventListener("click", () => openList(button));
}
lookUp();
byId("inert").remove();
