// The picture: zooming, moving, pointing, and labels that never cover each other.
// A figure has a `scene`, a `legend`, the canvas points that must be in `sight`, and `shapes(screen)` in pixels.

const plot = byId("plot");
const [WIDTH, HEIGHT] = report.canvas;
const LINE = 14;
const DEEPEST_ZOOM = 40;
const WHOLE = { x: 0, y: 0, zoom: 1 };
let camera = WHOLE;
let figure = null;

const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${getComputedStyle(plot).fontSize} ${getComputedStyle(plot).fontFamily}`;
const textWidth = (text) => ruler.measureText(text).width;

function shortened(text, pixels) {
  if (textWidth(text) <= pixels) return text;
  const letters = [...text].slice(0, Math.max(0, Math.floor(pixels / 3)));
  while (letters.length && textWidth(`${letters.join("")}…`) > pixels) letters.pop();
  return letters.length >= 4 ? `${letters.join("")}…` : "";
}

function shape(tag, attributes, properties) {
  const made = document.createElementNS(plot.namespaceURI, tag);
  for (const name in attributes) made.setAttribute(name, attributes[name]);
  return Object.assign(made, properties);
}

class Screen {
  constructor() {
    ({ width: this.width, height: this.height } = plot.getBoundingClientRect());
    this.scale = [(camera.zoom * this.width) / WIDTH, (camera.zoom * this.height) / HEIGHT];
    this.taken = [];
  }

  point([x, y]) {
    return [(x - camera.x) * this.scale[0], (y - camera.y) * this.scale[1]];
  }

  box([x, y, width, height]) {
    return [...this.point([x, y]), width * this.scale[0], height * this.scale[1]];
  }

  // The part of a box of pixels that is in view, if any.
  visible([x, y, width, height]) {
    const [left, top] = [Math.max(x, 0), Math.max(y, 0)];
    const part = [left, top, Math.min(x + width, this.width) - left, Math.min(y + height, this.height) - top];
    return part[2] > 0 && part[3] > 0 ? part : null;
  }

  // At the first of these top left corners where it is in view and covers nothing taken. Earlier labels win.
  label(text, corners, className, properties, obstacles = []) {
    const [width, taken] = [textWidth(text), [...this.taken, ...obstacles]];
    const covers = (x, y, [left, top, across, down]) =>
      x < left + across && left < x + width && y < top + down && top < y + LINE;
    const inside = (x, y) => x >= 0 && y >= 0 && x + width <= this.width && y + LINE <= this.height;
    const [x, y] = (text && corners.find(([x, y]) => inside(x, y) && !taken.some((box) => covers(x, y, box)))) || [];
    if (x === undefined) return [];
    this.taken.push([x - 3, y, width + 6, LINE]);
    return [shape("text", { x, y: y + LINE - 3, class: className }, { textContent: text, ...properties })];
  }
}

function redraw() {
  const shapes = document.createDocumentFragment();
  for (const made of figure.shapes(new Screen()).flat(Infinity)) shapes.append(made);
  plot.replaceChildren(shapes);
  plot.classList.toggle("zoomed", camera.zoom > 1);
  for (const id of ["zoom-out", "zoom-reset"]) byId(id).ariaDisabled = camera.zoom === 1;
}

function draw(next) {
  const inView = ([x, y]) =>
    x >= camera.x && y >= camera.y && x <= camera.x + WIDTH / camera.zoom && y <= camera.y + HEIGHT / camera.zoom;
  if (next.scene !== figure?.scene || !next.sight.every(inView)) camera = WHOLE;
  figure = next;
  byId("legend").textContent = figure.legend;
  byId("tip").hidden = true;
  redraw();
}

let frame = 0;

// Zooms about a point, given as shares of the view, and then moves by pixels.
function move(factor, [across, down] = [0.5, 0.5], [right, lower] = [0, 0]) {
  const zoom = clamp(camera.zoom * factor, 1, DEEPEST_ZOOM);
  const { scale } = new Screen();
  const start = (from, size, share, shift) =>
    clamp(from + share * size * (1 / camera.zoom - 1 / zoom) + shift, 0, size - size / zoom);
  camera = {
    x: start(camera.x, WIDTH, across, right / scale[0]),
    y: start(camera.y, HEIGHT, down, lower / scale[1]),
    zoom,
  };
  byId("tip").hidden = true;
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(redraw);
}

function showTip({ target, clientX, clientY }) {
  const tip = byId("tip");
  tip.hidden = !target.item;
  if (tip.hidden) return;
  tip.replaceChildren(...itemRow(target.item).children);
  tip.style.left = `${clamp(clientX + 12, 0, innerWidth - tip.offsetWidth - 4)}px`;
  tip.style.top = `${clientY + tip.offsetHeight + 20 < innerHeight ? clientY + 16 : clientY - tip.offsetHeight - 8}px`;
}

// Shapes are replaced while dragging, so a click is told from a drag here, and not by the browser.
let press = null;
plot.onpointerdown = (event) => {
  if (event.button) return;
  press = { item: event.target.item, x: event.clientX, y: event.clientY };
  plot.setPointerCapture(event.pointerId);
};
plot.onpointermove = (event) => {
  if (!press) return showTip(event);
  const shift = [press.x - event.clientX, press.y - event.clientY];
  if (press.item && Math.hypot(...shift) < 5) return;
  press = { x: event.clientX, y: event.clientY };
  move(1, undefined, shift);
};
plot.onpointerup = () => press?.item && go(choosing(press.item));
plot.onlostpointercapture = () => (press = null);
plot.onpointerleave = () => (byId("tip").hidden = true);
plot.onwheel = (event) => {
  event.preventDefault();
  const { x, y, width, height } = plot.getBoundingClientRect();
  move(Math.exp(-event.deltaY * (event.deltaMode ? 0.06 : 0.002)), [
    (event.clientX - x) / width,
    (event.clientY - y) / height,
  ]);
};
plot.onkeydown = (event) => {
  const shift = { ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -60], ArrowDown: [0, 60] }[event.key];
  const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5, 0: 0 }[event.key];
  if (isShortcut(event) || (!shift && factor === undefined)) return;
  event.preventDefault();
  move(factor ?? 1, undefined, shift);
};
byId("zoom-in").onclick = () => move(1.5);
byId("zoom-out").onclick = () => move(1 / 1.5);
byId("zoom-reset").onclick = () => move(0);
new ResizeObserver(() => figure && redraw()).observe(plot.parentElement);
