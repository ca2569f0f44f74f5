// Who has which line in hand. A mark lists the keys of its line's posts, so it finds them again in
// a later report, however that folds or orders them. Of two marks on a post, the later one holds.
/* global byId, cards, counted, data, keep, number, recall, say */
/* exported areMarksKept, changeMark, loadMarks, marksOfThisReport, postsSinceMark, stateOf */

/**
 * @typedef {{keys: string[], state: string, note: string, by: string, at: number}} Mark
 * @typedef {{keys: string[], plainKey: string, author: ?string, plea: number}} MarkedPost
 * @typedef {{posts: MarkedPost[], case: ?object}} MarkedCard
 */

const STATES = ["taken", "done", "dismissed"];
/** @type {Mark[]} */
let marks = [];
/** @type {Map<string, Mark>} */
let markByKey = new Map();
let areMarksKept = true;

/** @param {any} mark */
const isMark = (mark) => (
  Array.isArray(mark?.keys) && mark.keys.every((/** @type {unknown} */ key) => typeof key === "string")
  && ["", ...STATES].includes(mark.state) && typeof mark.note === "string"
  && typeof mark.by === "string" && Number.isFinite(new Date(mark.at).getTime())
  && typeof mark.at === "number"
);

/**
 * A key that a mark has twice is of two posts. `numbered` in marks.py does the same.
 * @param {string[]} keys
 */
function numbered(keys) {
  const seen = new Map();
  return keys.map((key) => {
    const count = seen.get(key) ?? 0;
    seen.set(key, count + 1);
    return count ? `${key}#${count}` : key;
  });
}

/** @param {Mark[]} added */
function adoptMarks(added) {
  markByKey = new Map();
  for (const mark of [...added, ...marks].sort((a, b) => a.at - b.at)) {
    for (const key of numbered(mark.keys)) markByKey.set(key, mark);
  }
  marks = [...new Set(markByKey.values())];
}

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
  areMarksKept = keep("marks", marks);
  if (!areMarksKept) say("This browser won't keep marks. Under Marks, save them to a file before you leave.");
}

/** @param {(Mark | undefined)[]} some */
const latestOf = (some) => some.reduce((a, b) => (b && b.at >= (a?.at ?? -Infinity) ? b : a), undefined);

/** @param {MarkedPost} post */
const markOn = (post) => latestOf([...post.keys, post.plainKey].map((key) => markByKey.get(key)));

/**
 * A line is only as far along as each of its pleas: one that no mark covers opens it again, and
 * `earlier` is then the mark that it had. But a crew that has a case keeps it, and someone whose
 * post is taken may well repeat it. `status.py` does the same for cases.
 * @param {MarkedCard} card
 * @returns {?(Mark & {earlier?: Mark})}
 */
function markOf(card) {
  const own = markByKey.size ? card.posts.map(markOn) : [];
  const latest = latestOf(own);
  if (!latest?.state) return latest ?? null;
  /** @type {Map<number, Mark | undefined>} */
  const byPlea = new Map();
  card.posts.forEach(({ plea }, at) => plea && byPlea.set(plea, latestOf([byPlea.get(plea), own[at]])));
  const taken = card.posts.filter((_, at) => own[at]?.state === "taken");
  const helped = new Set(taken.map((post) => post.author));
  /** @param {MarkedPost} post */
  const isInHand = ({ author }) => (card.case ? taken.length > 0 : author && helped.has(author));
  const waiting = card.posts.filter(({ plea }) => plea && !byPlea.get(plea)?.state);
  if (waiting.some((post) => byPlea.get(post.plea) || !isInHand(post))) {
    return { ...latest, state: "", earlier: latest };
  }
  return latestOf((waiting.length ? own : [...byPlea.values()]).filter((mark) => mark?.state === "taken")) ?? latest;
}

/** @param {MarkedCard} card */
const stateOf = (card) => markOf(card)?.state || "open";

/** @param {MarkedCard} card */
const postsSinceMark = (card) => card.posts.filter((post) => !markOn(post)).length;

/**
 * A mark that is taken off stays as an empty one, so that loading an older file doesn't restore it.
 * @param {MarkedCard} card
 * @param {Partial<Mark>} change
 */
function changeMark(card, change) {
  recallMarks();
  const { state = "", note = "", by = "" } = markOf(card) ?? {};
  const name = /** @type {HTMLInputElement} */ (byId("name")).value.trim();
  addMarks([{
    keys: card.posts.flatMap((post) => post.keys),
    state, note, ...change,
    by: "state" in change || !state ? name : by, // Adding a note doesn't take a line from its holder.
    // A colleague's clock may be ahead.
    at: Math.max(Date.now(), (latestOf(card.posts.map(markOn))?.at ?? 0) + 1),
  }]);
}

function marksOfThisReport() {
  return [...new Set(cards.flatMap((/** @type {MarkedCard} */ card) => card.posts.map(markOn)))].filter(Boolean);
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
  const before = lines.map(markOf);
  addMarks(loaded.map(({ keys, state, note, by, at }) => ({ keys, state, note, by, at })));
  const changed = before.filter((earlier, at) => earlier?.at !== markOf(lines[at])?.at);
  const replaced = changed.filter((earlier) => earlier?.state || earlier?.note).length;
  const here = new Set(lines.flatMap((card) => card.posts.flatMap((post) => [...post.keys, post.plainKey])));
  const elsewhere = loaded.filter((mark) => !mark.keys.some((key) => here.has(key))).length;
  return [
    `Loaded ${counted(loaded.length, "mark")}, which changed ${counted(changed.length, "line")}.`,
    replaced && `On ${counted(replaced, "line")} it was later than yours, and replaced it.`,
    elsewhere && `Not of this report's posts: ${number(elsewhere)}.`,
  ].filter(Boolean).join(" ");
}
