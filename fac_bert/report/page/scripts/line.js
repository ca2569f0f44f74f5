// @ts-nocheck
// One line of the list: a case or a post, and its other posts.

const COPIES_AT_ONCE = 50;
const chosen = new Map(); // For each chosen card, the match that was on screen.

// Its three kinds of marks may overlap. Spans count code points.
function textOf(wording) {
  const characters = Array.from(wording.text);
  const layers = [["mark", "", wording.spans], ["span", "need", wording.needSpans], ["span", "place", wording.placeSpans]];
  const edges = [...new Set([0, characters.length, ...layers.flatMap(([, , spans]) => spans.flat())])];
  edges.sort((a, b) => a - b);
  const text = element("p", "text");
  edges.slice(1).forEach((end, at) => {
    let piece = characters.slice(edges[at], end).join("");
    for (const [tag, className, spans] of layers) {
      if (spans.some(([first, last]) => first < end && end <= last)) piece = element(tag, className, piece);
    }
    text.append(piece);
  });
  text.dir = wording.isRightToLeft ? "rtl" : "ltr";
  return text;
}

function linkTo(post) {
  if (!/^https?:\/\//i.test(post.link ?? "")) return null;
  return Object.assign(element("a", "", "Original"), { href: post.link, target: "_blank", rel: "noopener noreferrer" });
}

// All of one post, so that no time stands beside another post's row.
const factsOf = (post) => [
  post.minute !== null && element("span", "", spelled(post.minute)),
  post.author && element("bdi", "author", post.author),
  post.id && element("bdi", "", `id ${post.id}`),
  element("bdi", "", rowOf(post)),
  linkTo(post),
];

function tagsOf(card) {
  const [name, isUrgent] = data.kinds[card.kind];
  const language = card.language && card.language !== "und" && languageNames.of(card.language);
  // A case has the reason for its rank instead.
  const showsUrgency = data.showsUrgency && card.urgency !== null && !card.isCall && (card.case || view.queue === "first");
  return element("p", "tags",
    card.isOutside && !card.case && element("span", "tag", "Outside the area"),
    card.news && element("span", "tag new", card.news === "new" ? "New" : "Asked again"),
    ...card.needs.map((need) => element("span", "tag asked", capitalised(need))),
    card.isCall && !card.needs.length && element("span", "tag asked", "Call for help"),
    card.case && card.where && !valuesOf(card, "address").length && element("bdi", "tag where", card.where),
    showsUrgency && element("span", "", `urgency ${card.urgency}`),
    element("bdi", isUrgent ? "kind urgent" : "kind", name),
    card.confidence !== null && element("span", "", `${card.confidence}% sure`),
    card.language && element("span", "flag", "Other language", language && `: ${language}?`),
  );
}

// The count of a line's posts opens the others, each with its own time, author and link.
function copiesOf({ card, wording: shown, post: lead, posts }) {
  const total = card.posts.length;
  if (total === 1) return [];
  const list = element("ul", "wordings");
  const more = button("link", "Show more posts", () => addCopies());
  let others;
  function addCopies() {
    others ??= card.wordings.flatMap((wording) => wording.posts.filter((post) => post !== lead)
      .map((post, at) => [!at && wording !== shown && wording, post]));
    more.parentElement?.remove();
    for (const [wording, post] of others.splice(0, COPIES_AT_ONCE)) {
      const news = post.isNew && element("span", "tag new", "New");
      list.append(element("li", "", wording && textOf(wording), mediaOf(post), element("p", "facts", news, ...factsOf(post))));
    }
    if (others.length) list.append(element("li", "", more));
  }
  const opener = button("copies", `${posts < total ? `${number(posts)} of ` : ""}${counted(total, "post")}`, () => {
    if (!others) addCopies();
    opener.ariaExpanded = list.hidden;
    list.hidden = !list.hidden;
  });
  opener.ariaExpanded = false;
  list.hidden = true;
  return [opener, list];
}

// All of a line but its controls.
function bodyOf(match, rank) {
  const { card, wording, post } = match;
  const box = Object.assign(element("input"), { type: "checkbox", checked: chosen.has(card), ariaLabel: `Choose line ${rank}` });
  box.addEventListener("change", () => {
    if (box.checked) chosen.set(card, match);
    else chosen.delete(card);
    showChosen();
  });
  const [opener, copies] = copiesOf(match);
  const added = wording === card.wordings[0] && card.added
    && element("p", "added", "Copies add: ", element("bdi", "", card.added));
  // A case's address may be from a picture among its other posts.
  const elsewhere = card.case && !post.media && machineWarning(card) && element("p", "sent", machineWarning(card));
  return [
    element("label", "choose", box, element("span", "", number(rank))),
    card.case && caseHeading(card), textOf(wording), mediaOf(post), elsewhere, card.case && factsOfCase(card), tagsOf(card),
    element("p", "facts", ...factsOf(post), opener), added, card.case && caseLinks(card), copies,
  ].filter(Boolean);
}

/** @type {(line: any) => HTMLElement} */
let controlsOf; // A file's, or a desk's.

function lineOf(match, rank) {
  const line = Object.assign(element("li", "post", ...bodyOf(match, rank)), { card: match.card });
  line.append(controlsOf(line));
  return line;
}
