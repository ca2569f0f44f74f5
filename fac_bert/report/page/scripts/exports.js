// Chosen lines as text for a chat, as a sheet, and as points for a map.
/* global capitalised, data, isoOf, machineWarning, markInWords, markOf, notesOf, rowOf, spelled, stateOf, valuesOf, whereabouts */
/* exported actionList, chatText, geoJsonOf, whoIsThere */

/** @typedef {{card: any, wording: any, post: any}} Chosen */

/**
 * A line break or a change of direction in a post could pass for the next entry's heading.
 * @param {string} text
 */
const oneLine = (text) => text.replace(/[\u202a-\u202e\u2066-\u2069]/g, "").replace(/[\s\p{Cc}]+/gu, " ").trim();
/** @param {any} post */
const timeOf = (post) => (post.minute === null ? "" : spelled(post.minute) + data.zone);
/** @param {any} post */
const referenceOf = (post) => [post.id && `id ${post.id}`, rowOf(post, true)].filter(Boolean).join(", ");

/**
 * @param {any} card
 * @returns {{position: ?number[], precision: string}}
 */
function spotOf(card) {
  if (card.case) return card.case;
  const [, position = null, precision = "none"] = data.dots[card.dots[0]] ?? [];
  return { position, precision };
}

/**
 * Counts that differ are both given, and never added up.
 * @param {any} card
 */
function whoIsThere(card) {
  const people = valuesOf(card, "people").join(" or ");
  const others = ["vulnerable", "animals", "name"].flatMap((kind) => valuesOf(card, kind));
  return [people && `${people} ${people === "1" ? "person" : "people"}`, ...others].filter(Boolean).join(", ");
}

/** @param {Chosen[]} lines */
function chatText(lines) {
  return lines.map(({ card, wording, post }, at) => {
    const [mark, own] = [markOf(card), card.case];
    const { position, precision } = spotOf(card);
    const what = card.needs.join(", ").toUpperCase() || (card.isCall ? "CALL FOR HELP" : data.kinds[card.kind][0]);
    const phones = valuesOf(card, "phone").join(", ");
    const state = [own?.isPossible && "Only a possible call", own?.isRescued && "Reported rescued", mark?.state && markInWords(mark)];
    return [
      [`${own?.ids[0] ?? at + 1}. ${what}`, card.where, timeOf(post)].filter(Boolean).join(" | "),
      `“${wording.text}”`,
      machineWarning(card),
      whoIsThere(card) && capitalised(whoIsThere(card)),
      phones && `Phone: ${phones}`,
      // A chat app makes a pin of any coordinates, so those of a town's centre are left out.
      own && whereabouts(precision === "town" ? { ...own, spot: own.town } : own) + (["house", "street"].includes(precision) ? ` (${position?.join(", ")})` : ""),
      !own && precision === "position" && `Position: ${position?.join(", ")}`,
      ...valuesOf(card, "link").map((link) => `Map link: ${link}`),
      `Source: ${[post.author, post.link ?? referenceOf(post)].filter(Boolean).join(", ")}`,
      [...state, notesOf(card) && `Note: ${notesOf(card)}`].filter(Boolean).join(". "),
    ].filter(Boolean).map(oneLine).join("\n");
  }).join("\n\n");
}

/** @param {unknown} truth */
const yesOrNothing = (truth) => (truth ? "yes" : "");

/**
 * A heading, its HXL tag, and its cell.
 * @type {[string, string, (line: Chosen) => string | number | null | undefined][]}
 */
