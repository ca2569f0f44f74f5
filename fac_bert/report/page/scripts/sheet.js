// The sheet that a crew takes along: the chosen lines on paper, with a page for each area.
/* global byId, counted, counter, data, element, machineWarning, markInWords, markOf, notesOf, readersClock, valuesOf, whereabouts, whoIsThere */
/* exported printSheet */

const NO_AREA = "No town named";
const SHEET_WORDINGS = 3; // Of one case. Later posts often correct the first.

/**
 * @param {string} name
 * @param {string | false | undefined} value
 */
const sheetRow = (name, value) => value && element("div", "", element("dt", "", name), element("dd", "", element("bdi", "", value)));

/** @param {any} card */
function sheetEntry(card) {
  const [own, mark] = [card.case, markOf(card)];
  const coordinates = ["house", "street"].includes(own?.precision) ? ` (${own.position.join(", ")})` : "";
  const flags = [own?.isRescued && "REPORTED RESCUED", card.needs.join(", ").toUpperCase(), own?.reason];
  const others = [...new Set([card.wordings[0], ...card.wordings.toSorted(
    (/** @type {any} */ a, /** @type {any} */ b) => b.posts[0].minute - a.posts[0].minute,
  )])];
  return element("li", "",
    element("h3", "", element("b", "case-id", own?.ids[0]), " ", flags.filter(Boolean).join(" · ")),
    element("dl", "",
      sheetRow("Go to", card.where || "No place given"),
      sheetRow("Map", own && whereabouts(own) + coordinates),
      sheetRow("Who", whoIsThere(card)),
      sheetRow("Phone", valuesOf(card, "phone").join(", ")),
      sheetRow("Check", machineWarning(card)),
      sheetRow("Desk", [mark?.state && markInWords(mark), notesOf(card)].filter(Boolean).join(". ")),
    ),
    ...others.slice(0, SHEET_WORDINGS).map(({ text, isRightToLeft }) => (
      Object.assign(element("p", "words", text), { dir: isRightToLeft ? "rtl" : "ltr" })
    )),
    element("p", "outcome", "☐ Helped   ☐ Nobody there   ☐ Not reached   Time: ________   People: ____"),
  );
}

/** @param {Match[]} lines */
function printSheet(lines) {
  /** @type {Map<string, any[]>} */
  const areas = new Map();
  const named = counter(lines, ({ card }) => card.places.slice(0, 1));
  for (const { card } of lines.toSorted((a, b) => a.card.rank - b.card.rank)) {
    // A name that only one case has is more likely its street than a village.
    const isShared = named(card.places[0]) > 1;
    const area = card.case?.town || (isShared && data.places[card.places[0]]) || NO_AREA;
    areas.set(area, areas.get(area) ?? []).get(area)?.push(card);
  }
  const printed = `${document.title}. Printed ${readersClock.format(Date.now())}. Sorted by a model, and not verified.`;
  byId("sheet").replaceChildren(...[...areas].map(([area, own]) => element("section", "",
    element("h2", "", element("bdi", "", area), `: ${counted(own.length, "case")}`),
    element("p", "quiet", printed),
    element("ol", "", ...own.map(sheetEntry)),
    element("p", "credit", data.notices.attribution),
  )));
  document.body.classList.add("crew");
  addEventListener("afterprint", () => document.body.classList.remove("crew"), { once: true });
  print();
}
