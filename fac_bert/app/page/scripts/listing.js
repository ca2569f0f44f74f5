// The list while the event changes. A line that is on screen stays where it is, until the reader
// asks for the new order, and what is new is added under the others.
/* global NO_FILTERS, PAGE_LINES, all, bodyOf, button, byId, cardsById, counted, data, element, findMatches, goToList, homeOf, matchOf,
  matches:writable, nameOf, number, openPosts, show, showChosen, showHeading, showMore, stateOf */
/* exported contentOf, holdingPlace, listQuietly, showChanges, showTabs, startListing */

const MAX_ADDED_LINES = 100; // Beyond these, arrivals are only counted.

/** @type {Set<any>} */
let listed = new Set(); // The cards that have matched since the list was last put in order,
/** @type {any[]} */
let arrived = []; // and the calls among them that came later.
/** @type {Set<any>} */
let waiting = new Set(); // The open calls at the last look. A closed case that opens is news too.

/** @param {any[]} some */
const openCalls = (some) => new Set(some.map(({ card }) => card).filter((card) => card.isCall && stateOf(card) === "open"));

/**
 * Whatever grows or shrinks above it, what the reader is at stays where it is on the screen.
 * @param {() => void} change
 */
function holdingPlace(change) {
  /** @param {Element} part */
  const isInView = (part) => part.getBoundingClientRect().bottom > 0 && part.getBoundingClientRect().top < innerHeight;
  const parts = [document.activeElement?.closest("#list .marking"), ...all("#list > .post:hover .marking"), ...all("#list > .post, #overview")];
  const held = byId("list").firstChild && parts.find((part) => part && isInView(part));
  const top = held?.getBoundingClientRect().top;
  change();
  if (held?.isConnected) scrollBy(0, held.getBoundingClientRect().top - top);
}

/**
 * What a line shows above its controls.
 * @param {any} card
 */
const contentOf = (card) => JSON.stringify([
  card.case, card.needs, card.where, card.kind, card.isCall, card.posts.length, card.wordings[0].spans,
  card.likely.map((/** @type {number} */ group) => data.likely[group]),
]);

/**
 * Its controls are left alone, with their focus and what is typed in them.
 * @param {any} line
 * @param {any} match
 * @param {number} rank
 */
function renewLine(line, match, rank) {
  const { card } = match;
  const content = contentOf(card);
  if (content !== line.content) {
    const wasOpen = line.querySelector(".copies[aria-expanded=true]");
    const old = [...line.children].slice(0, -1);
    const focused = old.flatMap((part) => all("button, input, a", part)).indexOf(document.activeElement);
    for (const part of old) part.remove();
    line.prepend(...bodyOf(match, rank));
    if (wasOpen) line.querySelector("button.copies")?.click();
    all("button, input, a", line)[focused]?.focus({ preventScroll: true });
  }
  Object.assign(line, { card, content });
  line.classList.remove("gone");
  line.dispatchEvent(new Event("marks"));
}

/**
 * @param {any} line
 * @param {any} home
 */
function retireLine(line, home) {
  if (line.classList.contains("gone")) return;
  const opener = home && button("link", nameOf(home), () => openPosts({ ...NO_FILTERS, queue: "all", cards: [home.id] }));
  line.classList.add("gone");
  line.content = null;
  line.firstChild.after(element("p", "moved", home ? "This is now part of " : "This has changed.", opener));
}

function showArrivals() {
  const [last] = arrived.slice(-1);
  byId("arrivals").hidden = !last;
  if (!last) return;
  const text = element("bdi", "", last.wordings[0].text.slice(0, 200));
  byId("arrivals").replaceChildren(element("b", "", `${counted(arrived.length, "new case")}. Put in order. `), `${nameOf(last)}: `, text);
}

function showTabs() {
  for (const tab of all("[data-queue]")) {
    const { length } = data.queues[tab.dataset.queue] ?? [];
    tab.querySelector("small")?.replaceChildren(number(length));
    if (length) tab.hidden = false; // One that empties stays, so that no other moves.
  }
}

function showChanges() {
  const lines = all("#list > .post");
  if (!lines.length || byId("dropping").hasAttribute("open")) { // Then nobody is reading it.
    show();
    return;
  }
  const fresh = new Map(findMatches().map((/** @type {any} */ match) => [match.card, match]));
  const shown = new Set(lines.map((line) => cardsById.get(line.card.id)));
  const kept = lines.map((line, at) => {
    const own = cardsById.get(line.card.id);
    const card = own ?? (line.classList.contains("gone") ? null : homeOf(line.card));
    if (!own && (!card || shown.has(card))) {
      retireLine(line, card);
      return { ...matches[at], posts: 0 };
    }
    shown.add(card);
    const match = fresh.get(card) ?? matchOf(card, NO_FILTERS, []);
    renewLine(line, match, at + 1);
    return match;
  });
  const others = [...fresh.values()].filter(({ card }) => !shown.has(card));
  const added = others.filter(({ card }) => !listed.has(card));
  const [earlier, now] = [waiting, waiting = openCalls([...fresh.values()])];
  const isNews = (/** @type {any} */ { card }) => card.isCall && (!listed.has(card) || (now.has(card) && !earlier.has(card)));
  const calls = others.filter(isNews);
  const hasAll = lines.length >= matches.length;
  matches = [...kept, ...calls, ...others.filter((match) => !isNews(match))];
  for (const { card } of added) listed.add(card);
  arrived = [...arrived.filter((card) => fresh.has(card)), ...calls.map(({ card }) => card)];
  const room = Math.max(0, MAX_ADDED_LINES - all("#list > .arrived").length);
  const wanted = hasAll ? Math.max(calls.length, Math.min(added.length, PAGE_LINES)) : calls.length;
  for (const line of showMore(Math.min(room, wanted))) line.classList.add("arrived");
  showHeading([...fresh.values()]);
  showChosen();
  showArrivals();
}

/** For lines that were fetched late, and are no news. */
function listQuietly() {
  if (document.activeElement?.closest("#list")) noteListed(findMatches());
  else show();
}

/** @param {any[]} found */
function noteListed(found) {
  [listed, waiting, arrived] = [new Set(found.map(({ card }) => card)), openCalls(found), []];
  showArrivals();
}

function startListing() {
  byId("list").addEventListener("listed", () => noteListed(matches));
  byId("arrivals").addEventListener("click", () => {
    show();
    goToList();
  });
}
