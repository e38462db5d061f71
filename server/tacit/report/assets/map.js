// The map of the files, with the statements of some concerns lit up.

function boxes(items, trace) {
  const side = (read) => items.map(({ box }) => read(...box));
  return {
    type: "bar",
    x: side((x, y, width) => x + width / 2),
    width: side((x, y, width) => width),
    base: side((x, y) => y),
    y: side((x, y, width, height) => height),
    hoverinfo: "skip",
    ...trace,
  };
}

function statementStroke(file, { line }, heading) {
  const [x, y, width, height] = file.box;
  const level = y + heading + ((height - heading) * (Math.min(line, file.lines) - 0.5)) / file.lines;
  return [[x + width * 0.08, level], [x + width * 0.92, level]];
}

function mapFigure(concerns, chosenFile) {
  const files = report.files.filter((file) => file.box);
  const lit = new Map();
  for (const concern of concerns) {
    for (const [file, statements] of concern.files) lit.set(file, [...(lit.get(file) ?? []), ...statements]);
  }
  const tinted = (file) => concerns.length === 1 && lit.has(file);
  const describe = (file) => [file.path, `${counted(file.lines, "line")}, ${counted(lit.get(file)?.length ?? 0, "statement")} lit`];
  const [held, plain] = [colour("held"), colour("file")];

  function traces([across, down]) {
    const named = (name, [x, y, width, height]) => {
      const text = height * down > 2 * LABEL.height && width * across > 30 && shortened(name, width * across - 6);
      return text ? [{ text, at: [x + 3 / across, y + 9 / down] }] : [];
    };
    const fileNames = (wanted) => files.filter((file) => tinted(file) === wanted).flatMap((file) => named(baseName(file), file.box));
    const marks = files.flatMap((file) => {
      const heading = named(baseName(file), file.box).length ? (LABEL.height + 3) / down : 0;
      return (lit.get(file) ?? []).map((statement) => statementStroke(file, statement, heading));
    });
    return [
      boxes(report.folders, { marker: { color: colour("panel"), line: { color: colour("rule"), width: 1 } } }),
      boxes(files, {
        marker: { color: files.map((file) => (tinted(file) ? held : plain)), line: { color: colour("page"), width: 1 } },
        ...clickable(files, describe),
      }),
      boxes(chosenFile?.box ? [chosenFile] : [], { marker: { color: "rgba(0,0,0,0)", line: { color: colour("link"), width: 3 } } }),
      strokes(marks, { line: { color: colour("lit"), width: concerns.length === 1 ? 2 : 1 }, opacity: concerns.length === 1 ? 1 : 0.55 }),
      labels(report.folders.flatMap(({ name, box }) => named(name, box)), "middle right", "text"),
      labels(fileNames(false), "middle right", "faint"),
      labels(fileNames(true), "middle right", "text"),
    ];
  }
  return { scene: "map", traces, legend: "A box is a file, sized by its lines. A stripe is a statement, at its place in the file." };
}
