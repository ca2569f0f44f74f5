// @ts-nocheck
// Who has which line in hand. A mark lists the keys of its line's posts, so it finds them again in
// a later report, however that folds or orders them. Of two marks on a post, the later one holds.

const STATES = ["taken", "done", "dismissed"];
let marks = [];
let markByKey = new Map();
let areMarksKept = true;

const isMark = (mark) => (
  Array.isArray(mark?.keys) && mark.keys.every((key) => typeof key === "string")
  && ["", ...STATES].includes(mark.state) && typeof mark.note === "string"
  && typeof mark.by === "string" && Number.isFinite(new Date(mark.at).getTime())
  && typeof mark.at === "number"
);

function adoptMarks(added) {
  markByKey = new Map();
  for (const mark of [...added, ...marks].sort((a, b) => a.at - b.at)) {
    for (const key of mark.keys) markByKey.set(key, mark);
  }
  marks = [...new Set(markByKey.values())];
}

function recallMarks() {
  const stored = recall("marks");
  adoptMarks(Array.isArray(stored) ? stored.filter(isMark) : []);
}

// Another tab may have marked lines since this one last looked.
function addMarks(added) {
  recallMarks();
  adoptMarks(added);
  areMarksKept = keep("marks", marks);
  if (!areMarksKept) say("This browser won't keep marks. Under Marks, save them to a file before you leave.");
}

function markOf(card) {
  let latest = null;
  if (markByKey.size) {
    for (const post of card.posts) {
      const mark = markByKey.get(post.key);
      if (mark && mark.at >= (latest?.at ?? -Infinity)) latest = mark;
    }
  }
  return latest;
}

const stateOf = (card) => markOf(card)?.state || "open";
const postsSinceMark = (card) => card.posts.filter((post) => !markByKey.has(post.key)).length;

// A mark that is taken off stays as an empty one, so that loading an older file doesn't restore it.
function changeMark(card, change) {
  recallMarks();
  const { state = "", note = "", by = "", at = 0 } = markOf(card) ?? {};
  const name = byId("name").value.trim();
  addMarks([{
    keys: card.posts.map((post) => post.key),
    state, note, ...change,
    by: "state" in change || !state ? name : by, // Adding a note doesn't take a line from its holder.
    at: Math.max(Date.now(), at + 1), // A colleague's clock may be ahead.
  }]);
}

function marksOfThisReport() {
  return [...new Set(cards.map(markOf))].filter(Boolean);
}

// Returns what to tell the reader.
function loadMarks(text) {
  let loaded;
  try {
    loaded = JSON.parse(text).marks;
  } catch {
    loaded = null;
  }
  if (!Array.isArray(loaded) || !loaded.every(isMark)) {
    return "That isn't a file of marks. Choose one that “Save marks” wrote.";
  }
  const before = cards.map(markOf);
  addMarks(loaded.map(({ keys, state, note, by, at }) => ({ keys, state, note, by, at })));
  const changed = cards.map((card, at) => [before[at], markOf(card)]).filter(([a, b]) => a?.at !== b?.at);
  const replaced = changed.filter(([earlier]) => earlier?.state || earlier?.note).length;
  const here = new Set(cards.flatMap((card) => card.posts.map((post) => post.key)));
  const elsewhere = loaded.filter((mark) => !mark.keys.some((key) => here.has(key))).length;
  return [
    `Loaded ${counted(loaded.length, "mark")}, which changed ${counted(changed.length, "line")}.`,
    replaced && `On ${counted(replaced, "line")} it was later than yours, and replaced it.`,
    elsewhere && `Not of this report's posts: ${number(elsewhere)}.`,
  ].filter(Boolean).join(" ");
}
