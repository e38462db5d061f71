// The page's state, which lives in the address: the view, what is chosen, the search and the theme.

const [searchBox, list, panel] = ["search", "list", "details"].map(byId);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const NOTHING = { kind: "", key: "" };
let state = {};
let lastGesture = null;

function address({ view, kind, key, search, theme }) {
  const entries = [
    ["view", view],
    [kind, key],
    ["search", search],
    ["theme", theme],
  ].filter(([, value]) => value);
  return `#${new URLSearchParams(entries)}`.replaceAll("%2F", "/");
}

function fromAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const among = (name, known) => known.find((value) => value === given.get(name));
  const views = Object.keys(VIEWS);
  const kind = Object.keys(KINDS).find((name) => given.get(name)) ?? "";
  const firstFilled = views.find((name) => KINDS[VIEWS[name].kind].items.length) ?? views[0];
  const view = KINDS[kind]?.view ?? among("view", views) ?? firstFilled;
  return {
    view,
    kind,
    key: given.get(kind) ?? "",
    search: given.get("search") ?? "",
    theme: among("theme", ["light", "dark"]),
  };
}

// A file belongs to any view, unless the map has no box for it.
function choosing({ kind, key, box }) {
  return { view: KINDS[kind].view ?? (box ? state.view : "co-change"), kind, key };
}

// A run of one gesture, such as typing, is one step for Back.
function go(change, gesture = null) {
  const next = { ...state, ...change };
  if (address(next) === address(state)) return;
  location[gesture && gesture === lastGesture ? "replace" : "assign"](address(next));
  lastGesture = gesture;
  show(next, "key" in change && change.key !== "");
}

const isDark = () => (state.theme ? state.theme === "dark" : prefersDark.matches);

function showTheme() {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  byId("theme").textContent = isDark() ? "Light theme" : "Dark theme";
}

function show(next, byChoice) {
  const before = state;
  const changed = (...names) => names.some((name) => next[name] !== before[name]);
  state = next;
  const { view, kind, key, search } = state;
  const chosen = (KINDS[kind]?.all ?? KINDS[kind]?.items)?.find((item) => item.key === key);
  const focused = [list, panel].find((part) => part.contains(document.activeElement));
  showTheme();
  for (const tab of byId("views").children) tab.ariaPressed = tab.value === view;
  if (searchBox.value !== search) searchBox.value = search;
  // Results keep their order while they are stepped through, even into another view.
  if (changed("search") || (changed("view") && !(search.trim() && byChoice))) {
    list.replaceChildren(...listing(view, search, chosen));
    list.scrollTop = 0;
  }
  for (const stop of stops(list)) stop.ariaCurrent = chosen && stop.item === chosen ? "true" : null;
  const current = list.querySelector("[aria-current]");
  setStop(list, current ?? list.querySelector('[tabindex="0"]') ?? undefined);
  if (changed("view", "kind", "key")) {
    current?.scrollIntoView({ block: "nearest" });
    panel.replaceChildren(element("div", "", details(state, chosen)));
    panel.scrollTop = 0;
    setStop(panel);
    draw(view === "co-change" ? graphFigure(chosen) : mapFigure(view, chosen));
    const title = chosen ? (chosen.name ?? chosen.files.map((file) => file.name).join(" and ")) : VIEWS[view].title;
    document.title = `${title} · ${document.querySelector("h1").textContent} · Tacit`;
  }
  if (focused && !focused.contains(document.activeElement)) focused === list ? focusList() : panel.focus();
}

const focusList = () => (list.querySelector('[tabindex="0"]') ?? searchBox).focus();

function stepTo(stop) {
  stop?.focus();
  if (stop?.item) go(choosing(stop.item), "step");
}

// Each press undoes one thing: being in the details, the choice, and then the search.
function stepBack() {
  if (panel.contains(document.activeElement)) return focusList();
  if (state.kind && !(state.search && document.activeElement === searchBox)) return go(NOTHING);
  go({ search: "" });
}

stepWithArrows(panel);
stepWithArrows(list, (stop, at) => (at < 0 ? searchBox.focus() : stepTo(stop)));

searchBox.onfocus = () => searchBox.select();
searchBox.oninput = () => go({ search: searchBox.value }, "typing");
searchBox.onkeydown = (event) => {
  if (!["ArrowDown", "Enter"].includes(event.key) || event.isComposing) return;
  event.preventDefault();
  stepTo(stops(list)[0]);
};

document.onclick = (event) => {
  const item = event.target.closest("a")?.item;
  if (!item || isShortcut(event) || event.shiftKey) return;
  event.preventDefault();
  go(choosing(item));
  if (!event.detail) panel.focus(); // By Enter.
};

document.onkeydown = (event) => {
  if (isShortcut(event) || event.isComposing) return;
  if (event.key === "Escape") stepBack();
  else if (event.key === "/" && event.target !== searchBox) searchBox.focus();
  else if (event.key === "ArrowDown" && !event.target.closest("aside, section, svg"))
    stepTo(list.querySelector('[tabindex="0"]'));
  else return;
  event.preventDefault();
};

for (const [view, { title }] of Object.entries(VIEWS)) {
  byId("views").append(
    Object.assign(element("button", "", title), { value: view, onclick: () => go({ view, ...NOTHING }) }),
  );
}
byId("summary").textContent = report.summary;
byId("theme").onclick = () => go({ theme: isDark() ? "light" : "dark" });
prefersDark.onchange = showTheme;
onhashchange = () => {
  if (address(fromAddress()) === address(state)) return;
  lastGesture = null;
  show(fromAddress());
};
show(fromAddress());
