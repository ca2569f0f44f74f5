// Moving a case's pin on the map, by pressing it or with the arrow keys.
/* global byId, chartMoves, deciderOf, nameOf, say, svgElement, trying */
/* exported isPinning, startPinning, startPins */

const PIN_DECIMALS = 6;
const ARROW_SHARE = 0.01; // Of the map's width, for each press.
const PIN_KM = 20; // The widest view in which a pin is first shown.

/** @type {?{card: any, decide: (decision: object) => Promise<void>, insteadOf: ?string, position: number[], opener: any}} */
let pinning = null;
const isPinning = () => pinning !== null;

/** @param {{x: number, y: number}} point */
function movePin(point) {
  if (!pinning) return;
  pinning.position = chartMoves.positionOf(point).map((degrees) => Number(degrees.toFixed(PIN_DECIMALS)));
  byId("new-pin").setAttribute("transform", `translate(${point.x} ${point.y})`);
  byId("pinned").textContent = `${nameOf(pinning.card)}: ${pinning.position.join(", ")}`;
}

/**
 * @param {any} card
 * @param {?string} insteadOf The name that the pin is for, in every post.
 */
function startPinning(card, insteadOf) {
  stopPinning();
  const chart = byId("chart");
  pinning = { card, decide: deciderOf(card), insteadOf, position: [], opener: document.activeElement };
  chart.append(svgElement("g", { id: "new-pin" }, svgElement("path", { class: "pin", d: "M0 0L-6 -13A7 7 0 1 1 6 -13z" })));
  movePin(chartMoves.show(card.case.position, PIN_KM));
  document.body.classList.add("pinning");
  [byId("pinning").hidden, chart.tabIndex] = [false, 0];
  chart.scrollIntoView({ block: "center" });
  chart.focus({ preventScroll: true });
}

function stopPinning() {
  byId("new-pin")?.remove();
  document.body.classList.remove("pinning");
  byId("pinning").hidden = true;
  pinning?.opener?.focus();
  pinning = null;
}

function savePin() {
  trying(byId("pinning"), byId("pinned"), async () => {
    if (!pinning) return;
    await pinning.decide({ position: pinning.position, instead_of: pinning.insteadOf });
    say(`Moved the pin of ${nameOf(pinning.card)}.`);
    stopPinning();
  });
}

function startPins() {
  byId("save-pin").addEventListener("click", savePin);
  byId("cancel-pin").addEventListener("click", stopPinning);
  addEventListener("click", ({ target, clientX, clientY }) => {
    const chart = /** @type {any} */ (byId("chart"));
    if (!pinning || !chart.contains(target) || chartMoves.wasDragged) return;
    movePin(new DOMPoint(clientX, clientY).matrixTransform(chart.getScreenCTM().inverse()));
  });
  addEventListener("keydown", (event) => {
    const chart = /** @type {any} */ (byId("chart"));
    if (!pinning) return;
    if (event.key === "Escape") stopPinning();
    else if (event.target !== chart) return;
    else if (event.key === "Enter") savePin();
    else if (event.key.startsWith("Arrow")) {
      const step = ARROW_SHARE * chart.viewBox.baseVal.width;
      const { x, y } = chartMoves.pointOf(pinning.position);
      const [right, down] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1] }[event.key] ?? [0, 1];
      movePin({ x: x + right * step, y: y + down * step });
      chartMoves.show(pinning.position);
    } else return;
    event.preventDefault();
  });
}
