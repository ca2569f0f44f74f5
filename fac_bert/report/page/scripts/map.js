// Moving and zooming the map, which map.py has drawn. Dots and names keep their size.
/* global all, byId, number, openPosts, rove */
/* exported startMap */

/** @typedef {{x: number, y: number}} Point */

const MAP_ZOOMS = [-12, 13]; // Each doubles the scale.
const DRAG_PIXELS = 4; // Less is a click.

/** How others move the map that is on the page, and where the reader has left it. */
const chartMoves = {
  /** @type {(point: Point) => number[]} */
  positionOf: () => [],
  /** @type {(position: number[]) => Point} */
  pointOf: () => ({ x: 0, y: 0 }),
  /** @type {(position: ?number[], widestKm?: number) => Point} */
  show: () => ({ x: 0, y: 0 }),
  wasDragged: false,
  /** @type {?{position: number[], kmPerUnit: number}} */
  left: null,
  listening: new AbortController(),
};

/**
 * @param {number} kmPerUnit
 * @param {number} width
 */
function drawRuler(kmPerUnit, width) {
  const power = 10 ** Math.floor(Math.log10(kmPerUnit * width / 4));
  const km = [5, 2].map((step) => step * power).find((each) => each <= kmPerUnit * width / 4) ?? power;
  document.querySelector(".ruler path")?.setAttribute("d", `M8 13v5h${km / kmPerUnit}v-5`);
  document.querySelector(".ruler text")?.replaceChildren(km < 1 ? `${Math.round(km * 1000)} m` : `${number(km)} km`);
}

/** @param {any} dot */
function placeOf(dot) {
  const { e: x, f: y } = dot.parentNode.transform.baseVal[0].matrix;
  return { x, y };
}

/** Again for each new map, which opens where the reader had left the last. */
function startMap() {
  const chart = /** @type {any} */ (byId("chart"));
  chartMoves.listening.abort();
  if (!chart) return;
  const { signal } = chartMoves.listening = new AbortController();
  const { width, height } = chart.viewBox.baseVal;
  const [latitude, longitude, east, north] = JSON.parse(chart.dataset.projection);
  const home = { x: width / 2, y: height / 2, zoom: 0 };
  const dots = all("[data-dot]");
  let at = home;

  /** @param {number} degrees */
  const wrapped = (degrees) => degrees - 360 * Math.round(degrees / 360);
  chartMoves.positionOf = ({ x, y }) => [latitude + (y - home.y) / north, wrapped(longitude + (x - home.x) / east)];
  chartMoves.pointOf = (position) => ({ x: home.x + wrapped(position[1] - longitude) * east, y: home.y + (position[0] - latitude) * north });
  chartMoves.show = (position, widestKm = Infinity) => {
    const zoom = Math.max(at.zoom, position ? Math.ceil(Math.log2(chart.dataset.km * width / widestKm)) : -Infinity);
    move({ ...position && chartMoves.pointOf(position), zoom });
    return at;
  };

  /** @param {Partial<typeof home>} change */
  function move(change) {
    at = { ...at, ...change };
    at.zoom = Math.min(Math.max(at.zoom, MAP_ZOOMS[0]), MAP_ZOOMS[1]);
    const scale = 2 ** -at.zoom;
    chart.setAttribute("viewBox", [at.x - width * scale / 2, at.y - height * scale / 2, width * scale, height * scale]);
    chart.style.setProperty("--scale", scale);
    chart.classList.toggle("moved", at.zoom !== 0);
    for (const name of all("[data-zoom]")) name.classList.toggle("unseen", name.dataset.zoom > at.zoom);
    drawRuler(chart.dataset.km * scale, width);
    chartMoves.left = { position: chartMoves.positionOf(at), kmPerUnit: chart.dataset.km * scale };
  }

  // The first step in goes to the largest dot, since the middle of the map is often empty.
  const zoomBy = (/** @type {number} */ steps) => move({ ...(at === home && steps > 0 && placeOf(dots[0])), zoom: at.zoom + steps });
  byId("map-in").addEventListener("click", () => zoomBy(1));
  byId("map-out").addEventListener("click", () => zoomBy(-1));
  byId("map-home").addEventListener("click", () => {
    move(home);
    [at, chartMoves.left] = [home, null];
  });
  if (chartMoves.left) {
    move({ ...chartMoves.pointOf(chartMoves.left.position), zoom: Math.round(Math.log2(chart.dataset.km / chartMoves.left.kmPerUnit)) });
  }

  /** @type {?(Point & {clientX: number, clientY: number})} */
  let drag = null;
  chart.addEventListener("pointerdown", (/** @type {PointerEvent} */ { clientX, clientY }) => {
    [drag, chartMoves.wasDragged] = [{ clientX, clientY, ...at }, false];
  });
  addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!drag) return;
    const [right, down] = [clientX - drag.clientX, clientY - drag.clientY];
    chartMoves.wasDragged ||= Math.hypot(right, down) > DRAG_PIXELS;
    const unit = chart.viewBox.baseVal.width / chart.clientWidth;
    if (chartMoves.wasDragged) move({ x: drag.x - right * unit, y: drag.y - down * unit });
  }, { signal });
  for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => { drag = null; }, { signal });

  rove(dots, (/** @type {number} */ dot, /** @type {Event} */ event) => {
    if (event.type === "click" && chartMoves.wasDragged) return;
    openPosts({ queue: dots[dot].classList.contains("called") ? "calls" : "all", dot });
  });
  // The keyboard moves the map by going from dot to dot.
  for (const dot of dots) {
    dot.addEventListener("keyup", () => {
      const [box, { x, y }] = [chart.viewBox.baseVal, placeOf(dot)];
      if (x < box.x || x > box.x + box.width || y < box.y || y > box.y + box.height) move({ x, y });
    });
  }
}
