"use strict";
// The report's data, and small builders. A repository's text enters the page only as text nodes.

const report = JSON.parse(document.getElementById("contents").textContent);
for (const file of report.files) Object.assign(file, { kind: "file", concerns: new Map(), pairs: [] });
for (const pair of report.pairs) {
  Object.assign(pair, { kind: "pair", files: pair.files.map((index) => report.files[index]) });
  for (const file of pair.files) file.pairs.push(pair);
}
for (const concern of report.concerns) {
  Object.assign(concern, { kind: "concern", files: new Map() });
  for (const [index, line, text] of concern.statements) {
    const file = report.files[index];
    if (!concern.files.has(file)) concern.files.set(file, []);
    concern.files.get(file).push({ line, text });
    file.concerns.set(concern, concern.files.get(file));
  }
}

const byId = (id) => document.getElementById(id);
const baseName = (file) => file.path.slice(file.path.lastIndexOf("/") + 1);
const partner = (pair, file) => pair.files.find((other) => other !== file);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const percent = (part, whole) => `${Math.round((100 * part) / whole)}%`;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  for (const child of children.flat(Infinity)) made.append(child);
  return made;
}

function button(className, target, ...children) {
  const made = element("button", className, ...children);
  made.onclick = () => choose(target);
  return made;
}

function row(target, titles, note) {
  const made = button("row", target, titles.map((title) => element("span", "", title)), element("small", "", note));
  made.target = target;
  return made;
}

function concernRow(concern) {
  const spread = `${counted(concern.statements.length, "statement")} in ${counted(concern.files.size, "file")}`;
  return row(concern, [concern.name], spread);
}

function pairRow(pair) {
  return row(pair, pair.files.map((file) => file.path), `together in ${counted(pair.together, "commit")}`);
}

function fileRow(file) {
  return row(file, [file.path], `${counted(file.concerns.size, "concern")}, ${counted(file.pairs.length, "partner")}`);
}

function section(title, children) {
  return children.length ? [element("h3", "", title), children] : [];
}
