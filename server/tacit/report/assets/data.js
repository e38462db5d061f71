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
  concern.places = concern.places.map(([index, line, end, text]) => ({ file: files[index], line, end, text }));
  concern.files = byFile(concern.places);
  for (const [file, places] of concern.files) file.concerns.set(concern, places);
}

const KINDS = {
  concern: { title: "Concerns", items: concerns, view: "concerns" },
  file: { title: "Files", items: files },
  pair: { title: "Pairs", items: pairs.filter((pair) => pair.together > 1), all: pairs, view: "co-change" },
};

const VIEWS = {
  concerns: {
    title: "Concerns",
    kind: "concern",
    notes: report.map.notes,
    silence: `No concern to show: ${report.map.silence}.`,
    about:
      "A concern is a small job, such as checking a limit, that is done in many places. Choose one to see where it runs.",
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
