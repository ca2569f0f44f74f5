// The desk's cards, as they change: their order, their queues, and the parts that count them.
/* global HOLDERS, cardFrom, cards, cardsById, chosen, data, forgetMarks, adoptMarks, stateOf */
/* exported desk, homeOf, isSilent, nameOf, sortCards, takeCards, takeOverview */

const SILENT_MS = 60 * 60 * 1000;

/** What the desk last said of itself, and who is at this screen. */
const desk = { epoch: "", serial: 0, learns: true, check: [], clockAhead: 0, hasRest: false, isOwner: false };
/** @type {{queues: Record<string, number[]>, holders: Map<number, Record<string, number[]>>}} */
const overview = { queues: {}, holders: new Map() };

/** @param {any} card */
const nameOf = (card) => card.case?.ids[0] ?? `P${card.id}`;

/** @param {any} card */
const isSilent = (card) => (
  card.history.length > 0 && stateOf(card) === "taken" && Date.now() + desk.clockAhead - card.history.at(-1).at > SILENT_MS
);

/**
 * The card that has taken the place of one that is gone.
 * @param {any} gone
 */
function homeOf(gone) {
  const [key] = gone.posts[0].keys;
  return cards.find((/** @type {any} */ card) => card.posts.some((/** @type {any} */ post) => post.keys[0] === key));
}

/** @param {any} card */
function takeHolders(card) {
  for (const name of HOLDERS) card[name] = overview.holders.get(card.id)?.[name] ?? [];
  card.known = null;
}

/** @param {any} card */
function takeWait(card) {
  if (!card.case || card.since === null || card.case.isPossible || card.case.isRescued) return;
  const minutes = Math.max(0, (data.lastMinute ?? card.since) - card.since);
  const days = `${Math.floor(minutes / 60 / 24)} days`;
  card.case.waited = minutes < 120 ? `${minutes} min` : minutes < 72 * 60 ? `${Math.floor(minutes / 60)} h` : days;
}

/**
 * A card stays the same object, so that whatever has it in hand sees it change.
 * @param {{cards: any[], gone: number[], isNew: boolean}} changes
 * @returns {Set<any>} Those that changed.
 */
function takeCards({ cards: tuples, gone, isNew }) {
  const sent = new Set(tuples.map(([id]) => id));
  for (const id of isNew ? [...cardsById.keys()].filter((each) => !sent.has(each)) : gone) {
    chosen.delete(cardsById.get(id));
    cardsById.delete(id);
  }
  const changed = new Set();
  for (const [id, order, version, since, placeNames, marks, tuple] of tuples) {
    const card = Object.assign(cardsById.get(id) ?? {}, cardFrom(tuple, id), { order, version, since, placeNames });
    cardsById.set(id, card);
    forgetMarks(card);
    adoptMarks(marks);
    takeHolders(card);
    takeWait(card);
    if (chosen.has(card)) chosen.set(card, { card, wording: card.wordings[0], post: card.posts[0] });
    changed.add(card);
  }
  return changed;
}

/** @param {any} fresh The data of a later page. */
function takeOverview({ members, queues, ...fresh }) {
  Object.assign(data, fresh, { kinds: data.kinds, sources: data.sources });
  [overview.queues, overview.holders] = [queues, new Map()];
  HOLDERS.forEach((/** @type {string} */ name, at) => members[at].forEach((/** @type {number[]} */ ids, /** @type {number} */ holder) => {
    for (const id of ids) {
      const own = overview.holders.get(id) ?? {};
      (own[name] ??= []).push(holder);
      overview.holders.set(id, own);
    }
  }));
  for (const card of cardsById.values()) {
    takeHolders(card);
    takeWait(card);
  }
}

/**
 * As `Case.order` has it.
 * @param {any} a
 * @param {any} b
 */
function byCaseOrder(a, b) {
  const at = a.order.findIndex((/** @type {number} */ each, /** @type {number} */ n) => each !== b.order[n]);
  return at < 0 ? 0 : a.order[at] - b.order[at];
}

/**
 * @param {any} a
 * @param {any} b
 */
const byRank = (a, b) => (
  a.isCall && b.isCall ? byCaseOrder(a, b) : b.isCall - a.isCall || (b.urgency ?? -1) - (a.urgency ?? -1) || a.id - b.id
);

function sortCards() {
  // Most are in order already, which makes the sort quick.
  const known = new Set(cards);
  /** @type {any[]} */
  const all = cards.filter((/** @type {any} */ card) => cardsById.get(card.id) === card);
  for (const card of cardsById.values()) if (!known.has(card)) all.push(card);
  cards.length = 0;
  for (const card of all.sort(byRank)) card.rank = cards.push(card) - 1;
  /** @param {any[]} some */
  const ids = (some) => some.map((card) => card.id);
  const calls = all.filter((card) => card.isCall);
  const first = new Set(overview.queues.first);
  const copied = new Set(overview.queues.calls?.filter((id) => !first.has(id)));
  data.queues = {
    ...overview.queues,
    first: ids(all.filter((card) => (card.isCall ? !copied.has(card.id) : first.has(card.id)))),
    silent: ids(all.filter(isSilent)),
    check: desk.check,
    ...data.hasCalls && {
      calls: ids(calls), possible: ids(all.filter((card) => card.case && !card.isCall).sort(byCaseOrder)),
    },
  };
}
