// The names under the pointer. Places are thousandths of a plot, from its top left.

const REACH = 14; // pixels within which the pointer finds a point
const plots = [...document.querySelectorAll(".plot")];

function ring(plot, [x, y], item) {
  const mark = make("span", { className: "ring" });
  Object.assign(mark.style, { left: `${x[item] / 10}%`, top: `${y[item] / 10}%` });
  return plot.appendChild(mark);
}

function nearest([xs, ys], x, y, box) {
  let [best, least] = [undefined, REACH ** 2];
  for (let i = 0; i < xs.length; i++) {
    const distance = (((xs[i] - x) * box.width) ** 2 + ((ys[i] - y) * box.height) ** 2) / 1e6;
    if (distance < least) [best, least] = [i, distance];
  }
  return best;
}

function cellAt({ corners: [[left, right], [top, bottom]], ...grid }, x, y) {
  const row = Math.floor(((y - top) / (bottom - top)) * grid.rows.length);
  const column = Math.floor(((x - left) / (right - left)) * grid.columns.length);
  if (!(row in grid.rows)) return {};
  const feature = grid.ranks?.[row]; // its name beside the cells opens it too
  if (!(column in grid.columns)) return column < 0 ? { feature } : {};
  const value = grid.values ? `\n${grid.title}: ${grid.values[row][column]}` : "";
  return { feature, text: `${grid.rows[row]}\n${grid.columns[column]}${value}`.trim() };
}

/** `features` has their `places` in each plot, and can `describe` and `open` one. */
function watchPlots(hovers, features) {
  const tip = byId("tip");
  let pointed;

  function under(plot, event) {
    const box = plot.getBoundingClientRect();
    const x = (1000 * (event.clientX - box.left)) / box.width;
    const y = (1000 * (event.clientY - box.top)) / box.height;
    const own = hovers[plot.dataset.plot];
    if (own?.corners) return cellAt(own, x, y);
    const places = own?.places ?? features?.places[plot.dataset.plot];
    const item = places && nearest(places, x, y, box);
    if (item === undefined) return {};
    if (own) return { places, item, text: own.texts[item] };
    return { places, item, feature: item, text: features.describe(item) };
  }

  function unpoint() {
    pointed?.remove();
    tip.hidden = true;
  }

  function point(plot, event) {
    unpoint();
    const { text, places, item, feature } = under(plot, event);
    plot.style.cursor = feature === undefined ? "" : "pointer";
    if (!text) return;
    if (places) pointed = ring(plot, places, item);
    Object.assign(tip, { textContent: text, hidden: false });
    const left = Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20);
    const top = Math.max(event.clientY - tip.offsetHeight - 12, 4);
    Object.assign(tip.style, { left: `${left}px`, top: `${top}px` });
  }

  for (const plot of plots) {
    plot.addEventListener("mousemove", (event) => point(plot, event));
    plot.addEventListener("mouseleave", unpoint);
    plot.addEventListener("click", (event) => {
      const { feature } = under(plot, event);
      if (feature === undefined) return;
      unpoint();
      features.open(feature);
    });
  }
  addEventListener("scroll", unpoint);
}
