// From what was typed or pasted to rows, and to the names that were not found.

const unquoted = (text) => text.replace(/^(c\(|[\s"'“”‘’`[({])+|[\s"'“”‘’`\])}]+$/g, "");
// An accession has at least five digits before its version; Nkx2.5 is a name.
const unversioned = (name) => name.replace(/(\d{5})\.\d+$/, "$1");

function rowsByKey(columns, keyOf) {
  const rows = new Map();
  for (const cells of columns) {
    cells.forEach((cell, row) => {
      const key = keyOf(cell);
      if (key) rows.get(key)?.push(row) ?? rows.set(key, [row]);
    });
  }
  return rows;
}

/** Gives a function from a query to its `rows` and the `exact` ones among them, the names that are
 * `missing`, and those that were found only in `otherVersions`. */
function searcher(textColumns) {
  const columns = textColumns.map((cells) => cells.map((cell) => cell.toLowerCase()));
  const named = rowsByKey(columns, (cell) => cell);
  const versioned = rowsByKey(columns, (cell) => unversioned(cell) !== cell && unversioned(cell));

  function lookUp(typed) {
    const name = unquoted(typed).toLowerCase();
    const rows = named.get(typed.trim().toLowerCase()) ?? named.get(name);
    if (rows) return { typed, rows };
    const stem = unversioned(name);
    const bare = stem === name ? versioned.get(name) : named.get(stem);
    return { typed, rows: bare ?? versioned.get(stem), otherVersion: !bare };
  }

  /** A name may hold separators, so the text is split only as far as it is not found. */
  function parts(text, [separator, ...finer]) {
    const found = lookUp(text);
    if (found.rows || !separator) return [found];
    return text.split(separator).filter(unquoted).flatMap((part) => parts(part, finer));
  }

  function containing(phrase) {
    const rows = [...columns[0].keys()];
    return phrase ? rows.filter((row) => columns.some((cells) => cells[row].includes(phrase))) : [];
  }

  return (query) => {
    const names = parts(query, [/[,;\t]/, /\s+/]);
    const partial = containing(unquoted(query).toLowerCase());
    const lost = names.filter((name) => !name.rows);
    const isPhrase = partial.length && lost.length;
    const found = isPhrase ? [] : names.filter((name) => name.rows);
    const exact = new Set(found.flatMap((name) => name.rows));
    const spelt = (some) => [...new Set(some.map((name) => unquoted(name.typed) || name.typed))];
    return {
      rows: new Set([...exact, ...partial]),
      exact,
      missing: isPhrase ? [] : spelt(lost),
      otherVersions: spelt(found.filter((name) => name.otherVersion)),
    };
  };
}
