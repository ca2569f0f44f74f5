// @ts-nocheck
// Which lines the reader has asked for. The choice survives a reload of this report, and no other.

const NO_FILTERS = {
  words: "", need: "", mark: "", kind: null, from: null, until: null,
  place: null, dot: null, claim: null, card: null,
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

function passes(card) {
  const { need, mark, kind, place, dot, claim } = view;
  return (!need || (need === "any" ? card.isCall : card.needs.includes(need)))
    && (!mark || stateOf(card) === mark)
    && (kind === null || card.kind === kind)
    && (place === null || card.places.includes(place))
    && (dot === null || card.dots.includes(dot))
    && (claim === null || card.claims.includes(claim))
    && (view.card === null || card === cards[view.card]);
}

const isInTime = ({ minute }) => (view.from === null && view.until === null)
  || (minute !== null && minute >= (view.from ?? minute) && minute < (view.until ?? Infinity));

// What the filters leave of a line. A copy that matches stands in for a first post that doesn't.
function matchOf(card, tests) {
  if (!passes(card)) return null;
  const mark = tests.length ? markOf(card) : null;
  const noted = mark ? plain(`${mark.note} ${mark.by}`) : "";
  const match = { card, wording: null, post: null, posts: 0, first: Infinity, last: -Infinity };
  for (const wording of card.wordings) {
    const left = tests.filter((test) => !test(wording.searched ??= plain(wording.text)) && !test(noted));
    for (const post of wording.posts) {
      if (!isInTime(post)) continue;
      if (!left.every((test) => test(post.searched ??= plain(post.author ?? "")) || isIdOf(post))) continue;
      match.wording ??= wording;
      match.post ??= post;
      match.posts += 1;
      match.first = Math.min(match.first, post.minute ?? Infinity);
      match.last = Math.max(match.last, post.minute ?? -Infinity);
    }
  }
  return match.post && match;
}

// Only a whole id counts, or every search for a number would find hundreds.
const isIdOf = (post) => post.id === view.words.trim();

const ORDERS = {
  copies: (match) => -match.posts,
  newest: (match) => -match.last,
  oldest: (match) => match.first,
  doubt: (match) => match.card.confidence ?? Infinity,
};

function findMatches() {
  const among = data.queues[view.queue]?.map((index) => cards[index]) ?? cards;
  const tests = searchTests(view.words);
  const found = among.map((card) => matchOf(card, tests)).filter(Boolean);
  const key = ORDERS[view.order];
  return key ? found.sort((a, b) => key(a) - key(b) || 0) : found;
}

function filtersInWords() {
  const { words, need, mark, kind, place, dot, claim, from, until } = view;
  return [
    need && (need === "any" ? "calls for help" : `need ${need}`),
    place !== null && data.places[place],
    dot !== null && data.dots[dot][0],
    claim !== null && `claim of ${data.claims[claim]}`,
    kind !== null && data.kinds[kind][0],
    mark,
    words.trim() && `with “${words.trim()}”`,
    from !== null && `from ${spelled(from)}`,
    until !== null && `until ${spelled(until)}`,
  ].filter(Boolean);
}
