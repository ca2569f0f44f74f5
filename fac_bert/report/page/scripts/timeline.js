// @ts-nocheck
// The timeline, drawn again for each zoom. A bar chooses its time in the list.

const DAY = 24 * 60;
const SVG = "http://www.w3.org/2000/svg";
let timed = null; // The minute of each post that the other filters leave, and whether it is drawn red.
let timedUnder = null;
let drawn = null;

function svgElement(tag, attributes, ...children) {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// The start, end and step of the bars that cover these minutes.
function barsFor(from, until) {
  const steps = Object.keys(data.steps).map(Number);
  const fits = (step) => Math.ceil(until / step) - Math.floor(from / step) <= data.maxBars;
  const step = steps.find(fits) ?? steps.at(-1);
  return [Math.floor(from / step) * step, Math.ceil(until / step) * step, step];
}

function spanOf(minutes) {
  return [minutes.reduce((a, b) => Math.min(a, b)), minutes.reduce((a, b) => Math.max(a, b)) + 1];
}

function drawTimeline([start, end, step]) {
  const counts = new Array((end - start) / step).fill(0);
  const red = [...counts];
  const [earlier, later] = [[], []];
  for (const [minute, isRed] of timed) {
    const bar = Math.floor((minute - start) / step);
    if (bar < 0) earlier.push(minute);
    else if (bar >= counts.length) later.push(minute);
    else [counts[bar], red[bar]] = [counts[bar] + 1, red[bar] + isRed];
  }
  const peak = Math.max(...counts);
  const named = (bar) => (step < DAY ? clock : days).format((start + bar * step) * MINUTE_MS);
  const path = (heights) => heights.map((count, bar) => (
    count ? `M${bar}.08 100h.84v-${Math.max(100 * count / peak, 1.5)}h-.84z` : ""
  )).join("");
  const bars = counts.map((count, x) => svgElement("rect", { x, width: 1, height: 100 },
    svgElement("title", {}, `${named(x)}: ${counted(count, "post")}`)));
  rove(bars, (bar, { shiftKey }) => {
    const [from, until] = [start + bar * step, start + (bar + 1) * step];
    if (shiftKey) chooseTime(Math.min(from, view.from ?? from), Math.max(until, view.until ?? until));
    else if (view.from === from && view.until === until) chooseTime(null, null);
    else chooseTime(from, until);
  });
  const chart = document.querySelector("#timeline > svg");
  chart.setAttribute("viewBox", `0 0 ${counts.length} 100`);
  chart.replaceChildren(svgElement("path", { d: path(counts) }), svgElement("path", { d: path(red), class: "urgent" }), ...bars);
  document.querySelector("#timeline h2").textContent = `Posts per ${data.steps[step]}`;
  document.querySelector("#timeline .scale").textContent = peak ? `${number(peak)} at ${named(counts.indexOf(peak))}` : "No posts";
  all("#timeline > svg + .axis span").forEach((span, at) => { span.textContent = named(at * counts.length); });
  byId("earlier").textContent = `‹ ${counted(earlier.length, "earlier post")}`;
  byId("later").textContent = `${counted(later.length, "later post")} ›`;
  [byId("earlier").hidden, byId("later").hidden] = [!earlier.length, !later.length];
  drawn = { start, end, step, bars, earlier, later, peak: start + counts.indexOf(peak) * step };
}

function showTimeline() {
  if (!data.timeline) return;
  const lifted = { from: null, until: null };
  const under = JSON.stringify(Object.keys(NO_FILTERS).map((name) => (name in lifted ? null : view[name])));
  if (under !== timedUnder) {
    [timedUnder, drawn] = [under, null];
    timed = matchesAmong(cards, lifted).flatMap(({ card, minutes }) => {
      const isRed = Number(data.hasCalls ? card.isCall : data.kinds[card.kind][1]);
      return minutes.map((minute) => [minute, isRed]);
    });
  }
  const zoom = view.zooms.at(-1) ?? data.timeline;
  if (String(zoom) !== String([drawn?.start, drawn?.end, drawn?.step])) drawTimeline(zoom);
  drawn.bars.forEach((bar, at) => {
    const start = drawn.start + at * drawn.step;
    const isOutside = start + drawn.step <= (view.from ?? -Infinity) || start >= (view.until ?? Infinity);
    bar.classList.toggle("outside", isOutside);
  });
  // A disabled button would lose the keyboard's place.
  byId("time-in").ariaDisabled = drawn.step === 1;
  byId("time-out").ariaDisabled = !view.zooms.length && !drawn.earlier.length && !drawn.later.length;
  byId("time-show").hidden = view.from === null && view.until === null;
  byId("time-show").textContent = `Read the ${counted(matches.reduce((sum, match) => sum + match.posts, 0), "chosen post")}`;
}

function chooseTime(from, until, zooms = view.zooms) {
  changeView({ from, until, zooms, queue: view.queue === "first" ? "all" : view.queue });
}

// On the chosen time if that is narrower, and else around the peak.
function zoomIn() {
  const { start, end, step, peak } = drawn;
  if (step === 1) return;
  let [from, until] = [Math.max(view.from ?? start, start), Math.min(view.until ?? end, end)];
  if (from >= until || until - from === end - start) {
    const width = Math.ceil((end - start) / 4);
    from = Math.min(Math.max(peak + step / 2 - width / 2, start), end - width);
    until = from + width;
  }
  changeView({ zooms: [...view.zooms, barsFor(from, until)] });
}

function zoomOut() {
  if (view.zooms.length) changeView({ zooms: view.zooms.slice(0, -1) });
  else if (drawn.earlier.length || drawn.later.length) {
    changeView({ zooms: [barsFor(...spanOf(timed.map(([minute]) => minute)))] });
  }
}

function startTimeline() {
  timedUnder = null;
  if (!data.timeline) return;
  byId("time-in").addEventListener("click", zoomIn);
  byId("time-out").addEventListener("click", zoomOut);
  byId("time-show").addEventListener("click", goToList);
  for (const side of ["earlier", "later"]) {
    byId(side).addEventListener("click", () => {
      const span = spanOf(drawn[side]);
      chooseTime(...span, [...view.zooms, barsFor(...span)]);
      byId("time-show").focus();
    });
  }
}
