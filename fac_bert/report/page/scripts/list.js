// @ts-nocheck
// The list of lines and its controls.

const PAGE_LINES = 20;
const MORE_LINES = 50;
const TYPING_PAUSE_MS = 120;

const form = byId("filters");
const fields = form.elements;
/** @type {any[]} */
let matches = [];

function showMore(count) {
  const list = byId("list");
  const start = list.children.length;
  const added = matches.slice(start, start + count).map((match, at) => lineOf(match, start + at + 1));
  for (const line of added) list.append(line);
  const left = matches.length - list.children.length;
  byId("more").hidden = !left;
  byId("more").textContent = `Show more (${number(left)} left)`;
  byId("everywhere").hidden = left > 0 || view.queue === "all";
  return added;
}

function showHeading(found = matches) {
  const tab = document.querySelector(`[data-queue="${view.queue}"]`);
  const posts = found.reduce((sum, match) => sum + match.posts, 0);
  const tally = posts ? `${counted(posts, "post")} in ${counted(found.length, "line")}` : "No posts";
  byId("heading").textContent = tab.firstChild.textContent.trim();
  byId("tally").replaceChildren(tally, ...filtersInWords().flatMap((words) => [" ", element("bdi", "filter", words)]));
  byId("clear").hidden = !isFiltered();
  byId("choose-all").hidden = !found.length;
  byId("choose-all").textContent = found.length > 1 ? `Choose all ${number(found.length)}` : "Choose it";
  document.body.classList.toggle("filtered", isFiltered() || view.queue !== "first");
  for (const each of all("[data-queue]")) each.ariaCurrent = each === tab;
  for (const each of all("[data-explains]")) each.hidden = each.dataset.explains !== view.queue;
}

function show() {
  matches = findMatches();
  byId("list").replaceChildren();
  showMore(view.queue === "sample" ? matches.length : PAGE_LINES);
  showHeading();
  showOverview();
  showTimeline();
  keepView();
  byId("list").dispatchEvent(new Event("listed"));
}

function showFields() {
  for (const name of ["words", "need", "mark", "kind", "order"]) fields[name].value = view[name] ?? "";
  for (const name of ["from", "until"]) fields[name].value = view[name] === null ? "" : isoOf(view[name]);
}

function changeView(change) {
  view = { ...view, ...change };
  showFields();
  show();
}

// A count opens exactly the posts that it counts under the filter, and the list may be out of sight.
function openPosts(filters) {
  changeView(filters);
  goToList();
}

function goToList() {
  byId("heading").focus({ preventScroll: true });
  const { top } = byId("heading").getBoundingClientRect();
  if (top < 0 || top > innerHeight * 0.6) byId("explorer").scrollIntoView();
}

function readField({ name, value }) {
  if (name === "from" || name === "until") return value ? Date.parse(`${value}Z`) / MINUTE_MS || null : null;
  if (name === "kind") return value ? Number(value) : null;
  return value;
}

function startList() {
  let typing;
  form.addEventListener("input", ({ target }) => {
    // Whoever looks for a place wants every post about it, not those among the first hundred.
    if (view.queue === "first" && !["order", "mark"].includes(target.name)) view.queue = "all";
    if (view.cards) view.queue = "all";
    view = { ...view, cards: null, [target.name]: readField(target) };
    keepView();
    clearTimeout(typing);
    if (target === fields.words) typing = setTimeout(show, TYPING_PAUSE_MS);
    else show();
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  byId("clear").addEventListener("click", () => openPosts({ ...NO_FILTERS, order: "" }));
  byId("everywhere").addEventListener("click", () => { changeView({ queue: "all", cards: null }); goToList(); });
  byId("more").addEventListener("click", () => {
    showMore(MORE_LINES)[0].querySelector("input").focus({ preventScroll: true });
  });
  for (const tab of all("[data-queue]")) {
    tab.addEventListener("click", () => changeView({ ...NO_FILTERS, order: "", queue: tab.dataset.queue }));
  }
  // Paper has no "Show more".
  const showEveryLine = () => document.body.classList.contains("crew") || showMore(matches.length);
  addEventListener("beforeprint", showEveryLine);
  matchMedia("print").addEventListener("change", (media) => media.matches && showEveryLine());
  changeView({});
}
