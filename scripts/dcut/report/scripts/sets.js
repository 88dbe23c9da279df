// A click on a gene set makes its genes one more filter of the table.

const setFilter = { place: listing.filters.length, option: make("option") };
let setMembers; // read at the first click

async function listSet(line, only) {
  const members = await (setMembers ??= unpack("set-members"));
  const wanted = new Set(members.sets[line.dataset.set].map((at) => members.ids[at]));
  const bit = 1 << setFilter.place;
  ids.forEach((id, row) => {
    flags[row] = wanted.has(id) && (!only || calls[row] === only) ? flags[row] | bit : flags[row] & ~bit;
  });
  const name = `${only ?? "genes"} in ${line.querySelector("a").textContent}`;
  listing.filters[setFilter.place] = name;
  filter.append(Object.assign(setFilter.option, { value: name, textContent: name }));
  showOnly("", name);
}

for (const link of document.querySelectorAll("[data-set] a")) {
  link.addEventListener("click", () => listSet(link.closest("tr"), link.dataset.only));
}
