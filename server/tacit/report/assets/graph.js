// The co-change graph: the strongest pairs, or the partners of one file.

function neighbourhood(centre) {
  const [width, height] = report.canvas;
  const places = new Map([[centre, [width / 2, height / 2]]]);
  centre.pairs.forEach((pair, index) => {
    const angle = (2 * Math.PI * index) / centre.pairs.length;
    places.set(partner(pair, centre), [width * (0.5 + 0.35 * Math.sin(angle)), height * (0.5 - 0.38 * Math.cos(angle))]);
  });
  return { scene: centre, places, pairs: report.pairs.filter((pair) => pair.files.every((file) => places.has(file))) };
}

function overview() {
  const places = new Map(report.files.filter((file) => file.at).map((file) => [file, file.at]));
  return { scene: "graph", places, pairs: report.pairs.filter((pair) => pair.drawn) };
}

// Earlier files win. Each label goes above or below its dot, away from its lines if it can, where it covers no other label or dot.
function placeLabels(files, pairs, places, radius, name, [across, down]) {
  const pixels = (file) => [places.get(file)[0] * across, places.get(file)[1] * down];
  const taken = files.map((file) => [...pixels(file), radius(file), radius(file)]);
  const apart = (a, b) => Math.abs(a[0] - b[0]) >= a[2] + b[2] || Math.abs(a[1] - b[1]) >= a[3] + b[3];
  return files.flatMap((file) => {
    const [x, y] = pixels(file);
    const half = [textWidth(name(file)) / 2 + 2, LABEL.height / 2];
    const inside = Math.min(Math.max(x, half[0]), report.canvas[0] * across - half[0]);
    const pull = file.pairs.reduce((sum, pair) => sum + (pairs.includes(pair) ? pixels(partner(pair, file))[1] - y : 0), 0);
    const spots = (pull < 0 ? [1, -1] : [-1, 1]).map((side) => [inside, y + side * (radius(file) + half[1] + 1), ...half]);
    const spot = spots.find((wanted) => taken.every((other) => apart(wanted, other)));
    if (!spot) return [];
    taken.push(spot);
    return [{ text: name(file), at: [spot[0] / across, spot[1] / down] }];
  });
}

function graphFigure(chosen) {
  const centre = chosen?.kind === "file" ? chosen : chosen?.drawn === false ? chosen.files[0] : null;
  const { scene, places, pairs } = centre ? neighbourhood(centre) : overview();
  const litPairs = chosen?.kind === "pair" ? [chosen] : (centre?.pairs ?? []);
  const litFiles = chosen?.kind === "pair" ? chosen.files : [centre];
  const isLit = (file) => litFiles.includes(file);
  const files = [...places.keys()].sort((a, b) => isLit(b) - isLit(a) || b.commits - a.commits);
  const radius = (file) => 3.5 + 6 * Math.sqrt(file.commits / Math.max(1, ...files.map(({ commits }) => commits)));
  const ends = (pair) => pair.files.map((file) => places.get(file));
  const middle = (pair) => [0, 1].map((axis) => (ends(pair)[0][axis] + ends(pair)[1][axis]) / 2);
  const thickness = (pair) => Math.ceil(4 * pair.strength);
  const edges = (some, colourName) =>
    [1, 2, 3, 4].map((width) =>
      strokes(some.filter((pair) => thickness(pair) === width).map(ends), { line: { color: colour(colourName), width } }),
    );

  const namesakes = (file) => files.some((other) => other !== file && baseName(other) === baseName(file));
  const name = (file) => (centre ? file.path : file.path.split("/").slice(namesakes(file) ? -2 : -1).join("/"));
  const halo = Array(4).fill(`0 0 3px ${colour("page")}`).join();
  const traces = (scale) => [
    ...edges(pairs, "edge"),
    ...edges(litPairs, "lit"),
    points(pairs, middle, {
      mode: "markers",
      marker: { size: 8, opacity: 0 },
      ...clickable(pairs, (pair) => [...pair.files.map((file) => file.path), `together in ${counted(pair.together, "commit")}`]),
    }),
    points(files, (file) => places.get(file), {
      mode: "markers",
      marker: {
        size: files.map((file) => 2 * radius(file)),
        color: files.map((file) => colour(isLit(file) ? "lit" : "link")),
        line: { color: colour("page"), width: 1 },
        opacity: 1,
      },
      ...clickable(files, (file) => [file.path, counted(file.commits, "commit")]),
    }),
    labels(placeLabels(files, pairs, places, radius, name, scale), "middle center", "text", halo),
  ];
  return { scene, traces, legend: "A dot is a file, sized by its commits. The thicker a line, the more of their commits two files share." };
}
