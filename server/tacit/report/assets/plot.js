// What the map and the graph share: colours, labels that fit, and the Plotly canvas.

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

// Plotly reads a subset of HTML in labels, and fills in %{...} in hover text.
const plotText = (text) => text.replace(/[&<>%]/g, (character) => `&#${character.charCodeAt(0)};`);

const LABEL = { size: 11, height: 14, family: "system-ui, sans-serif" };
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${LABEL.size}px ${LABEL.family}`;
const textWidth = (text) => ruler.measureText(text).width;

function shortened(text, pixels) {
  if (textWidth(text) <= pixels) return text;
  const letters = [...text].slice(0, Math.floor(pixels / 3));
  while (letters.length && textWidth(`${letters.join("")}…`) > pixels) letters.pop();
  return letters.length >= 5 ? `${letters.join("")}…` : "";
}

function points(items, place, trace) {
  const places = items.map(place);
  return { type: "scatter", x: places.map(([x]) => x), y: places.map(([, y]) => y), hoverinfo: "skip", ...trace };
}

function strokes(paths, trace) {
  return points(paths.flatMap((path) => [...path, [null, null]]), (point) => point, { mode: "lines", ...trace });
}

function labels(items, textposition, colourName, shadow = "none") {
  const textfont = { size: LABEL.size, family: LABEL.family, color: colour(colourName), shadow };
  const text = items.map((item) => plotText(item.text));
  return points(items, (item) => item.at, { mode: "text", text, textposition, textfont, cliponaxis: false });
}

function clickable(items, describe) {
  const hovertext = items.map((item) => describe(item).map(plotText).join("<br>"));
  return { hoverinfo: "text", hovertext, meta: { targets: () => items } };
}

let drawn = null;

// `figure.traces` is given pixels per canvas unit, since which labels fit depends on the zoom.
async function draw(figure) {
  const plot = byId("plot");
  byId("legend").textContent = `${figure.legend} Scroll to zoom, drag to move, click for details.`;
  const zoomed = drawn?.scene === figure.scene;
  const [width, height] = report.canvas;
  const ranges = zoomed ? [plot.layout.xaxis.range, plot.layout.yaxis.range] : [[0, width], [height, 0]];
  const scale = [plot.clientWidth, plot.clientHeight].map((pixels, axis) => pixels / Math.abs(ranges[axis][1] - ranges[axis][0]));
  const axis = (range, limit) => ({ visible: false, range: [...range], minallowed: 0, maxallowed: limit });
  const first = drawn === null;
  drawn = figure;
  const traces = figure.traces(scale);
  const layout = {
    xaxis: axis(ranges[0], width),
    yaxis: axis(ranges[1], height),
    width: plot.clientWidth,
    height: plot.clientHeight,
    margin: { l: 0, r: 0, t: 0, b: 0 },
    paper_bgcolor: colour("page"),
    plot_bgcolor: colour("page"),
    hoverlabel: { bgcolor: colour("panel"), bordercolor: colour("edge"), font: { color: colour("text") }, align: "left" },
    hovermode: "closest",
    barmode: "overlay",
    dragmode: "pan",
    showlegend: false,
  };
  await Plotly.react(plot, traces, layout, { scrollZoom: true, displayModeBar: false, showTips: false });
  if (!first) return;
  plot.on("plotly_click", ({ points: [point] }) => choose(point.data.meta.targets()[point.pointIndex]));
  plot.on("plotly_relayout", () => draw(drawn));
  addEventListener("resize", () => draw(drawn));
}
