// The panel that explains what is chosen.

const heading = (text) => element("h2", "", wrapping(text));
const paragraph = (text, className = "faint") => element("p", className, sentence(text));

const homeLines = (places) => inRole(places, "home").reduce((sum, { line, end }) => sum + end - line + 1, 0);

function placesUnder(item, title, places) {
  const statement = ({ role, focus, text }) =>
    element("div", `statement ${role}`, element("span", "faint", focus), element("span", "", wrapping(text)));
  const lines = homeLines(places);
  const home = lines ? element("small", "", `home, for ${counted(lines, "line")}`) : [];
  const statements = places.filter(({ role }) => role !== "home").sort((a, b) => a.line - b.line);
  return element("div", "place", link("", item, wrapping(title)), home, firstOf(statements, 6, statement));
}

function concernDetails(concern) {
  const part = (role, title, most) => {
    const places = inRole(concern.places, role);
    const size = (some) => homeLines(some) || some.length;
    const fullest = [...byFile(places)].sort(([, a], [, b]) => size(b) - size(a));
    return section(
      title(places),
      firstOf(fullest, most, ([file, some]) => placesUnder(file, file.path, some)),
    );
  };
  const summary = `${concern.summary[0].toUpperCase()}${concern.summary.slice(1)}.`;
  const words = concern.words.map((word) => element("span", "", word));
  return [
    heading(concern.name),
    element("p", "", concern.kind === "feature" ? wrapping(summary) : sentence(summary)),
    concern.doc ? element("p", "faint", concern.doc) : [],
    concern.kind === "feature" ? element("div", "words", words) : [],
    part("home", () => "Home", 3),
    part("outpost", (places) => spread(places, "outpost"), 50),
    part("exception", (places) => spread(places, "exception"), 10),
    part("follows", (places) => `Followed by ${spread(places, "function")}`, 50),
  ];
}

// Said beside each count of a file's commits, since git would give a higher one.
function leftOut({ large, mechanical }) {
  const parts = [
    large && `${number(large)} that changed more than ${report.graph.largestCommit} files`,
    mechanical && `${number(mechanical)} from bots, reverts or reformatting`,
  ].filter(Boolean);
  return parts.length ? ` Not counted: ${parts.join(", and ")}.` : "";
}

const commitCount = (file) => counted(file.commits, file.large || file.mechanical ? "counted commit" : "commit");

function pairDetails(pair) {
  const share = (file) => {
    const value = pair.together / file.commits;
    const note = `${value < 0.01 ? "Under 1" : Math.floor((100 * pair.together) / file.commits)}% of its ${commitCount(file)} also changed the other.${leftOut(file)}`;
    return element(
      "div",
      "place",
      link("", file, wrapping(file.path)),
      Object.assign(element("meter"), { value }),
      element("small", "", note),
    );
  };
  const commit = ([sha, day, subject]) =>
    element("div", "commit", wrapping(subject), element("small", "", `${sha} · ${day}`));
  return [
    heading(`Together in ${counted(pair.together, "commit")}`),
    pair.files.map(share),
    section(
      pair.commits.length < pair.together ? "The newest of them" : "Commits",
      pair.commits.map((index) => commit(report.graph.commits[index])),
    ),
  ];
}

function fileDetails(file, view) {
  const partnerRow = (pair) =>
    row(pair, [partner(pair, file).path], `in ${number(pair.together)} of this file's ${commitCount(file)}`);
  const part = file.best.length < file.partners ? ` (the first ${file.best.length} of ${number(file.partners)})` : "";
  const alone =
    report.graph.notes.join(" ") || "No counted commit changed it together with another file here, muted ones aside.";
  const partners = section(
    `${oneOff(file) ? "Changed once with" : "Changes with"}${part}`,
    file.best.length ? file.best.map(partnerRow) : [paragraph(alone)],
  );
  const held = (view === "conventions" ? ["convention", "feature"] : ["feature", "convention"]).map((kind) => {
    const own = [...file.concerns].filter(([concern]) => concern.kind === kind);
    return section(
      KINDS[kind].title,
      firstOf(own, 20, ([concern, places]) => placesUnder(concern, concern.name, places)),
    );
  });
  return [
    heading(file.path),
    paragraph(`${file.lines ? `${counted(file.lines, "line")}, ` : ""}${commitCount(file)}.${leftOut(file)}`),
    view === "co-change" ? [partners, held] : [held, partners],
  ];
}

function details({ view, kind, key }, chosen) {
  if (chosen) return ({ pair: pairDetails, file: fileDetails }[kind] ?? concernDetails)(chosen, view);
  if (kind)
    return [
      heading("Not in this report"),
      element("p", "", `The address names a ${kind} that is not here: `, wrapping(key)),
    ];
  const { title, about, notes } = VIEWS[view];
  const keys = "Keys: `/` to search, `↑` `↓` to step, `Enter` for details, `Esc` to go back.";
  return [heading(title), [about, ...notes].map((text) => paragraph(text, "place")), paragraph(keys, "place faint")];
}
