// The panel that explains what is chosen.

const statementLine = ({ line, text }) => element("div", "statement", element("span", "faint", line), element("span", "", text));

function concernDetails(concern) {
  const fullest = [...concern.files].sort(([, a], [, b]) => b.length - a.length);
  return [
    element("h2", "", concern.name),
    element("div", "words", concern.words.map((word) => element("span", "", word))),
    element("p", "faint", `${concernRow(concern).lastChild.textContent}; subtlety ${concern.subtlety.toFixed(2)}`),
    fullest.map(([file, statements]) => element("div", "place", button("link", file, file.path), statements.map(statementLine))),
  ];
}

function pairDetails(pair) {
  const share = (file) =>
    element(
      "div",
      "place",
      button("link", file, file.path),
      Object.assign(element("meter", ""), { value: pair.together / file.commits }),
      element("small", "", `${percent(pair.together, file.commits)} of its ${counted(file.commits, "commit")} also changed the other`),
    );
  const commit = ([sha, day, subject]) => element("div", "commit", subject, element("small", "", `${sha} · ${day}`));
  return [
    element("h2", "", `Together in ${counted(pair.together, "commit")}`),
    pair.files.map(share),
    section("The newest of them", pair.commits.map((index) => commit(report.commits[index]))),
  ];
}

function fileDetails(file) {
  const partnerRow = (pair) =>
    row(pair, [partner(pair, file).path], `in ${pair.together} of this file's ${counted(file.commits, "commit")}`);
  const concern = ([held, statements]) => element("div", "place", button("link", held, held.name), statements.map(statementLine));
  return [
    element("h2", "", file.path),
    element("p", "faint", counted(file.commits, "commit"), file.lines ? `, ${counted(file.lines, "line")}` : ""),
    section("Changes with", [...file.pairs].sort((a, b) => b.together - a.together).map(partnerRow)),
    section("Concerns", [...file.concerns].map(concern)),
  ];
}

const INTRODUCTIONS = {
  concerns: [
    "Concerns",
    "A subtle concern is a small job, such as checking a limit or tracing a call, that is done in many places and has no file of its own.",
    "The map lights the statements of every concern. Choose one to see where it runs.",
  ],
  pairs: [
    "Co-change",
    "Files that commits keep changing together, whether or not one names the other.",
    "The graph shows the strongest pairs. Choose a pair for the commits behind it, or any file for its partners.",
  ],
};

function details(view, chosen) {
  if (chosen) return { concern: concernDetails, pair: pairDetails, file: fileDetails }[chosen.kind](chosen);
  const [title, ...paragraphs] = INTRODUCTIONS[view];
  return [element("h2", "", title), [...paragraphs, ...report.notes].map((text) => element("p", "place", text))];
}
