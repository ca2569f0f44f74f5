// The briefing, the map, the tables and the tolls, counted again under the list's filter.
// No part is narrowed by a choice that was made in it, so that the reader can make another.
/* global STATES, all, button, byId, cards, cardsOf, counted, data, element, isFiltered, matchesAmong, number, openPosts, stateOf, view */
/* exported counter, recountOverview, showBriefing, showOverview */

/** @typedef {{card: any, wording: any, posts: number, kinds: number[]}} Match */

const TOP_LINES = 3;
const TOP_CHARACTERS = 300;
const TOP_PLACES = 5;

const callCards = () => cardsOf(data.queues.calls);
let isNarrowed = false;
let shownProgress = "";

/** New parts come with the counts of all posts. */
function recountOverview() {
  [isNarrowed, shownProgress] = [false, ""];
}

/**
 * @param {Match[]} matches
 * @param {(match: Match) => (string | number)[]} keysOf
 * @returns {(key: string | number | undefined) => number}
 */
function counter(matches, keysOf) {
  const counts = new Map();
  for (const key of matches.flatMap(keysOf).map(String)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return (key) => counts.get(String(key)) ?? 0;
}

/**
 * "3 water" is the key of the fourth place's cases that need water, and " " that of all cases.
 * @param {Match} match
 */
function placesAndNeeds({ card }) {
  /** @type {string[]} */
  const needs = ["", "any"].includes(view.need) ? card.needs : [view.need];
  return ["", ...card.places].flatMap((place) => ["", ...needs].map((need) => `${place} ${need}`));
}

/**
 * @param {HTMLElement} item
 * @param {number} count
 * @param {number} most
 */
function rank(item, count, most) {
  item.querySelector("b")?.replaceChildren(number(count));
  item.querySelector(".share rect")?.setAttribute("width", `${100 * count / (most || 1)}%`);
}

function showBriefing() {
  if (!data.hasCalls) return;
  const count = counter(matchesAmong(callCards()), placesAndNeeds);
  const total = count(" ");
  const ofAll = isFiltered() ? ` of ${number(callCards().length)}` : "";
  byId("total").replaceChildren(element("b", "", number(total)), ofAll, ` case${total === 1 && !ofAll ? "" : "s"}`);
  for (const item of all("#needs li")) rank(item, count(` ${item.dataset.need}`), total);
  const items = all("#named li[data-place]");
  const [model] = items;
  /** @type {number[]} */
  const places = all("#places [data-place]").map((row) => Number(row.dataset.place));
  const top = places.filter((place) => count(`${place} `)).slice(0, isFiltered() ? undefined : TOP_PLACES);
  if (isFiltered()) top.sort((a, b) => count(`${b} `) - count(`${a} `));
  if (!model) return;
  items.forEach((item, at) => {
    item.hidden = at >= top.length;
    if (item.hidden) return;
    const opener = item.querySelector("button");
    opener.dataset.show = JSON.stringify({ queue: "calls", place: top[at] });
    opener.querySelector("bdi").textContent = data.places[top[at]];
    rank(item, count(`${top[at]} `), total);
  });
}

function showPlaces() {
  const count = counter(matchesAmong(callCards(), { place: null }), placesAndNeeds);
  for (const row of all("#places [data-place], #unplaced [data-place]")) {
    row.classList.toggle("picked", Number(row.dataset.place) === view.place);
  }
  for (const row of all("#places [data-place]")) row.hidden = !count(`${row.dataset.place} `);
  for (const cell of all("#places [data-count]")) {
    const own = count(cell.dataset.count);
    const opener = cell.closest("button");
    [cell.textContent, opener.hidden] = [number(own), !own];
    opener.ariaLabel = opener.ariaLabel.replace(/[\d,]+ cases?$/, counted(own, "case"));
    cell.closest("td").classList.toggle("empty", !own);
  }
}

function showDots() {
  if (!byId("map")) return;
  /** @type {Match[]} */
  const matches = matchesAmong(cards, { dot: null });
  const lines = counter(matches, ({ card }) => card.dots);
  const calls = counter(matches, ({ card }) => (card.isCall ? card.dots : []));
  for (const dot of all("[data-dot]")) {
    const own = calls(dot.dataset.dot);
    const title = dot.querySelector("title");
    dot.dataset.title ??= title.textContent;
    dot.parentNode.classList.toggle("unseen", !lines(dot.dataset.dot));
    dot.classList.toggle("called", own > 0);
    dot.classList.toggle("faint", view.dot !== null && view.dot !== Number(dot.dataset.dot));
    dot.firstElementChild.style.scale = Math.max(0.5, Math.sqrt(own / (dot.dataset.calls || own || 1)) || 1);
    const narrowed = own ? counted(own, "case") : counted(lines(dot.dataset.dot), "line");
    title.textContent = isFiltered() ? `${dot.dataset.name}: ${narrowed}` : dot.dataset.title;
  }
  for (const label of all("[data-labels]")) {
    label.classList.toggle("unseen", !lines(label.dataset.labels));
    label.querySelector("tspan")?.replaceChildren(calls(label.dataset.labels) ? number(calls(label.dataset.labels)) : "");
  }
  const named = counter(matchesAmong(cards, { place: null }), ({ card }) => card.places);
  for (const name of all("#unplaced [data-place]")) {
    name.hidden = !named(name.dataset.place);
    name.querySelector("small").textContent = number(named(name.dataset.place));
  }
  for (const name of all("[data-far]")) name.hidden = !lines(name.dataset.far);
}

function showClassesAndTolls() {
  /** @type {Match[]} */
  const matches = matchesAmong(cards, { kind: null });
  const posts = counter(matches, ({ kinds }) => kinds);
  const rows = all("#counts [data-kind]");
  for (const row of rows) row.querySelector(".posts-count").textContent = number(posts(row.dataset.kind));
  byId("all-posts").textContent = number(matches.reduce((sum, match) => sum + match.posts, 0));
  for (const item of all("#briefing [data-kind]")) rank(item, posts(item.dataset.kind), posts(0));
  const claims = counter(matchesAmong(cards, { claim: null }), ({ card }) => card.claims);
  for (const item of all("[data-claim]")) item.hidden = !claims(item.dataset.claim);
}

// The briefing shows the most urgent lines that no one has yet.
function showProgress() {
  const { calls, first } = data.queues;
  const queue = calls ? "calls" : "first";
  const order = calls ? [...new Set([...cardsOf(first).filter((card) => card.isCall), ...callCards()])] : cardsOf(first);
  /** @type {Match[]} */
  const matches = matchesAmong(order, { mark: "" });
  const states = counter(matches, ({ card }) => [stateOf(card)]);
  const open = matches.filter(({ card }) => stateOf(card) === "open").slice(0, TOP_LINES);
  // Buttons that are made anew lose the focus.
  if (shownProgress === (shownProgress = JSON.stringify([["open", ...STATES].map(states), open.map(({ card, wording }) => [card.id, wording.text])]))) return;
  byId("progress").replaceChildren(...["open", ...STATES].filter(states).map((mark) => (
    button("link", `${number(states(mark))} ${mark}`, () => openPosts({ queue, mark }))
  )));
  byId("top").replaceChildren(...open.map(({ card, wording }) => {
    const words = element("span", "", wording.text.slice(0, TOP_CHARACTERS));
    words.dir = wording.isRightToLeft ? "rtl" : "ltr";
    return element("li", "", button("", words, () => openPosts({ queue, cards: [card.id] })));
  }));
}

function showOverview() {
  showProgress();
  // The page comes with the counts of all its posts.
  document.body.classList.toggle("narrowed", isFiltered());
  if (!isNarrowed && !isFiltered()) return;
  isNarrowed = isFiltered();
  for (const part of [showBriefing, showPlaces, showDots, showClassesAndTolls]) part();
}
