// @ts-nocheck
// What leaves the page: chosen lines as text or as a sheet, and marks as a file.

// A line break or a change of direction in a post could pass for the next entry's heading.
const oneLine = (text) => text.replace(/[\u202a-\u202e\u2066-\u2069]/g, "").replace(/[\s\p{Cc}]+/gu, " ").trim();
const timeOf = (post) => (post.minute === null ? "" : spelled(post.minute) + data.zone);
const referenceOf = (post) => [post.id && `id ${post.id}`, rowOf(post, true)].filter(Boolean).join(", ");
const dotOf = (card) => data.dots[card.dots[0]] ?? ["", null, false];

function chatText(lines) {
  return lines.map(({ card, wording, post }, at) => {
    const mark = markOf(card);
    const [, position, isOwn] = dotOf(card);
    const what = card.needs.join(", ").toUpperCase() || (card.isCall ? "CALL FOR HELP" : data.kinds[card.kind][0]);
    return [
      [`${at + 1}. ${what}`, card.where, isOwn && position.join(", "), timeOf(post)].filter(Boolean).join(" | "),
      `“${wording.text}”`,
      `Source: ${[post.author, post.link ?? referenceOf(post)].filter(Boolean).join(", ")}`,
      [markInWords(mark), mark?.note && `Note: ${mark.note}`].filter(Boolean).join(". "),
    ].filter(Boolean).map(oneLine).join("\n");
  }).join("\n\n");
}

// A heading, its HXL tag, and its cell.
const SHEET = [
  ["Need", "#need", ({ card }) => card.needs.join(", ")],
  ["Place", "#loc+name", ({ card }) => card.where],
  ["Time", "#date+reported", ({ post }) => (post.minute === null ? "" : `${isoOf(post.minute)}:00${data.zone && "Z"}`)],
  ["Source", "#meta+source", ({ post }) => post.author],
  ["Link", "#meta+url", ({ post }) => post.link],
  ["Mark", "#status", ({ card }) => stateOf(card)],
  ["Marked by", "#contact+name", ({ card }) => markOf(card)?.by],
  ["Note", "#description+note", ({ card }) => markOf(card)?.note],
  ["Post", "#description+post", ({ wording }) => wording.text],
  ["Latitude", "#geo+lat", ({ card }) => dotOf(card)[1]?.[0]],
  ["Longitude", "#geo+lon", ({ card }) => dotOf(card)[1]?.[1]],
  ["Coordinates of", "#geo+precision", ({ card }) => {
    const [name, position, isOwn] = dotOf(card);
    return position && (isOwn ? "the post" : `the town of ${name}`);
  }],
  // With a word before it, Excel doesn't round a long id.
  ["Reference", "#meta+id", ({ post }) => referenceOf(post)],
];

// An apostrophe keeps a spreadsheet from running a cell, also where it splits cells at semicolons
// and so ignores the quotes. Commas part cells only outside them, and no tab or line break is left.
function cellOf(value) {
  if (typeof value === "number") return String(value);
  const text = oneLine(value ?? "").replace(/^(?=[-+=@])|(?<=;)(?=[ "]*[-+=@])/g, "'");
  return `"${text.replaceAll('"', '""')}"`;
}

function actionList(lines) {
  const rows = lines.map((line) => SHEET.map(([, , cell]) => cellOf(cell(line))));
  const headings = [0, 1].map((part) => SHEET.map((column) => column[part]));
  return `\ufeff${[...headings, ...rows].map((cells) => cells.join(",")).join("\r\n")}\r\n`;
}

function download(kind, ending, type, text) {
  const now = new Date(Date.now() - new Date().getTimezoneOffset() * MINUTE_MS).toISOString();
  const title = plain(document.title).match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-").slice(0, 60);
  const name = [title, data.isRedacted && "redacted", kind, now.slice(0, 19).replace(/\D/g, "")];
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(element("a"), { href, download: `${name.filter(Boolean).join("-")}.${ending}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), MINUTE_MS);
}

function showChosen() {
  byId("chosen").hidden = !chosen.size;
  byId("chosen-count").textContent = `${number(chosen.size)} chosen`;
  all("#list .choose input").forEach((box, at) => { box.checked = chosen.has(matches[at].card); });
}

async function copyChosen() {
  const text = chatText([...chosen.values()]);
  try {
    await navigator.clipboard.writeText(text);
    say(`Copied ${counted(chosen.size, "line")}.`);
  } catch {
    const area = byId("by-hand").querySelector("textarea");
    area.value = text;
    byId("by-hand").showModal();
    area.select();
  }
}

function showMarks() {
  for (const line of all("#list > .post")) line.dispatchEvent(new Event("marks"));
  showProgress();
}

function startHandover() {
  byId("choose-all").addEventListener("click", () => {
    for (const match of matches) chosen.set(match.card, match);
    showChosen();
    byId("copy").focus();
  });
  byId("unchoose").addEventListener("click", () => { chosen.clear(); showChosen(); goToList(); });
  byId("copy").addEventListener("click", copyChosen);
  byId("save-list").addEventListener("click", () => {
    download("action-list", "csv", "text/csv", actionList([...chosen.values()]));
  });
  byId("name").value = recall("name") ?? "";
  byId("name").addEventListener("input", () => keep("name", byId("name").value));
  byId("save-marks").addEventListener("click", () => {
    const own = marksOfThisReport();
    if (own.length) download("marks", "json", "application/json", JSON.stringify({ marks: own }, null, 1));
    say(own.length ? `Saved ${counted(own.length, "mark")}.` : "No line has a mark yet.");
  });
  byId("load-marks").addEventListener("click", () => byId("marks-file").click());
  byId("marks-file").addEventListener("change", async ({ target }) => {
    if (!target.files.length) return;
    say(loadMarks(await target.files[0].text()));
    target.value = ""; // So that the same file can be loaded again.
    show();
    showProgress();
  });
  addEventListener("storage", () => { recallMarks(); showMarks(); });
  addEventListener("beforeunload", (event) => areMarksKept || event.preventDefault());
}
