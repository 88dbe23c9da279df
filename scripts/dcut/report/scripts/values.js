// One feature's normalised values, by group.

const STRIP = { height: 250, left: 52, top: 12, bottom: 10 }; // pixels

/** The samples, and a function from a row to its values if the page has them. */
async function readValues() {
  const samples = await unpack("roster");
  const values = await unpackNumbers("values", samples.width);
  let next = 0;
  const starts = samples.valued.map((held) => (held ? samples.names.length * next++ : -1));
  const of = (row) => starts[row] >= 0 && [...values.subarray(starts[row], starts[row] + samples.names.length)];
  return { samples, of };
}

function shape(parent, tag, attributes, text) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  if (text !== undefined) node.textContent = text;
  return parent.appendChild(node);
}

/** The height of a value, from 0 to 1, and round values to mark. A logarithmic axis holds 0 too. */
function axisOf(values, logarithmic) {
  const scaled = logarithmic ? (value) => Math.log10(value + 1) : (value) => value;
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const margin = 0.08 * (scaled(most) - scaled(least)) || 0.5;
  const [low, high] = [scaled(least) - margin, scaled(most) + margin];
  const height = (value) => (scaled(value) - low) / (high - low);
  const from = (power, steps) => steps.map((step) => step * 10 ** power);
  let ticks;
  if (logarithmic && high - low > 0.8) {
    const powers = Array.from({ length: Math.ceil(high) }, (_, power) => power);
    ticks = [0, ...powers.flatMap((power) => from(power, high - low > 2.5 ? [1] : [1, 2, 5]))];
  } else {
    const rough = (most - least || 1) / 5;
    const step = from(Math.floor(Math.log10(rough)), [1, 2, 5, 10]).find((size) => size >= rough);
    ticks = Array.from({ length: 8 }, (_, at) => (Math.floor(least / step) + at) * step);
  }
  return { height, ticks: ticks.filter((tick) => height(tick) >= 0 && height(tick) <= 1) };
}

function drawValues(svg, samples, values) {
  const { levels, groups, names, colours } = samples;
  const known = [...values.keys()].filter((sample) => Number.isFinite(values[sample]));
  const width = svg.getBoundingClientRect().width;
  svg.replaceChildren();
  svg.setAttribute("viewBox", `0 0 ${width} ${STRIP.height}`);
  if (!known.length) return;

  const { height, ticks } = axisOf(known.map((sample) => values[sample]), samples.logarithmic);
  const y = (value) => STRIP.top + (1 - height(value)) * (STRIP.height - STRIP.top - STRIP.bottom);
  const band = (width - STRIP.left) / levels.length;
  const middle = (group) => STRIP.left + band * (group + 0.5);
  const reach = Math.min(0.25 * band, 45);
  function x(sample) {
    const [first, last] = [groups.indexOf(groups[sample]), groups.lastIndexOf(groups[sample])];
    return middle(groups[sample]) + reach * ((2 * (sample - first) + 1) / (last - first + 1) - 1);
  }

  for (const tick of ticks) {
    shape(svg, "line", { class: "rule", x1: STRIP.left, x2: width, y1: y(tick), y2: y(tick) });
    const text = Math.abs(tick) >= 1e6 ? `${Number((tick / 1e6).toPrecision(4))}M` : Number(tick.toPrecision(6));
    shape(svg, "text", { x: STRIP.left - 5, y: y(tick) + 4 }, text);
  }
  for (const [a, b] of samples.pairs.filter((pair) => pair.every((at) => known.includes(at)))) {
    shape(svg, "line", { class: "pair", x1: x(a), x2: x(b), y1: y(values[a]), y2: y(values[b]) });
  }
  levels.forEach((_, group) => {
    const own = known.filter((sample) => groups[sample] === group);
    if (!own.length) return;
    const at = y(own.reduce((sum, sample) => sum + values[sample], 0) / own.length);
    shape(svg, "line", { class: "mean", x1: middle(group) - reach, x2: middle(group) + reach, y1: at, y2: at });
  });
  for (const sample of known) {
    const look = { r: names.length > 60 ? 2.5 : 4.5, fill: colours[groups[sample]] };
    const dot = shape(svg, "circle", { cx: x(sample), cy: y(values[sample]), ...look });
    dot.classList.toggle("suspect", samples.suspect[sample]);
    shape(dot, "title", {}, `${names[sample]}: ${rounded(values[sample])}`);
  }
}

function fillRows(body, rows) {
  body.replaceChildren();
  for (const [name, ...cells] of rows) {
    const rest = cells.map((textContent) => make("td", { textContent }));
    body.insertRow().append(make("th", { scope: "row", textContent: name }), ...rest);
  }
}

function showValues({ samples, of }, row) {
  const values = of(row);
  byId("held").hidden = !values;
  byId("not-held").hidden = Boolean(values);
  if (!values) return;
  const { names, levels, groups, blocks } = samples;
  byId("levels").replaceChildren(...levels.map((textContent) => make("span", { textContent })));
  byId("levels").classList.toggle("many", levels.length > 4);
  drawValues(byId("strip"), samples, values);
  const about = (at) => [levels[groups[at]], ...blocks.slice(at, at + 1)].join(", ");
  fillRows(byId("each"), names.map((name, at) => [name, about(at), rounded(values[at]) || "missing"]));
}
