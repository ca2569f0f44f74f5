// Who has which line in hand. A mark lists the keys of its line's posts, so it finds them again in
// a later report, however that folds or orders them. marks.py says what else it holds.
/* global capitalised, counted, readersClock */
/* exported STATES, adoptMarks, conflictOf, forgetMarks, markInWords, markNote, marksOn, notesOf, originOf, stateOf, statusInWords */

/**
 * @typedef {{keys: string[], state: string, note: string, by: string, at: number, from?: string, saw?: Record<string, number>}} Mark
 * @typedef {{keys: string[], plainKey: string, author: ?string, plea: number}} MarkedPost
 * @typedef {{posts: MarkedPost[], case: ?object, history: any[]}} MarkedCard
 */

const STATES = ["taken", "done", "dismissed"];
/** @type {Map<string, Mark[]>} */
const marksByKey = new Map(); // Those that no other has replaced, earliest first.

/** @param {Mark} mark */
const originOf = (mark) => mark.from ?? `by ${mark.by}`;

/**
 * Whether its maker knew the earlier one. `replaces` in marks.py does the same.
 * @param {Mark} later
 * @param {Mark} earlier
 */
function replaces(later, earlier) {
  if (later.from) return later.from === originOf(earlier) || (later.saw?.[originOf(earlier)] ?? -1) >= earlier.at;
  if (later.by && later.by === earlier.by) return true;
  if (!later.state) return later.note === earlier.note && Boolean(later.note || later.by === earlier.by);
  const areRivals = later.state === "taken" && earlier.state === "taken" && later.by !== earlier.by;
  return later.note.startsWith(earlier.note) && !areRivals;
}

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

/** @param {Mark[]} marks */
const unreplaced = (marks) => marks.toSorted((a, b) => a.at - b.at)
  .filter((mark, at, sorted) => !sorted.slice(at + 1).some((later) => replaces(later, mark)));

/** @param {Mark[]} added */
function adoptMarks(added) {
  for (const mark of added.toSorted((a, b) => a.at - b.at)) {
    for (const key of numbered(mark.keys)) marksByKey.set(key, unreplaced([mark, ...marksByKey.get(key) ?? []]));
  }
}

/** @param {MarkedCard} card */
function forgetMarks(card) {
  if (marksByKey.size) for (const key of card.posts.flatMap((post) => post.keys)) marksByKey.delete(key);
}

/** @param {MarkedPost[]} posts */
const marksOn = (posts) => (marksByKey.size ? [...new Set(posts.flatMap((post) => (
  unreplaced([...new Set([...post.keys, post.plainKey].flatMap((key) => marksByKey.get(key) ?? []))])
)))] : []);

/** @param {(Mark | undefined)[]} some */
const latestOf = (some) => some.reduce((a, b) => (b && b.at >= (a?.at ?? -Infinity) ? b : a), undefined);

/**
 * Of marks that were made apart, a mere note takes no state away.
 * @param {MarkedPost} post
 */
function markOn(post) {
  if (!marksByKey.has(post.plainKey) && !post.keys.some((key) => marksByKey.has(key))) return undefined;
  const own = marksOn([post]);
  return own.findLast((mark) => mark.state) ?? own.at(-1);
}

/**
 * A line is only as far along as each of its pleas: one that no mark covers opens it again, and
 * `earlier` is then the mark that it had. But a crew that has a case keeps it, and someone whose
 * post is taken may well repeat it. `status.py` does the same for cases.
 * @param {MarkedCard} card
 * @returns {?(Mark & {earlier?: Mark})}
 */
function markOf(card) {
  const own = marksByKey.size ? card.posts.map(markOn) : [];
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

/**
 * The marks that disagree with the one that holds: another state, or a second crew.
 * @param {MarkedCard} card
 */
function conflictOf(card) {
  const mark = markOf(card);
  if (!mark || mark.earlier) return [];
  const [sharing, own] = [new Set(marksOn(card.posts.filter((post) => marksOn([post]).includes(mark)))), marksOn(card.posts)];
  return own.filter((other) => (other.state === "taken" && mark.state === "taken"
    ? other.by !== mark.by
    : sharing.has(other) && other.state !== mark.state && (other.state || !other.note)));
}

/** @param {?Mark} [mark] */
function markInWords(mark) {
  return mark ? `${capitalised(mark.state || "opened again")}${mark.by && ` by ${mark.by}`}, ${readersClock.format(mark.at)}` : "";
}

/** @param {MarkedCard} card */
function statusInWords(card) {
  const mark = markOf(card);
  if (!mark?.state && !mark?.earlier) return "";
  const since = card.posts.filter((post) => !markOn(post)).length;
  return (mark.earlier ? `Open again. It was: ${markInWords(mark.earlier)}` : markInWords(mark))
    + (since ? `. ${counted(since, "more post")} since` : "");
}

/**
 * Everyone's, with their names if there are several.
 * @param {MarkedCard} card
 */
function markNote(card) {
  const noted = marksOn(card.posts).filter((mark) => mark.note).sort((a, b) => a.at - b.at);
  const own = noted.filter((mark, at) => !noted.slice(at + 1).some((later) => later.note.includes(mark.note)));
  return own.map(({ note, by }) => (by && own.length > 1 ? `${by}: ${note}` : note)).join(" | ");
}

/**
 * With those that were made at a desk.
 * @param {MarkedCard} card
 */
function notesOf(card) {
  const steps = card.history.filter((step) => step.kind === "note" && !step.isUndone);
  return [markNote(card), ...steps.map((step) => step.note)].filter(Boolean).join(" | ");
}
