// @ts-nocheck
// Which lines the reader has asked for. The choice survives a reload of this report, and no other.

const NO_FILTERS = {
  words: "", need: "", mark: "", kind: null, from: null, until: null,
  place: null, dot: null, claim: null, cards: null,
};
const FIRST_VIEW = { queue: "first", order: "", ...NO_FILTERS, zooms: [] };
let view = { ...FIRST_VIEW, ...recall(`view ${data.report}`) };

const isFiltered = () => Object.keys(NO_FILTERS).some((name) => view[name] !== NO_FILTERS[name]);

function keepView() {
  keep(`view ${data.report}`, JSON.stringify(view) === JSON.stringify(FIRST_VIEW) ? null : view);
}

// Letters that Unicode doesn't count as a plain letter with an accent.
const PLAIN_LETTERS = {
  ł: "l", ı: "i", ø: "o", đ: "d", ð: "d", ħ: "h", ŧ: "t", ə: "e", ɛ: "e", ɔ: "o", ŋ: "n", ɓ: "b",
  ɗ: "d", ƙ: "k", ß: "ss", æ: "ae", œ: "oe", þ: "th", ς: "σ", ى: "ي", "\u2019": "'", "\u02bc": "'",
};
const ODD_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");
const ACCENT = /[\u00ad\u0300-\u036f\u05b0-\u05bd\u0640\u064b-\u0655]/g;
const plain = (text) => text.normalize("NFKD").toLowerCase()
  .replace(ACCENT, "").replace(ODD_LETTER, (letter) => PLAIN_LETTERS[letter]).replace(/\s+/g, " ");

// In a script without spaces, a word touches the next.
const LETTER = "(?![\\p{sc=Han}\\p{sc=Hira}\\p{sc=Kana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmr}\\p{sc=Mymr}])[\\p{L}\\p{M}\\p{N}]";
const IS_LETTER = new RegExp(`^${LETTER}`, "u");

// A test for each word, and for each phrase in quotes, which must be whole words.
function searchTests(words) {
  const terms = plain(words).replace(/[“”„«»]/g, '"').match(/"[^"]+"|[^ "]+/g) ?? [];
  return terms.map((term) => {
    if (term[0] !== '"') return (text) => text.includes(term);
    const phrase = term.slice(1, -1).trim();
    const before = IS_LETTER.test(phrase) ? `(?<!${LETTER})` : "";
    const after = IS_LETTER.test([...phrase].at(-1) ?? "") ? `(?!${LETTER})` : "";
    const whole = new RegExp(before + phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + after, "u");
    return (text) => text.includes(phrase) && whole.test(text);
  });
}

function passes(card, { need, mark, place, dot, claim }) {
  return (!need || (card.isCall && need === "any") || card.needs.includes(need))
    && (!mark || stateOf(card) === mark)
    && (place === null || card.places.includes(place))
    && (dot === null || card.dots.includes(dot))
    && (claim === null || card.claims.includes(claim));
}

const isInTime = ({ minute }, { from, until }) => (from === null && until === null)
  || (minute !== null && minute >= (from ?? minute) && minute < (until ?? Infinity));

// A search also finds a place by any of its spellings, and a phone number without its spaces.
const knownOf = (card) => card.known ??= plain([
  ...card.spellings.map((index) => data.spellings[index]),
  ...(card.case?.facts ?? []).filter((fact) => fact.by).map((fact) => fact.value),
  ...valuesOf(card, "phone").map((phone) => phone.replace(/\D/g, "")),
].join(" "));

// What the filters leave of a line. A copy that matches stands in for a first post that doesn't.
function matchOf(card, filters, tests) {
  if (!passes(card, filters)) return null;
  const mark = tests.length ? markOf(card) : null;
  const isNoted = tests.length && (mark || card.history.length);
  const noted = isNoted ? plain(`${notesOf(card)} ${mark?.by ?? ""} ${conflictOf(card).length ? "conflict" : ""}`) : "";
  const isNamed = tests.length && card.case?.ids.includes(view.words.trim().toUpperCase());
  const unmet = isNamed ? [] : tests.filter((test) => !test(noted) && !test(knownOf(card)));
  const match = { card, wording: null, post: null, posts: 0, kinds: [], minutes: [], first: Infinity, last: -Infinity };
  for (const wording of card.wordings) {
    if (filters.kind !== null && wording.kind !== filters.kind) continue;
    const left = unmet.filter((test) => !test(wording.searched ??= plain(wording.text)));
    for (const post of wording.posts) {
      if (!isInTime(post, filters)) continue;
      if (!left.every((test) => test(post.searched ??= plain(post.author ?? "")) || isIdOf(post))) continue;
      match.wording ??= wording;
      match.post ??= post;
      match.posts += 1;
      match.kinds.push(wording.kind);
      if (post.minute !== null) match.minutes.push(post.minute);
      match.first = Math.min(match.first, post.minute ?? Infinity);
      match.last = Math.max(match.last, post.minute ?? -Infinity);
    }
  }
  return match.post && match;
}

// Only a whole id counts, or every search for a number would find hundreds.
const isIdOf = (post) => post.id === view.words.trim();

// The one filter of every part of the page. `lifted` has those of its fields that a part ignores.
function matchesAmong(some, lifted = {}) {
  const [filters, tests, picked] = [{ ...view, ...lifted }, searchTests(view.words), new Set(view.cards)];
  if (Object.keys(NO_FILTERS).every((name) => filters[name] === NO_FILTERS[name])) {
    return some.map((card) => card.whole ??= matchOf(card, filters, tests));
  }
  return some.filter((card) => !view.cards || picked.has(card.id))
    .map((card) => matchOf(card, filters, tests)).filter(Boolean);
}

const ORDERS = {
  copies: (match) => -match.posts,
  newest: (match) => -match.last,
  oldest: (match) => match.first,
  doubt: (match) => match.card.confidence ?? Infinity,
};

function findMatches() {
  const found = matchesAmong(view.queue in data.queues ? cardsOf(data.queues[view.queue]) : cards);
  const key = ORDERS[view.order];
  return key ? found.sort((a, b) => key(a) - key(b) || 0) : found;
}

function filtersInWords() {
  const { words, need, mark, kind, place, dot, claim, from, until } = view;
  return [
    need && (need === "any" ? "cases" : `need ${need}`),
    place !== null && data.places[place],
    dot !== null && data.dots[dot][0],
    claim !== null && `claim of ${data.claims[claim]}`,
    kind !== null && data.kinds[kind][0],
    mark,
    view.cards && `${counted(view.cards.length, "line")} picked`,
    words.trim() && `with “${words.trim()}”`,
    from !== null && `from ${spelled(from)}`,
    until !== null && `until ${spelled(until)}`,
  ].filter(Boolean);
}
