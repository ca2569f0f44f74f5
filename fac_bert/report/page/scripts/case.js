// What a case's card has above its posts: its id, why it stands where it does, and what is known.
/* global NO_FILTERS, button, cardsOf, counted, data, element, openPosts, textOf */
/* exported caseHeading, caseLinks, factsOfCase, valuesOf, whereabouts */

/**
 * @typedef {{kind: string, value: string, wording: number, spans: number[][], by: string}} Fact
 * @typedef {{
 *   ids: string[], isPossible: number, reason: string, facts: Fact[], evidence: string,
 *   waited?: string, town: string, position: ?number[], precision: string, spot: string,
 *   people: ?number, isRescued: number,
 * }} Case
 * @typedef {{case: Case, likely: number[], isOutside: number, wordings: any[]}} CaseCard
 */

const FACT_NAMES = {
  address: "Address", position: "Position", link: "Map link", people: "People", vulnerable: "Vulnerable",
  animals: "Also", name: "Names", phone: "Phones", hotline: "Hotline?", rescued: "Reported",
};
const NAMED_DOUBLES = 3;

/**
 * @param {{case: ?Case}} card
 * @param {string} kind
 */
const valuesOf = (card, kind) => (card.case?.facts ?? []).filter((fact) => fact.kind === kind).map((fact) => fact.value);

/**
 * How exact its position is, and what is there.
 * @param {Case} own
 */
const whereabouts = (own) => [data.exactness[own.precision], own.spot].filter(Boolean).join(": ");

/** @param {CaseCard} card */
function caseHeading({ case: own, isOutside }) {
  return element("p", "case-heading",
    element("b", "case-id", own.ids[0]),
    own.isRescued && element("span", "tag rescued", "Reported rescued"),
    isOutside && element("span", "tag", "Outside the area"),
    element("span", "reason", own.reason, own.waited && ` · waiting ${own.waited}`),
  );
}

/**
 * Each value opens the post that it came from, with its words marked.
 * @param {CaseCard} card
 */
function factsOfCase(card) {
  const quote = Object.assign(element("blockquote", "quote"), { hidden: true });
  /** @type {HTMLButtonElement[]} */
  const openers = [];
  /** @param {Fact} fact */
  function opener(fact) {
    const made = button("fact", element("bdi", fact.by && "corrected", fact.value), () => {
      const opens = made.ariaExpanded !== "true";
      for (const each of openers) each.ariaExpanded = String(opens && each === made);
      const wording = { ...card.wordings[fact.wording], spans: fact.spans, needSpans: [], placeSpans: [] };
      if (fact.by) quote.replaceChildren("Corrected by ", element("bdi", "", fact.by), ".");
      else quote.replaceChildren(textOf(wording), fact.spans.length ? "" : "It came with this post, outside its words.");
      quote.hidden = !opens;
    });
    made.ariaExpanded = "false";
    openers.push(made);
    return made;
  }
  const rows = Object.entries(FACT_NAMES).flatMap(([kind, name]) => {
    const own = card.case.facts.filter((fact) => fact.kind === kind);
    const doubt = kind === "people" && own.length > 1 && element("span", "differ", "posts differ");
    return own.length ? [element("div", kind, element("dt", "", name), element("dd", "", ...own.map(opener), doubt))] : [];
  });
  const map = element("div", `precision ${card.case.precision}`,
    element("dt", "", "Map"), element("dd", "", element("bdi", "", whereabouts(card.case))));
  return element("div", "known", element("dl", "", ...rows, map), quote);
}

/**
 * Why its posts are one case, and which other cases may be the same.
 * @param {CaseCard} card
 */
function caseLinks(card) {
  const { evidence } = card.case;
  const doubles = card.likely.map((group) => {
    /** @type {[string, number[]]} */
    const [reason, members] = data.likely[group];
    const named = cardsOf(members.slice(0, NAMED_DOUBLES + 1)).filter((other) => other !== card && other.case);
    if (!named.length) return null;
    const others = members.length - 1 > NAMED_DOUBLES ? counted(members.length - 1, "other case")
      : named.map((other) => other.case.ids[0]).join(", ");
    const compare = button("link", others, () => openPosts({ ...NO_FILTERS, queue: "all", cards: members }));
    return element("p", "likely", "May be the same as ", compare, `: ${reason}.`);
  });
  return element("div", "links", evidence && element("p", "joined", `Joined by ${evidence}.`), ...doubles);
}
