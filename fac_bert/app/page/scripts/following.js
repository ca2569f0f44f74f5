// Following the desk: its changes as they come, its overview a little later, and the connection.
/* global PAGE_LINES, Refusal, all, ask, byId, controlsOf:writable, counted, data, desk, deskControls, fetchOrRefuse, holdingPlace,
  isFiltered, listQuietly, trying,
  isPinning, openDialog, readersClock, renewOverview, show, showBriefing, showChanges, showOverview, showTabs, showTimeline, sortCards, startAdding, startCorrecting,
  startDropping, startListing, startModel, startName, startPage, startPins, startRegrouping, startTeam, takeCards, takeOverview, view */
/* exported controlsOf */

const PATIENCE_MS = 9000; // The desk answers within five seconds, if only to say that nothing is new.
const LOADING_PATIENCE_MS = 300000;
const PAUSE_MS = 400; // Between two answers, so that a busy desk leaves the page time to be used.
const PRESS_MS = 50;
const COUNTING_REST = 30; // Times as long as it took, before all cases are counted again.
const RETRY_MS = 1000;

/** @param {number} time */
const pause = (time) => new Promise((resolve) => { setTimeout(resolve, time); });
const counting = { timer: 0, next: 0 };
let lastHeard = Date.now();
let isPressing = false;
let isRedrawing = false;

/** Of a large event, the lines that are no cases are fetched only when they are wanted. */
const wantsRest = () => !["first", "calls", "possible", "check", "silent"].includes(view.queue) || !data.hasCalls
  || (view.queue === "first" && desk.serial > 0 && data.queues.calls.length < PAGE_LINES);

/** A choice of a place, a dot or a toll is by its index, which the next overview may change. */
function keepingChoices(/** @type {() => void} */ change) {
  /** @type {Record<string, () => string[]>} */
  const names = { place: () => data.places, dot: () => data.dots.map(String), claim: () => data.claims };
  const chosen = Object.entries(names).filter(([name]) => view[name] !== null).map(([name, own]) => [name, own()[view[name]]]);
  change();
  for (const [name, shown] of chosen) view[name] = names[name]().includes(shown) ? names[name]().indexOf(shown) : null;
}

/** @param {Document} page */
function swapOverview(page) {
  const focused = document.activeElement?.closest("#briefing, #overview") && document.activeElement;
  const opened = all("#overview :is(.unfolded, details[open])").map((part) => part.id);
  keepingChoices(() => takeOverview(JSON.parse(page.getElementById("data")?.textContent ?? "")));
  for (const part of ["#summary", "header nav", "#notes", "#briefing", "#overview"]) {
    document.querySelector(part)?.replaceChildren(...page.querySelector(part)?.childNodes ?? []);
  }
  const kinds = /** @type {HTMLSelectElement} */ (document.querySelector("select[name=kind]"));
  for (const [at, [name]] of data.kinds.entries()) if (at + 1 >= kinds.length) kinds.add(new Option(name, at));
  sortCards();
  renewOverview();
  for (const id of opened) {
    /** @type {?HTMLElement} */ (byId(id)?.querySelector("details:not([open]) > summary, .show-all"))?.click();
  }
  const isAlike = (/** @type {Element} */ each) => focused && (focused.id ? each.id === focused.id : each.textContent === focused.textContent);
  all("#briefing :is(button, a), #overview :is(button, a, summary, [role=button])").find(isAlike)?.focus({ preventScroll: true });
}

async function redraw() {
  isRedrawing = true;
  try {
    const text = await (await fetchOrRefuse("/", { signal: AbortSignal.timeout(LOADING_PATIENCE_MS) })).text();
    while (isPressing || isPinning()) await pause(PRESS_MS);
    holdingPlace(() => {
      // The desk's own page, in which every post is escaped. Its style is this one's.
      swapOverview(new DOMParser().parseFromString(text, "text/html"));
      showAll();
      showCounts();
    });
  } catch (error) {
    if (!(error instanceof Refusal || error instanceof DOMException || error instanceof TypeError)) throw error;
  } finally {
    isRedrawing = false;
  }
}

