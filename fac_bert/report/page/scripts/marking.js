// Marks in a frozen report. They are kept in the browser, and handed over as a file.
/* global STATES, adoptMarks, all, button, byId, capitalised, cards, conflictOf, counted, data, download, element, historyOf, keep,
  markInWords, markNote, markOf, marksByKey, marksOn, number, originOf, recall, say, show, showOverview, stateOf, statusInWords */
/* exported markControls, startMarks */

let areMarksKept = true;
/** @type {string} */
const browser = recall("browser") ?? Math.random().toString(36).slice(2);

/** @param {any} mark */
const isMark = (mark) => (
  Array.isArray(mark?.keys) && mark.keys.every((/** @type {unknown} */ key) => typeof key === "string")
  && ["", ...STATES].includes(mark.state) && typeof mark.note === "string"
  && typeof mark.by === "string" && Number.isFinite(new Date(mark.at).getTime())
  && typeof mark.at === "number"
  && (mark.from === undefined || (typeof mark.from === "string" && Object.values(mark.saw ?? [null]).every(Number.isFinite)))
);

function recallMarks() {
  const stored = recall("marks");
  adoptMarks([...data.marks, ...Array.isArray(stored) ? stored.filter(isMark) : []]);
}

/**
 * Another tab may have marked lines since this one last looked.
 * @param {Mark[]} added
 */
function addMarks(added) {
  recallMarks();
  adoptMarks(added);
  areMarksKept = keep("browser", browser) && keep("marks", [...new Set([...marksByKey.values()].flat())]);
  if (!areMarksKept) say("This browser won't keep marks. Under Marks, save them to a file before you leave.");
}

/**
 * A mark that is taken off stays as an empty one, so that loading an older file doesn't restore it.
 * @param {MarkedCard} card
 * @param {Partial<Mark>} change
 */
function changeMark(card, change) {
  recallMarks();
  const { state = "", by = "" } = markOf(card) ?? {};
  const name = /** @type {HTMLInputElement} */ (byId("name")).value.trim();
  /** @type {Record<string, number>} */
  const saw = {};
  for (const mark of marksOn(card.posts)) {
    for (const [origin, at] of [...Object.entries(mark.saw ?? {}), /** @type {const} */ ([originOf(mark), mark.at])]) {
      saw[origin] = Math.max(at, saw[origin] ?? at);
    }
  }
  addMarks([{
    keys: card.posts.flatMap((post) => post.keys),
    state, note: markNote(card), ...change,
    by: "state" in change || !state ? name : by, // Adding a note doesn't take a line from its holder.
    at: Math.max(Date.now(), ...Object.values(saw).map((at) => at + 1)), // A colleague's clock may be ahead.
    from: browser, saw,
  }]);
}

/**
 * Returns what to tell the reader.
 * @param {string} text
 */
function loadMarks(text) {
  /** @type {?Mark[]} */
  let loaded;
  try {
    loaded = JSON.parse(text).marks;
  } catch {
    loaded = null;
  }
  if (!Array.isArray(loaded) || !loaded.every(isMark)) {
    return "That isn't a file of marks. Choose one that “Save marks” wrote.";
  }
  /** @type {MarkedCard[]} */
  const lines = cards;
  const times = () => lines.map((card) => marksOn(card.posts).map((mark) => mark.at).join());
  const before = times();
  addMarks(loaded);
  const after = times();
  const changed = lines.filter((_, at) => before[at] !== after[at]);
  const conflicts = changed.filter((card) => conflictOf(card).length).length;
  const here = new Set(lines.flatMap((card) => card.posts.flatMap((post) => [...post.keys, post.plainKey])));
  const elsewhere = loaded.filter((mark) => !mark.keys.some((key) => here.has(key))).length;
  return [
    `Loaded ${counted(loaded.length, "mark")}, which changed ${counted(changed.length, "line")}.`,
    conflicts && `On ${counted(conflicts, "line")} it disagrees with yours: search for “conflict”.`,
    elsewhere && `Not of this report's posts: ${number(elsewhere)}.`,
  ].filter(Boolean).join(" ");
}

/** @param {any} line */
function markControls(line) {
  const { card } = line;
  const [status, printed, conflict] = [element("bdi", "status"), element("span", "printed"), element("bdi", "conflict")];
  const note = Object.assign(element("input", "note"), { dir: "auto", maxLength: 2000, ariaLabel: "Note", placeholder: "Note" });
  const addNote = button("link", "Add note", () => {
    [note.hidden, addNote.hidden] = [false, true];
    note.focus();
  });
  const toggles = STATES.map((state) => button(`state ${state}`, capitalised(state), () => {
    change({ state: stateOf(card) === state ? "" : state });
  }));
  const settle = button("link", "Keep it as it is", () => change({}));
  const history = historyOf();
  function draw() {
    const mark = markOf(card);
    line.dataset.state = stateOf(card);
    toggles.forEach((toggle, at) => { toggle.ariaPressed = mark?.state === STATES[at]; });
    status.textContent = statusInWords(card);
    conflict.textContent = conflictOf(card).map((other) => `Conflict: also ${markInWords(other)}.`).join(" ");
    settle.hidden = !conflict.textContent;
    printed.textContent = markNote(card);
    if (note.value !== printed.textContent) note.value = printed.textContent;
    note.hidden = !(mark?.state || note.value || note === document.activeElement);
    addNote.hidden = !note.hidden;
  }
  /** @param {Partial<Mark>} fields */
  function change(fields) {
    changeMark(card, fields);
    draw();
    showOverview();
  }
  note.addEventListener("input", () => change({ note: note.value }));
  line.addEventListener("marks", draw);
  draw();
  history.draw(card);
  const parts = [element("span", "states", ...toggles), addNote, status, conflict, settle, note, printed, history.element];
  return Object.assign(element("div", "marking", ...parts), { role: "group", ariaLabel: "Mark this line" });
}

function startMarks() {
  const picker = /** @type {HTMLInputElement} */ (byId("marks-file"));
  recallMarks();
  byId("save-marks").addEventListener("click", () => {
    const own = marksOn(cards.flatMap((/** @type {MarkedCard} */ card) => card.posts));
    if (own.length) download("marks", "json", "application/json", JSON.stringify({ marks: own }, null, 1));
    say(own.length ? `Saved ${counted(own.length, "mark")}.` : "No line has a mark yet.");
  });
  byId("load-marks").addEventListener("click", () => picker.click());
  picker.addEventListener("change", async () => {
    if (!picker.files?.length) return;
    say(loadMarks(await picker.files[0].text()));
    picker.value = ""; // So that the same file can be loaded again.
    show();
  });
  addEventListener("storage", () => {
    recallMarks();
    for (const line of all("#list > .post")) line.dispatchEvent(new Event("marks"));
    showOverview();
  });
  addEventListener("beforeunload", (event) => areMarksKept || event.preventDefault());
}
