// The map of the files, with the places of some concerns lit up.

const mapped = files.filter((file) => file.box);
const rectangle = ([x, y, width, height], className, item) =>
  shape("rect", { x, y, width, height, class: className }, { item });

function mapFigure(view, chosen) {
  const concern = chosen?.places ? chosen : null;
  const everywhere = KINDS[VIEWS[view].kind].items.flatMap(({ places }) =>
    places.filter(({ role }) => role !== "home"),
  );
  const lit = concern?.files ?? byFile(everywhere);
  const roles = view === "features" ? ["home", "outpost"] : ["follows", "exception"];

  function shapes(screen) {
    const inView = (box) => screen.visible(screen.box(box));
    const name = (text, box, className, lowest = LINE + 2) => {
      const [x, y, width, height] = inView(box) ?? [];
      return width > 30 && height > lowest ? screen.label(shortened(text, width - 6), [[x + 3, y + 1]], className) : [];
    };
    const folders = report.map.folders.filter(([, box]) => inView(box));
    const shown = mapped.filter((file) => inView(file.box));
    const held = (file) => concern && lit.has(file);
    const tint = (file) => (!held(file) ? "" : 4 * homeLines(lit.get(file)) > file.lines ? "home" : "held");
    const labels = [
      // A heading that has left the view would lie on the folder's files.
      folders.map(([text, box]) => (screen.box(box)[1] > -1 ? name(text, box, "folder") : [])),
      shown.map((file) => name(file.name, file.box, held(file) || file === chosen ? "" : "faint", 2 * LINE)),
    ];
    const stripes = shown
      .filter((file) => lit.has(file))
      .map((file) => {
        const [x, y, width, height] = screen.box(file.box);
        const top = width > 30 && height > 2 * LINE ? LINE + 2 : 0;
        const perLine = (height - top) / file.lines;
        const stripe = ({ line, end }) => {
          const thickness = Math.max((end - line + 1) * perLine, concern ? 2 : 1);
          const level = Math.min(top + (line - 1) * perLine, height - thickness);
          return `M${x + width * 0.08} ${y + level}h${width * 0.84}v${thickness}h${-width * 0.84}z`;
        };
        return roles.flatMap((role) => {
          const d = inRole(lit.get(file), role).map(stripe).join("");
          return d ? shape("path", { d, class: `stripes ${role}${concern ? "" : " all"}` }) : [];
        });
      });
    return [
      folders.map(([, box]) => rectangle(screen.box(box), "folder")),
      shown.map((file) => rectangle(screen.box(file.box), `file ${tint(file)}`, file)),
      stripes,
      chosen?.box ? rectangle(screen.box(chosen.box), "chosen") : [],
      labels,
    ];
  }

  const wanted = (concern ? [...lit.keys()] : [chosen]).filter((file) => file?.box);
  const whole = ({ box: [x, y, width, height] }) => [
    [x + 0.1, y + 0.1],
    [x + width - 0.1, y + height - 0.1],
  ];
  const touched = ({ box: [x, y, width, height] }) => [[clamp(camera.x, x, x + width), clamp(camera.y, y, y + height)]];
  return {
    scene: "map",
    shapes,
    sight: wanted.flatMap(concern ? whole : touched),
    legend: `A box is a source file, sized by its lines. Stripes are places in it: ${
      view === "features" ? "orange for an outpost, blue for a home" : "orange if it follows, purple for an exception"
    }.`,
  };
}