function showCounts() {
  const start = performance.now();
  clearTimeout(counting.timer);
  showOverview();
  showBriefing();
  showTimeline();
  counting.next = start + COUNTING_REST * (performance.now() - start);
}

function showAll() {
  showChanges();
  showTabs();
  clearTimeout(counting.timer);
  counting.timer = setTimeout(() => holdingPlace(showCounts), counting.next - performance.now());
}

async function followOnce() {
  const rest = !desk.hasRest && wantsRest();
  const query = new URLSearchParams({ epoch: desk.epoch, after: String(desk.serial), rest: String(rest) });
  const changes = await ask("GET", `/api/changes?${query}`, undefined, rest || !desk.serial ? LOADING_PATIENCE_MS : PATIENCE_MS);
  if (changes.epoch !== desk.epoch) await greet();
  lastHeard = Date.now();
  byId("connection").textContent = changes.trouble && `The desk has a problem: ${changes.trouble}.`;
  const unread = changes.unread ? `${counted(changes.unread, "post")} still to be read.` : "";
  const empty = changes.sources ? "" : "No posts yet. Add files, type a call, or connect a gateway.";
  byId("backlog").textContent = changes.isReady ? unread || empty : "Reading the event…";
  if (!changes.isReady) { // Until then, what was on screen before a restart stays.
    await pause(RETRY_MS / 4);
    return;
  }
  while (isPressing) await pause(PRESS_MS); // A button mustn't move between down and up.
  const isFirst = !desk.epoch;
  const { epoch, serial, learns, check, isNew } = changes;
  Object.assign(desk, { epoch, serial, learns, check, clockAhead: changes.now - Date.now() });
  desk.hasRest = changes.hasRest || (desk.hasRest && !isNew);
  Object.assign(data, { kinds: changes.kinds ?? data.kinds, sources: changes.sources ?? data.sources });
  takeCards(changes);
  sortCards();
  if (isFirst || rest) listQuietly();
  holdingPlace(showAll);
  if (changes.overview !== data.edition && !isRedrawing) redraw();
}

/** A large event's cases take a while to come, so the most urgent come ahead of them. */
async function showTop() {
  const { cards: top, kinds, sources } = await ask("GET", "/api/top", undefined, PATIENCE_MS);
  if (top.length < PAGE_LINES || view.queue !== "first" || isFiltered()) return;
  Object.assign(data, { kinds, sources });
  takeCards({ cards: top, gone: [], isNew: false });
  sortCards();
  show();
  byId("tally").replaceChildren("Fetching the other cases…");
}

async function follow() {
  await trying(byId("list"), null, showTop);
  for (;;) {
    const start = performance.now();
    try {
      await followOnce();
      await pause(PAUSE_MS - (performance.now() - start));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const since = `No connection to the desk since ${readersClock.format(lastHeard)}. What you see may be out of date, and what you type is kept.`;
      byId("connection").textContent = error.status === 401 ? "You are signed out. Open your link again, or ask the owner for a new one." : since;
      await pause(RETRY_MS);
    }
  }
}

async function greet() {
  const { name, role } = await ask("GET", "/api/me");
  desk.isOwner = role === "owner";
  for (const part of all("#bar .owners")) part.hidden = !desk.isOwner;
  byId("who").textContent = desk.isOwner ? "" : name;
}

controlsOf = deskControls;
Object.assign(view, { place: null, dot: null, claim: null }); // They were of another overview.
takeOverview(data);
sortCards();
for (const start of [startListing, startPage, startName, startCorrecting, startPins, startRegrouping, startDropping, startAdding, startTeam, startModel]) start();
for (const opener of all("[data-opens]")) {
  opener.addEventListener("click", () => {
    openDialog(opener.dataset.opens);
    byId(opener.dataset.opens).dispatchEvent(new Event("opened"));
  });
}
for (const name of ["pointerdown", "pointerup", "pointercancel", "contextmenu", "blur"]) {
  addEventListener(name, () => { isPressing = name === "pointerdown"; });
}
follow();
