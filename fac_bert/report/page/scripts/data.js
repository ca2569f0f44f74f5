// @ts-nocheck
"use strict";
// The report's data, and what every other script uses. A post only ever becomes a text node.

/** @type {(id: string) => HTMLElement} */
const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const data = JSON.parse(byId("data").textContent);

// The arrays are the tuples of cards.py and case_cards.py.
const sentFrom = ([kind, name, status, hasWords, number]) => ({ kind, name, status, hasWords, number });
const copyFrom = ([keys, minute, source, row, id, author, link, isNew, plea, plainKey, media]) => (
  { keys: keys.split(" "), minute, source, row, id, author, link, isNew, plea, plainKey, media: media ? sentFrom(media) : null }
);
const wordingFrom = ([text, kind, spans, needSpans, placeSpans, isRightToLeft, posts]) => (
  { text, kind, spans, needSpans, placeSpans, isRightToLeft, posts: posts.map(copyFrom), searched: null }
);
const factFrom = ([kind, value, wording, spans, by]) => ({ kind, value, wording, spans, by });
const caseFrom = ([ids, isPossible, doubtedBy, reason, facts, evidence, town, position, precision, spot, people, isRescued]) => (
  { ids, isPossible, doubtedBy, reason, facts: facts.map(factFrom), evidence, town, position, precision, spot, people, isRescued }
);
const stepFrom = ([decision, kind, words, note, by, at, isUndone]) => ({ decision, kind, words, note, by, at, isUndone });
const HOLDERS = ["places", "dots", "claims", "spellings", "likely"];
function cardFrom(tuple, id) {
  const [kind, confidence, urgency, language, added, isCall, news, needs, where, isOutside, holders, history, own] = tuple;
  const [places, dots, claims, spellings, likely] = holders;
  const wordings = tuple.at(-1).map(wordingFrom);
  const posts = wordings.flatMap((wording) => wording.posts);
  return {
    id, rank: id, kind, confidence, urgency, language, added, isCall, news, needs, where, isOutside,
    places, dots, claims, spellings, likely, history: history.map(stepFrom), case: own && caseFrom(own), wordings, posts,
    whole: null, // Its match under no filter.
  };
}
// In a file a card's id is its rank. At a desk the ranks change.
/** @type {any[]} */
const cards = data.cards.map(cardFrom);
/** @type {Map<number, any>} */
const cardsById = new Map(cards.map((card) => [card.id, card]));
/** @type {(ids?: number[]) => any[]} */
const cardsOf = (ids = []) => ids.map((id) => cardsById.get(id)).filter(Boolean);

const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const capitalised = (word) => word[0].toUpperCase() + word.slice(1);
const languageNames = new Intl.DisplayNames("en", { type: "language" });

const MINUTE_MS = 60000;
const DAY_FORMAT = { day: "numeric", month: "short", year: data.showsYear ? "numeric" : undefined };
const CLOCK_FORMAT = { ...DAY_FORMAT, hour: "2-digit", minute: "2-digit" };
// The posts' times are shown as they are stored, whatever the reader's own time zone.
const days = new Intl.DateTimeFormat("en-GB", { ...DAY_FORMAT, timeZone: "UTC" });
const clock = new Intl.DateTimeFormat("en-GB", { ...CLOCK_FORMAT, timeZone: "UTC" });
const readersClock = new Intl.DateTimeFormat("en-GB", CLOCK_FORMAT);
const spelled = (minute) => clock.format(minute * MINUTE_MS);
const isoOf = (minute) => new Date(minute * MINUTE_MS).toISOString().slice(0, 16);

function rowOf(post, namesFile = data.sources.length > 1) {
  const [name, unit] = data.sources[post.source];
  return `${namesFile ? `${name}, ` : ""}${unit} ${post.row}`;
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function button(className, label, onClick) {
  const made = element("button", className, label);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

const MESSAGE_MS = 8000;
let messageTimer;
function say(text) {
  byId("message").textContent = text;
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => { byId("message").textContent = ""; }, MESSAGE_MS);
}

// A private window, a full disk or a sandboxed frame may refuse storage. The page works without.
function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`fac-bert ${name}`));
  } catch {
    return null;
  }
}

function keep(name, value) {
  try {
    if (value === null) localStorage.removeItem(`fac-bert ${name}`);
    else localStorage.setItem(`fac-bert ${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

// Many bars or dots are one stop for Tab, and the arrow keys move among them.
function rove(items, onChoose) {
  items.forEach((item, at) => {
    item.tabIndex = at ? -1 : 0;
    item.setAttribute("role", "button");
    item.addEventListener("click", (event) => onChoose(at, event));
    item.addEventListener("keydown", (event) => {
      const seen = items.filter((each) => !each.closest(".unseen"));
      const next = seen[seen.indexOf(item) + { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key]];
      if (next) {
        [item.tabIndex, next.tabIndex] = [-1, 0];
        next.focus();
      } else if (event.key === "Enter" || event.key === " ") onChoose(at, event);
      else return;
      event.preventDefault();
    });
  });
}
