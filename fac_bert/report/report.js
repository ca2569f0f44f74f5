"use strict";
// A post only ever becomes a text node. The rows of `cards` are those of cards.py.

const PAGE_LINES = 20;
const MORE_LINES = 50;
const TYPING_PAUSE_MS = 120;

const byId = (id) => document.getElementById(id);
const all = (selector) => [...document.querySelectorAll(selector)];
const data = JSON.parse(byId("data").textContent);
const form = byId("filters");
const fields = form.elements;
const cards = data.cards.map(([kind, confidence, urgency, language, added, wordings]) => ({
  kind, confidence, urgency, language, added,
  wordings: wordings.map(([text, spans, posts, minutes, source, row, isRightToLeft]) => (
    { text, spans, posts, minutes, source, row, isRightToLeft, searched: null }
  )),
}));
let queue = "first";
let matches = [];

// Words

const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const languageNames = new Intl.DisplayNames("en", { type: "language" });
const clock = new Intl.DateTimeFormat("en-GB", {
  day: "numeric", month: "short", year: data.showsYear ? "numeric" : undefined,
  hour: "2-digit", minute: "2-digit", timeZone: "UTC",
});
const spelled = (minute) => clock.format(minute * 60000);
// Case, Latin accents and Arabic or Hebrew vowel points don't matter to a search.
const plain = (text) => text.normalize("NFKD").toLowerCase()
  .replace(/[\u0300-\u036f\u05b0-\u05bd\u064b-\u0652]/g, "").replace(/\u2019/g, "'").replace(/\s+/g, " ");

// Choosing lines

function chosenFilters() {
  const terms = plain(fields.words.value).replace(/[“”]/g, '"').match(/"[^"]+"|[^ "]+/g) ?? [];
  const number = (name) => (fields[name].value === "" ? null : Number(fields[name].value));
  return {
    terms: terms.map((term) => term.replaceAll('"', "")),
    kind: number("kind"), from: number("from"), until: number("until"),
  };
}

// What the filters leave of a line. A copy that matches stands in for a first post that doesn't.
function matchOf(card, { terms, kind, from, until }) {
  if (kind !== null && card.kind !== kind) return null;
  const isTimed = from !== null || until !== null;
  const match = { card, lead: null, posts: 0, first: Infinity, last: -Infinity };
  for (const wording of card.wordings) {
    if (!terms.every((term) => (wording.searched ??= plain(wording.text)).includes(term))) continue;
    const minutes = wording.minutes.filter((m) => m >= (from ?? m) && m < (until ?? Infinity));
    const posts = isTimed ? minutes.length : wording.posts;
    if (!posts) continue;
    match.lead ??= wording;
    match.posts += posts;
    match.first = Math.min(match.first, minutes[0] ?? Infinity);
    match.last = Math.max(match.last, minutes.at(-1) ?? -Infinity);
  }
  return match.lead && match;
}

const ORDERS = {
  copies: (match) => -match.posts,
  newest: (match) => -match.last,
  oldest: (match) => match.first,
  doubt: (match) => match.card.confidence ?? Infinity,
};

// Showing lines

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function textOf(wording) {
  const characters = Array.from(wording.text); // Spans count code points.
  const part = (start, end) => characters.slice(start, end).join("");
  const text = element("p", "text");
  let position = 0;
  for (const [start, end] of wording.spans) {
    text.append(part(position, start), element("mark", "", part(start, end)));
    position = end;
  }
  if (position < characters.length) text.append(part(position));
  text.dir = wording.isRightToLeft ? "rtl" : "ltr";
  return text;
}

function whenAndWhere(first, last, wording) {
  const file = data.sources.length > 1 ? `${data.sources[wording.source]}, ` : "";
  const period = () => spelled(first) + (last > first ? ` to ${spelled(last)}` : "");
  return [Number.isFinite(first) && period(), `${file}row ${wording.row}`]
    .map((fact) => fact && element("span", "", fact));
}

function copyOf(wording) {
  const facts = whenAndWhere(wording.minutes[0], wording.minutes.at(-1), wording);
  const count = element("span", "", counted(wording.posts, "post"));
  return element("li", "", textOf(wording), element("p", "facts", count, ...facts));
}

// The count of a line's posts opens its other wordings, if it has any.
function copiesOf({ card, lead, posts }) {
  const others = card.wordings.filter((wording) => wording !== lead);
  if (!others.length) return [posts > 1 && element("b", "copies", counted(posts, "post"))];
  const total = card.wordings.reduce((sum, wording) => sum + wording.posts, 0);
  const button = element("button", "copies", posts < total && `${posts} of `, counted(total, "post"));
  const list = element("ul", "wordings");
  button.ariaExpanded = false;
  list.hidden = true;
  button.addEventListener("click", () => {
    if (!list.children.length) for (const wording of others) list.append(copyOf(wording));
    button.ariaExpanded = list.hidden;
    list.hidden = !list.hidden;
  });
  return [button, list];
}

