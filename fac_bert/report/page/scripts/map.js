// @ts-nocheck
// Moving and zooming the map, which map.py has drawn. Dots and names keep their size.

const MAP_ZOOMS = [-12, 13]; // Each doubles the scale.
const DRAG_PIXELS = 4; // Less is a click.

function startMap() {
  const chart = byId("chart");
  if (!chart) return;
  const { width, height } = chart.viewBox.baseVal;
  const home = { x: width / 2, y: height / 2, zoom: 0 };
  const dots = all("[data-dot]");
  let at = home;

  function move(change) {
    at = { ...at, ...change };
    at.zoom = Math.min(Math.max(at.zoom, MAP_ZOOMS[0]), MAP_ZOOMS[1]);
    const scale = 2 ** -at.zoom;
    chart.setAttribute("viewBox", [at.x - width * scale / 2, at.y - height * scale / 2, width * scale, height * scale]);
    chart.style.setProperty("--scale", scale);
    chart.classList.toggle("moved", at.zoom !== 0);
    for (const name of all("[data-zoom]")) name.classList.toggle("unseen", name.dataset.zoom > at.zoom);
    const kmPerUnit = chart.dataset.km * scale;
    const power = 10 ** Math.floor(Math.log10(kmPerUnit * width / 4));
    const km = [5, 2, 1].map((step) => step * power).find((each) => each <= kmPerUnit * width / 4);
    document.querySelector(".ruler path").setAttribute("d", `M8 13v5h${km / kmPerUnit}v-5`);
    document.querySelector(".ruler text").textContent = km < 1 ? `${Math.round(km * 1000)} m` : `${number(km)} km`;
  }

  const placeOf = (dot) => {
    const { e: x, f: y } = dot.parentNode.transform.baseVal[0].matrix;
    return { x, y };
  };

  // The first step in goes to the largest dot, since the middle of the map is often empty.
  const zoomBy = (steps) => move({ ...(at === home && steps > 0 && placeOf(dots[0])), zoom: at.zoom + steps });
  byId("map-in").addEventListener("click", () => zoomBy(1));
  byId("map-out").addEventListener("click", () => zoomBy(-1));
  byId("map-home").addEventListener("click", () => { move(home); at = home; });

  let drag = null;
  let wasDragged = false;
  chart.addEventListener("pointerdown", ({ clientX, clientY }) => {
    [drag, wasDragged] = [{ clientX, clientY, ...at }, false];
  });
  addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!drag) return;
    const [right, down] = [clientX - drag.clientX, clientY - drag.clientY];
    wasDragged ||= Math.hypot(right, down) > DRAG_PIXELS;
    const unit = chart.viewBox.baseVal.width / chart.clientWidth;
    if (wasDragged) move({ x: drag.x - right * unit, y: drag.y - down * unit });
  });
  for (const name of ["pointerup", "pointercancel"]) addEventListener(name, () => { drag = null; });

  rove(dots, (dot, event) => {
    if (event.type === "click" && wasDragged) return;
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
