// The co-change graph: the strongest pairs, or the partners of one file.

const overview = {
  scene: "graph",
  points: new Map(report.graph.points.map(([index, point]) => [files[index], point])),
  edges: report.graph.drawn.map((index) => pairs[index]),
};

function neighbourhood(centre) {
  const points = new Map([[centre, [WIDTH / 2, HEIGHT / 2]]]);
  centre.best.forEach((pair, index) => {
    const angle = (2 * Math.PI * (index + 0.25)) / centre.best.length;
    points.set(partner(pair, centre), [WIDTH * (0.5 + 0.33 * Math.sin(angle)), HEIGHT * (0.5 - 0.4 * Math.cos(angle))]);
  });
  const among = [...points.keys()]
    .flatMap((file) => file.best)
    .filter((pair) => pair.files.every((file) => points.has(file)));
  return { scene: centre, points, edges: [...new Set(among)] };
}

function centreOf(chosen) {
  if (chosen?.kind !== "pair") return chosen;
  const owners = chosen.files.filter((file) => file.best.includes(chosen));
  // Stay with the file whose partners are on show.
  return owners.find((file) => file === figure?.scene) ?? (overview.edges.includes(chosen) ? null : owners[0]);
}

function graphFigure(chosen) {
  const centre = centreOf(chosen);
  const { scene, points, edges } = centre ? neighbourhood(centre) : overview;
  const litEdges = chosen?.kind === "pair" ? [chosen] : (centre?.best ?? []);
  const litFiles = chosen?.files ?? (centre ? [centre] : []);
  const isLit = (file) => litFiles.includes(file);
  const nodes = [...points.keys()].sort((a, b) => isLit(b) - isLit(a) || b.commits - a.commits);
  const busiest = Math.max(1, ...nodes.map((file) => file.commits));
  const radius = (file) => 4 + 6 * Math.sqrt(file.commits / busiest);

  // As much of the path's end as tells it from the others.
  function name(file) {
    const end = (other, parts) => other.path.split("/").slice(-parts).join("/");
    let parts = centre ? 2 : 1;
    while (
      end(file, parts) !== file.path &&
      nodes.some((other) => other !== file && end(other, parts) === end(file, parts))
    )
      parts++;
    return end(file, parts);
  }

  function shapes(screen) {
    const at = (file) => screen.point(points.get(file));
    const line = (pair) => {
      const d = `M${pair.files.map(at).join("L")}`;
      const drawn = {
        d,
        class: litEdges.includes(pair) ? "edge lit" : "edge",
        "stroke-width": 1 + 3.5 * pair.strength,
      };
      return [shape("path", { d, class: "reach" }, { item: pair }), shape("path", drawn)];
    };
    const dots = [];
    const dot = (file) => {
      const [[cx, cy], r] = [at(file), radius(file)];
      dots.push([cx - r, cy - r, 2 * r, 2 * r]);
      return shape("circle", { cx, cy, r, class: isLit(file) ? "lit" : "" }, { item: file });
    };
    // Above or below its dot, away from its lines if it can, or else beside it.
    const label = (file) => {
      const [[x, y], gap, text] = [at(file), radius(file) + 1, shortened(name(file), screen.width)];
      if (!screen.visible([x, y, 1, 1])) return [];
      const width = textWidth(text);
      const pull = edges.reduce(
        (sum, pair) => sum + (pair.files.includes(file) ? at(partner(pair, file))[1] - y : 0),
        0,
      );
      const levels = pull < 0 ? [y + gap, y - gap - LINE] : [y - gap - LINE, y + gap];
      const stacked = (share) => levels.map((level) => [clamp(x - share * width, 0, screen.width - width - 1), level]);
      const beside = [
        [x + gap + 2, y - LINE / 2],
        [x - gap - 2 - width, y - LINE / 2],
      ];
      const corners = [...stacked(0.5), ...beside, ...stacked(0.1), ...stacked(0.9)];
      const place = (obstacles) =>
        screen.label(text, corners, isLit(file) ? "node lit" : "node", { item: file }, obstacles);
      const clear = place(dots);
      return clear.length || !isLit(file) ? clear : place([]);
    };
    const ordered = [...edges].sort((a, b) => litEdges.includes(a) - litEdges.includes(b));
    return [ordered.map(line), nodes.map(dot), nodes.map(label)];
  }

  return {
    scene,
    shapes,
    sight: litFiles.map((file) => points.get(file)),
    legend: "A dot is a file, sized by its commits. The thicker a line, the more of their commits two files share.",
  };
}