const COLUMNS = [
  ["Need", "#need", ({ card }) => card.needs.join(", ")],
  ["Place", "#loc+name", ({ card }) => card.where],
  ["Time", "#date+reported", ({ post }) => (post.minute === null ? "" : `${isoOf(post.minute)}:00${data.zone && "Z"}`)],
  ["Source", "#meta+source", ({ post }) => post.author],
  ["Link", "#meta+url", ({ post }) => post.link],
  ["Mark", "#status", ({ card }) => stateOf(card)],
  ["Marked by", "#contact+name", ({ card }) => markOf(card)?.by],
  ["Note", "#description+note", ({ card }) => notesOf(card)],
  ["Post", "#description+post", ({ wording }) => wording.text],
  ["Latitude", "#geo+lat", ({ card }) => spotOf(card).position?.[0]],
  ["Longitude", "#geo+lon", ({ card }) => spotOf(card).position?.[1]],
  ["Precision", "#geo+precision", ({ card }) => spotOf(card).precision],
  // With a word before it, Excel doesn't round a long id.
  ["Reference", "#meta+id", ({ post }) => referenceOf(post)],
  ["Case", "#event+id", ({ card }) => card.case?.ids[0]],
  ["People", "#inneed", ({ card }) => card.case?.people],
  ["Vulnerable", "#inneed+vulnerable+list", ({ card }) => valuesOf(card, "vulnerable").join(", ")],
  ["Animals", "#inneed+animals", ({ card }) => yesOrNothing(valuesOf(card, "animals").length)],
  ["Names", "#contact+name+list", ({ card }) => valuesOf(card, "name").join(", ")],
  ["Phones", "#contact+phone+list", ({ card }) => valuesOf(card, "phone").join(", ")],
  ["Map links", "#geo+url+list", ({ card }) => valuesOf(card, "link").join(" ")],
  ["Reported rescued", "#status+reported", ({ card }) => yesOrNothing(card.case?.isRescued)],
  ["Only a possible call", "#status+possible", ({ card }) => yesOrNothing(card.case?.isPossible)],
  ["Read by a machine", "#meta+machine", ({ card }) => yesOrNothing(machineWarning(card))],
];

/**
 * An apostrophe keeps a spreadsheet from running a cell, also where it splits cells at semicolons
 * and so ignores the quotes. Commas part cells only outside them, and no tab or line break is left.
 * @param {string | number | null | undefined} value
 */
function cellOf(value) {
  if (typeof value === "number") return String(value);
  const text = oneLine(value ?? "").replace(/^(?=[-+=@])|(?<=;)(?=[ "]*[-+=@])/g, "'");
  return `"${text.replaceAll('"', '""')}"`;
}

/** @param {Chosen[]} lines */
function actionList(lines) {
  const rows = lines.map((line) => COLUMNS.map(([, , cell]) => cellOf(cell(line))));
  const headings = [0, 1].map((part) => COLUMNS.map((column) => column[part]));
  return `\ufeff${[...headings, ...rows].map((cells) => cells.join(",")).join("\r\n")}\r\n`;
}

/**
 * As `geojson.py` writes it, with the marks that were made here.
 * @param {Chosen[]} lines
 */
function geoJsonOf(lines) {
  const points = lines.map(({ card, wording }) => {
    const [own, { position, precision }] = [card.case, spotOf(card)];
    const [names, phones, vulnerable] = ["name", "phone", "vulnerable"].map((kind) => valuesOf(card, kind));
    const properties = {
      name: own?.spot || own?.ids[0], id: own?.ids[0], status: stateOf(card), precision, needs: card.needs,
      people: own?.people, vulnerable, animals: valuesOf(card, "animals").length > 0, names, phones,
      address: valuesOf(card, "address").join("; ") || null, town: own?.town || null, links: valuesOf(card, "link"),
      reported_resolved: Boolean(own?.isRescued), possible: Boolean(own?.isPossible), post: wording.text,
    };
    return { type: "Feature", geometry: position && { type: "Point", coordinates: position.toReversed() }, properties };
  });
  const features = points.filter((point) => point.geometry);
  const unplaced = points.filter((point) => !point.geometry).map((point) => point.properties);
  return JSON.stringify({ type: "FeatureCollection", ...data.notices, features, unplaced }, null, 1).replaceAll("<", "\\u003c");
}
