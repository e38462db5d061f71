// The page's state: which view shows, what is chosen, and what the search lets through.

const LONGEST_LIST = 200;
const state = { view: report.concerns.length || !report.pairs.length ? "concerns" : "pairs", chosen: null };

function searchable(item) {
  if (item.kind === "file") return item.path;
  if (item.kind === "pair") return item.files.map(searchable).join(" ");
  return [item.name, ...item.words, ...item.statements.map(([, , text]) => text)].join(" ");
}

function showList() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (item) => words.every((word) => (item.searchText ??= searchable(item).toLowerCase()).includes(word));
  const found = (title, items, asRow) => {
    const matching = items.filter(matches);
    const shown = matching.slice(0, LONGEST_LIST);
    const part = shown.length < matching.length ? `first ${shown.length} of ` : "";
    return section(`${title} (${part}${matching.length.toLocaleString("en")})`, shown.map(asRow));
  };
  const own = state.view === "concerns" ? found("Concerns", report.concerns, concernRow) : found("Pairs", report.pairs, pairRow);
  const files = words.length ? found("Files", report.files, fileRow) : [];
  const rows = (state.view === "concerns" ? [own, files] : [files, own]).flat(Infinity);
  const empty = words.length ? "Nothing matches." : report.silence[state.view];
  byId("list").replaceChildren(...(rows.length ? rows : [element("p", "faint", empty)]));
  markChosen();
}

function markChosen() {
  for (const made of byId("list").querySelectorAll(".row")) made.ariaPressed = made.target === state.chosen;
}

function showPlot() {
  const { view, chosen } = state;
  if (view === "pairs") return draw(graphFigure(chosen));
  return draw(chosen?.kind === "concern" ? mapFigure([chosen]) : mapFigure(report.concerns, chosen));
}

function show(view, chosen) {
  const switched = view !== state.view;
  Object.assign(state, { view, chosen });
  for (const name of ["concerns", "pairs"]) byId(`show-${name}`).ariaPressed = name === view;
  if (switched) showList();
  markChosen();
  byId("details").replaceChildren(element("div", "", details(view, chosen)));
  byId("details").scrollTop = 0;
  showPlot();
}

function choose(item) {
  show({ concern: "concerns", pair: "pairs" }[item.kind] ?? state.view, item);
}

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  show(state.view, state.chosen);
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.onchange = () => setTheme(prefersDark.matches);
byId("theme").onclick = () => setTheme(document.documentElement.dataset.theme !== "dark");
byId("show-concerns").onclick = () => show("concerns", null);
byId("show-pairs").onclick = () => show("pairs", null);
byId("search").oninput = showList;
byId("summary").textContent = report.summary;
showList();
setTheme(prefersDark.matches);
