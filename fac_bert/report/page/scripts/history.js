// What was decided of a line at a desk, with who and when. Notes are always in sight.
/* global button, element, readersClock */
/* exported historyOf */

/** @typedef {{decision: number, kind: string, words: string, note: string, by: string, at: number, isUndone: boolean}} Step */

/** @param {Step} step */
const signatureOf = ({ by, at }) => element("span", "signature", by && element("bdi", "", by), by && ", ", readersClock.format(at));

/** @param {(step: Step) => void} [onUndo] Given at a desk, where a mark's note has no field of its own. */
function historyOf(onUndo) {
  const [notes, steps] = [element("ul", "notes"), element("ol", "steps")];
  const details = element("details", "", element("summary", "", "History"), steps);
  const whole = element("div", "history", notes, details);
  let drawn = "";

  /** @param {Step} step */
  function itemOf(step) {
    const undo = onUndo && step.kind !== "undo" && !step.isUndone && button("link", "Undo", () => onUndo(step));
    if (undo) undo.ariaLabel = `Undo: ${step.words || step.note}`;
    const said = element(step.isUndone ? "s" : "span", "", element("bdi", "", step.words), step.note && element("q", "", element("bdi", "", step.note)));
    return element("li", "", said, signatureOf(step), undo);
  }

  /** @param {{history: Step[]}} card */
  function draw({ history }) {
    whole.hidden = !history.length;
    if (drawn === (drawn = JSON.stringify(history))) return;
    const noted = history.filter((step) => step.note && !step.isUndone && (onUndo || step.kind === "note"));
    const distinct = noted.filter((step, at) => step.kind === "note" || !noted.slice(at + 1).some((later) => later.note.includes(step.note)));
    notes.replaceChildren(...distinct.map((step) => element("li", "", element("bdi", "noted", step.note), signatureOf(step))));
    steps.replaceChildren(...history.map(itemOf));
  }
  return { element: whole, draw };
}
