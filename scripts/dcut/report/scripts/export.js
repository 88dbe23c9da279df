// Rows of texts and numbers for a spreadsheet, in which the texts stay text.

const REFUSED = "The browser refused to copy.";
const isEmpty = (cell) => cell === "" || Number.isNaN(cell);
const escaped = (text) =>
  text.replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`).replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, " ");

/** Spreadsheets take the HTML, whose cells say that they are text; other programs the plain text. */
function copyRows(rows) {
  const plainCell = (cell) =>
    typeof cell === "number" ? cell : cell.replace(/[\t\r\n]/g, " ").replace(/^[=+@"-]./, "'$&");
  const htmlCell = (cell) =>
    typeof cell === "number"
      ? `<td>${isEmpty(cell) ? "" : cell}</td>`
      : `<td style='mso-number-format:"\\@"' sdnum="1033;0;@" data-sheets-value="${escaped(
          JSON.stringify({ 1: 2, 2: cell }),
        )}">${escaped(cell)}</td>`;
  const plain = rows.map((row) => row.map((cell) => (isEmpty(cell) ? "" : plainCell(cell))).join("\t"));
  const html = rows.map((row) => `<tr>${row.map(htmlCell).join("")}</tr>`);
  return copyAs({
    "text/plain": plain.join("\n"),
    "text/html": `<meta charset="utf-8"><table>${html.join("")}</table>`,
  });
}

/** Put a text of each type on the clipboard, and say whether the browser allowed it. */
function copyAs(texts) {
  function fill(event) {
    for (const [type, text] of Object.entries(texts)) event.clipboardData.setData(type, text);
    event.preventDefault();
  }
  document.addEventListener("copy", fill);
  const done = document.execCommand("copy"); // navigator.clipboard is absent from a page on http:
  document.removeEventListener("copy", fill);
  return done;
}

/** A gzip stream holds what a zip entry needs: the deflated bytes, their CRC-32 and their number. */
async function zipped(files) {
  const words = (...numbers) => Uint16Array.from(numbers);
  const long = (number) => Uint32Array.of(number);
  const [entries, directory] = [[], []];
  for (const [name, parts] of Object.entries(files)) {
    const stream = new Blob(parts).stream().pipeThrough(new CompressionStream("gzip"));
    const gzip = await new Response(stream).blob();
    const [data, crc, size] = [gzip.slice(10, -8), gzip.slice(-8, -4), gzip.slice(-4)];
    const header = [words(20, 0, 8, 0, 33), crc, long(data.size), size, words(name.length, 0)];
    const offset = long(new Blob(entries).size);
    directory.push("PK\x01\x02", words(20), ...header, words(0, 0, 0, 0, 0), offset, name);
    entries.push("PK\x03\x04", ...header, name, data);
  }
  const count = Object.keys(files).length;
  const sizes = [directory, entries].map((parts) => long(new Blob(parts).size));
  const end = ["PK\x05\x06", words(0, 0, count, count), ...sizes, words(0)];
  const type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
  return new Blob([...entries, ...directory, ...end], { type });
}

function workbook(rows) {
  const schemas = "http://schemas.openxmlformats.org";
  const main = `xmlns="${schemas}/spreadsheetml/2006/main"`;
  const relations = `${schemas}/officeDocument/2006/relationships`;
  const link = (type, target) => [
    `<Relationships xmlns="${schemas}/package/2006/relationships">`,
    `<Relationship Id="r1" Type="${relations}/${type}" Target="${target}"/></Relationships>`,
  ];
  const kind = (part, type) =>
    `<Override PartName="/xl/${part}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;
  const text = (cell) => escaped(String(cell)).replace(/_(?=x[\da-f]{4}_)/gi, "_x005F_");
  const cellOf = (cell) => {
    if (isEmpty(cell)) return "<c/>";
    if (Number.isFinite(cell)) return `<c><v>${cell}</v></c>`;
    return `<c t="inlineStr"><is><t xml:space="preserve">${text(cell)}</t></is></c>`;
  };
  return zipped({
    "[Content_Types].xml": [
      `<Types xmlns="${schemas}/package/2006/content-types">`,
      '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
      `${kind("workbook", "sheet.main")}${kind("worksheets/sheet1", "worksheet")}</Types>`,
    ],
    "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
    "xl/workbook.xml": [
      `<workbook ${main} xmlns:r="${relations}">`,
      '<sheets><sheet name="results" sheetId="1" r:id="r1"/></sheets></workbook>',
    ],
    "xl/worksheets/sheet1.xml": [
      `<worksheet ${main}><cols><col min="1" max="${rows[0].length}" width="20" customWidth="1"/></cols><sheetData>`,
      rows.map((row, at) => `<row r="${at + 1}">${row.map(cellOf).join("")}</row>`).join(""),
      "</sheetData></worksheet>",
    ],
  });
}

async function downloadRows(rows, name) {
  const href = URL.createObjectURL(await workbook(rows));
  make("a", { href, download: `${name}.xlsx` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
