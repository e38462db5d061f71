// Small builders. A repository's text enters the page only as text nodes.

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  for (const child of children.flat(Infinity)) made.append(child);
  return made;
}

// Code or a path, which may wrap between its parts, and inside a name only if that is too long for a line.
function wrapping(text) {
  const finer = (pieces, gap) => pieces.flatMap((piece) => (piece.length > 34 ? piece.split(gap) : piece));
  const pieces = [/(?<=\.)/, /(?<=_)|(?<=[a-z])(?=[A-Z])/].reduce(finer, text.split(/(?<=[/([, ]|->|::)/));
  return pieces.flatMap((piece, index) => (index ? [element("wbr"), piece] : piece));
}

// A sentence of Tacit's own, in which backticks mark code.
const sentence = (text) =>
  text.split("`").map((part, index) => (index % 2 ? element("code", "", wrapping(part)) : part));

function link(className, item, ...children) {
  return Object.assign(element("a", className, ...children), { item, href: address(choosing(item)), tabIndex: -1 });
}

function row(item, titles, note) {
  return link(
    "row",
    item,
    titles.map((title) => element("span", "", wrapping(title))),
    element("small", "", note),
  );
}

function section(title, children) {
  return children.length ? [element("h3", "", title), children] : [];
}

// The first few items, and a button that adds more: drawing thousands would stall each key press.
function firstOf(items, most, draw) {
  if (items.length <= most) return items.map(draw);
  const more = Object.assign(element("button", "row more", `Show more (${number(items.length - most)} left)`), {
    tabIndex: -1,
  });
  more.onclick = () => {
    const added = firstOf(items.slice(most), 200, draw);
    const all = stops(more.closest("#list, #details"));
    more.replaceWith(...added);
    // Statements have no link of their own, so the focus returns to their file's.
    (added[0].querySelector("a") ?? (added[0].href ? added[0] : all[all.indexOf(more) - 1])).focus({
      preventScroll: true,
    });
  };
  return [...items.slice(0, most).map(draw), more];
}

// A panel is one stop for Tab, however many links it has. Arrows, Home and End move among them.
const stops = (panel) => [...panel.querySelectorAll("a, button")];

function setStop(panel, stop = panel.querySelector("a, button")) {
  for (const before of panel.querySelectorAll('[tabindex="0"]')) before.tabIndex = -1;
  if (stop) stop.tabIndex = 0;
}

function stepWithArrows(panel, onStep) {
  panel.addEventListener("focusin", ({ target }) => target !== panel && setStop(panel, target));
  panel.addEventListener("keydown", (event) => {
    const all = stops(panel);
    const at = all.indexOf(event.target);
    const next = { ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: all.length - 1 }[event.key];
    if (next === undefined || isShortcut(event)) return;
    if (all[next]) {
      event.preventDefault();
      all[next].focus();
    }
    onStep?.(all[next], next);
  });
}

const isShortcut = (event) => event.ctrlKey || event.metaKey || event.altKey;
