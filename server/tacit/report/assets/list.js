// The list of a view's items, or of all that a search finds in any view.

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function searchable(item) {
  if (item.kind === "file") return item.path;
  if (item.kind === "pair") return item.key;
  return [item.name, item.key, item.doc, ...item.words, ...item.places.map(({ text }) => text)].join(" ");
}

// What is named by the words comes before what only holds them, and a file before its namesakes further down.
function search(items, words) {
  const holds = (text) => words.every((word) => text.includes(word));
  const rank = (item) => (item.name && holds(folded(item.name)) ? (item.path?.split("/").length ?? 0) : 1000);
  const found = items.filter((item) => holds((item.searchText ??= folded(searchable(item)))));
  return found
    .map((item) => [rank(item), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
}

function itemRow(item) {
  if (item.kind === "pair")
    return row(
      item,
      item.files.map((file) => file.path),
      `together in ${counted(item.together, "commit")}`,
    );
  if (item.kind !== "file") return row(item, [item.name], reach(item));
  const held = item.concerns.size ? `, ${counted(item.concerns.size, "concern")}` : "";
  return row(item, [item.path], counted(item.partners, oneOff(item) ? "one-off partner" : "partner") + held);
}

const spread = (places, noun) => `${counted(places.length, noun)} in ${counted(byFile(places).size, "file")}`;

function reach({ kind, places }) {
  if (kind === "feature") return spread(inRole(places, "outpost"), "outpost");
  return `followed by ${number(inRole(places, "follows").length)} of ${counted(places.length, "function")}`;
}

function listing(view, query, chosen) {
  const words = folded(query).split(/\s+/).filter(Boolean);
  const own = VIEWS[view].kind;
  const kinds = !words.length ? [own] : new Set([own === "pair" ? "file" : own, own, ...Object.keys(KINDS)]);
  const sections = [...kinds].flatMap((kind) => {
    const items = words.length ? search(KINDS[kind].items, words) : KINDS[kind].items;
    const most = Math.max(words.length ? 8 : 200, Math.min(items.indexOf(chosen) + 1, 1000));
    return section(`${KINDS[kind].title} (${number(items.length)})`, firstOf(items, most, itemRow));
  });
  if (sections.length) return sections.flat();
  const ignored = report.ignored
    ? ` The report leaves out ${counted(report.ignored, "file")} that tacit.toml ignores.`
    : "";
  return [element("p", "faint", words.length ? `Nothing matches.${ignored}` : sentence(VIEWS[view].silence))];
}
