// The form that corrects a line. Only what the person has changed is sent.
/* global Refusal, all, byId, data, deciderOf, element, inDialog, nameOf, rove, startPinning, valuesOf */
/* exported openCorrection, openDialog, startCorrecting */

const correction = /** @type {any} */ (byId("correction"));
const segmenter = new Intl.Segmenter("und", { granularity: "word" });
/** @type {{card: any, decide: (decision: object) => Promise<void>, text: string, shown: Record<string, unknown>}} */
let corrected;

/**
 * @param {string} id
 * @param {string} [title]
 */
function openDialog(id, title) {
  if (title) byId(`${id}-title`).textContent = title;
  byId(id).querySelector(":scope > .problem")?.replaceChildren();
  /** @type {HTMLDialogElement} */ (byId(id)).showModal();
}

/** @param {{text: string, spans: number[][], isRightToLeft: number}} wording */
function showWords({ text, spans, isRightToLeft }) {
  let end = 0; // Spans count code points.
  const pieces = [...segmenter.segment(text)].map(({ segment }) => {
    const start = end;
    end += [...segment].length;
    if (!segment.trim()) return segment;
    const word = Object.assign(element("button", "", segment), { type: "button", span: [start, end] });
    word.ariaPressed = spans.some(([first, last]) => first < end && start < last);
    return word;
  });
  byId("words").replaceChildren(...pieces);
  byId("words").dir = isRightToLeft ? "rtl" : "ltr";
  const words = all("#words button");
  rove(words, (/** @type {number} */ at) => { words[at].ariaPressed = words[at].ariaPressed !== "true"; });
}

/** Words in a row are one span. */
function highlight() {
  /** @type {number[][]} */
  const spans = [];
  let isOpen = false;
  for (const { ariaPressed, span } of all("#words button")) {
    if (ariaPressed === "true") spans.push([isOpen ? spans.pop()?.[0] : span[0], span[1]]);
    isOpen = ariaPressed === "true";
  }
  return spans;
}

const typedValues = () => ({
  highlight: highlight(),
  label: correction.label.value.trim() || null,
  needs: new FormData(correction).getAll("needs"),
  people: Number(correction.people.value),
  address: correction.address.value.trim(),
  place: correction.place.value.trim() || null,
});

function changedValues() {
  const changed = Object.entries(typedValues()).filter(([name, value]) => (
    value !== null && JSON.stringify(value) !== JSON.stringify(corrected.shown[name])
  ));
  return Object.fromEntries(changed);
}

/** @param {any} card */
function openCorrection(card) {
  const [lead] = card.wordings;
  showWords(lead);
  byId("labels").replaceChildren(...data.kinds.map((/** @type {string[]} */ [name]) => new Option(name)));
  correction.label.value = data.kinds[card.kind][0];
  byId("of-case").hidden = !card.case;
  byId("move-pin").hidden = !byId("chart");
  for (const box of correction.needs) box.checked = card.needs.includes(box.value);
  correction.people.value = card.case?.people ?? "";
  correction.address.value = valuesOf(card, "address").join("; ");
  Object.assign(correction.place, { value: "", placeholder: card.case?.town ?? "" });
  correction.instead_of.replaceChildren(
    new Option("This case only", ""),
    ...card.placeNames.map((/** @type {string} */ name) => new Option(`Every post that says “${name}”`, name)),
  );
  corrected = { card, decide: deciderOf(card), text: lead.text, shown: typedValues() };
  openDialog("correcting", `Correct ${nameOf(card)}`);
}

async function saveCorrection() {
  const [{ card, text }, changes] = [corrected, changedValues()];
  if (changes.highlight && card.wordings[0].text !== text) {
    throw new Refusal("A fuller post now leads this case. Close this, and mark its words.", 0);
  }
  if (changes.place && correction.instead_of.value) changes.instead_of = correction.instead_of.value;
  if (Object.keys(changes).length) await corrected.decide(changes);
}

function startCorrecting() {
  correction.addEventListener("submit", (/** @type {Event} */ event) => {
    event.preventDefault();
    inDialog("correcting", saveCorrection);
  });
  byId("move-pin").addEventListener("click", async () => {
    await inDialog("correcting", saveCorrection);
    if (!byId("correcting").hasAttribute("open")) startPinning(corrected.card, correction.instead_of.value || null);
  });
}