function lineOf(match) {
  const { card, lead } = match;
  const [name, isUrgent] = data.kinds[card.kind];
  const language = card.language && card.language !== "und" && languageNames.of(card.language);
  const [count, wordings] = copiesOf(match);
  const facts = element("p", "facts",
    element("bdi", isUrgent ? "kind urgent" : "kind", name),
    card.language && element("span", "flag", "Other language", language && `: ${language}?`),
    card.confidence !== null && element("span", "", `${card.confidence}% sure`),
    data.showsUrgency && queue === "first" && element("span", "", `urgency ${card.urgency}`),
    ...whenAndWhere(match.first, match.last, lead),
    count,
  );
  const added = lead === card.wordings[0] && card.added
    && element("p", "added", "Copies add: ", element("bdi", "", card.added));
  return element("li", "post", textOf(lead), facts, added, wordings);
}

function showMore(count) {
  const list = byId("list");
  const added = matches.slice(list.children.length, list.children.length + count).map(lineOf);
  list.append(...added);
  const left = matches.length - list.children.length;
  byId("more").hidden = !left;
  byId("more").textContent = `Show more (${left.toLocaleString("en")} left)`;
  byId("everywhere").hidden = left > 0 || queue === "all";
  return added;
}

function showChoices(filters) {
  const { terms, kind, from, until } = filters;
  const isFiltered = terms.length > 0 || [kind, from, until].some((value) => value !== null);
  const tab = document.querySelector(`[data-queue="${queue}"]`);
  const title = tab.firstChild.textContent.trim();
  const className = data.kinds[kind]?.[0];
  byId("heading").textContent = !className ? title : queue === "all" ? className : `${title}: ${className}`;
  const posts = matches.reduce((sum, match) => sum + match.posts, 0);
  byId("tally").textContent = [
    posts ? `${counted(posts, "post")} in ${counted(matches.length, "line")}` : "No posts",
    terms.length && `with “${fields.words.value.trim()}”`,
    from !== null && `from ${spelled(from)}`,
    until !== null && `until ${spelled(until)}`,
  ].filter(Boolean).join(" ");
  byId("clear").hidden = !isFiltered;
  document.body.classList.toggle("chosen", isFiltered || queue !== "first");
  for (const each of all("[data-queue]")) each.ariaCurrent = each === tab;
  for (const each of all("[data-explains]")) each.hidden = each.dataset.explains !== queue;
  all("[data-kind] button").forEach((button, place) => { button.ariaPressed = place === kind; });
  for (const bar of all("[data-from]")) {
    const start = Number(bar.dataset.from);
    bar.classList.toggle("outside", start < (from ?? start) || start >= (until ?? Infinity));
  }
}

function show() {
  const filters = chosenFilters();
  const among = queue === "all" ? cards : data.queues[queue].map((place) => cards[place]);
  matches = among.map((card) => matchOf(card, filters)).filter(Boolean);
  const key = ORDERS[fields.order.value];
  if (key) matches.sort((a, b) => key(a) - key(b) || 0);
  byId("list").replaceChildren();
  showMore(queue === "sample" ? matches.length : PAGE_LINES);
  showChoices(filters);
}

// Controls

function clearFilters() {
  for (const name of ["words", "kind", "from", "until", "order"]) fields[name].value = "";
}

// A filter set from the overview is about all posts, and the list may be out of sight.
function showFromOverview() {
  queue = "all";
  show();
  byId("heading").focus();
}

let typing;
form.addEventListener("input", ({ target }) => {
  // Whoever looks for a place wants every post about it, not those among the first hundred.
  if (queue === "first" && target !== fields.order) queue = "all";
  clearTimeout(typing);
  if (target === fields.words) typing = setTimeout(show, TYPING_PAUSE_MS);
  else show();
});
form.addEventListener("submit", (event) => event.preventDefault());
byId("clear").addEventListener("click", () => { clearFilters(); show(); byId("heading").focus(); });
byId("everywhere").addEventListener("click", showFromOverview);
byId("more").addEventListener("click", () => {
  const [next] = showMore(MORE_LINES);
  next.tabIndex = -1;
  next.focus({ preventScroll: true });
});
byId("unfold").addEventListener("click", ({ target }) => {
  target.ariaExpanded = target.ariaExpanded !== "true";
});
for (const tab of all("[data-queue]")) {
  tab.addEventListener("click", () => { queue = tab.dataset.queue; clearFilters(); show(); });
}
for (const row of all("[data-kind]")) {
  const name = row.querySelector(".kind");
  name.replaceWith(element("button", "", name.cloneNode(true)));
  row.addEventListener("click", () => {
    fields.kind.value = fields.kind.value === row.dataset.kind ? "" : row.dataset.kind;
    showFromOverview();
  });
}
for (const bar of all("[data-from]")) {
  bar.addEventListener("click", () => {
    fields.from.value = bar.dataset.from;
    fields.until.value = bar.dataset.until;
    showFromOverview();
  });
}
for (const codes of all(".languages")) {
  codes.textContent = codes.textContent.split(", ").map((code) => languageNames.of(code)).join(", ");
}

clearFilters(); // A browser may have restored them on reload.
show();
byId("explorer").hidden = false;
document.body.classList.add("live");
