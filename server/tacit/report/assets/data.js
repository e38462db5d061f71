"use strict";
// The report's data as linked items. Each has a kind and a key, which name it in the page's address.

const report = JSON.parse(document.getElementById("contents").textContent);

const files = report.graph.files.map(([commits, large, mechanical, best, partners], index) => {
  const path = report.paths[index];
  const name = path.slice(path.lastIndexOf("/") + 1);
  return { kind: "file", key: path, path, name, commits, large, mechanical, best, partners, concerns: new Map() };
});
for (const [index, lines, box] of report.map.files) Object.assign(files[index], { lines, box });

const pairs = report.graph.pairs.map(([ends, together, strength, commits]) => {
  const both = ends.map((index) => files[index]);
  return { kind: "pair", key: both.map((file) => file.path).join("//"), files: both, together, strength, commits };
});
for (const file of files) file.best = file.best.map((index) => pairs[index]);

const concerns = report.map.concerns;
for (const concern of concerns) {
  concern.places = concern.places.map(([index, role, line, end, focus, text]) => ({
    file: files[index],
    role,
    line,
    end,
    focus,
    text,
  }));
  concern.files = byFile(concern.places);
  for (const [file, places] of concern.files) file.concerns.set(concern, places);
}

const KINDS = {
  feature: { title: "Features", items: concerns.filter(({ kind }) => kind === "feature"), view: "features" },
  convention: {
    title: "Conventions",
    items: concerns.filter(({ kind }) => kind === "convention"),
    view: "conventions",
  },
  file: { title: "Files", items: files },
  pair: { title: "Pairs", items: pairs.filter((pair) => pair.together > 1), all: pairs, view: "co-change" },
};

const VIEWS = {
  features: {
    title: "Features",
    kind: "feature",
    notes: report.map.notes,
    silence: `No feature to show: ${report.map.silence.feature}.`,
    about:
      "A feature has a home, and outposts: a few statements that serve it in the middle of other code. " +
      "The map lights every outpost. Choose a feature to see where it lives and where it reaches.",
  },
  conventions: {
    title: "Conventions",
    kind: "convention",
    notes: report.map.notes,
    silence: `No convention to show: ${report.map.silence.convention}.`,
    about:
      "A convention is an unwritten rule: functions that do this also do that. " +
      "Choose one to see the functions that follow it, and the exceptions.",
  },
  "co-change": {
    title: "Co-change",
    kind: "pair",
    notes: report.graph.notes,
    silence: report.graph.silence,
    about:
      "Files that commits keep changing together, whether or not one names the other. The graph shows the strongest pairs, " +
      "and namesakes such as `a.c` and `a.h` only if there is room. Choose a pair for the commits behind it, or search for any file to see its partners.",
  },
};

function byFile(places) {
  const groups = new Map();
  for (const place of places) {
    if (!groups.has(place.file)) groups.set(place.file, []);
    groups.get(place.file).push(place);
  }
  return groups;
}

const oneOff = (file) => file.best[0]?.together === 1;
const partner = (pair, file) => pair.files.find((other) => other !== file);
const inRole = (places, role) => places.filter((place) => place.role === role);
