// What a person can say of a line at the desk. These stay in place while the line above them changes.
/* global Refusal, ask, button, byId, cardsById, conflictOf, contentOf, desk, element, historyOf, isSilent, keep, markInWords, nameOf,
  openCorrection, openMerge, openSplit, recall, stateOf, statusInWords, trying */
/* exported deciderOf, deskControls, inDialog, ownName */

const DECISION_MS = 30000;

/** The owner's, which a colleague's invitation settles for them. */
const ownName = () => (desk.isOwner && /** @type {HTMLInputElement} */ (byId("name")).value.trim()) || null;

/**
 * `version` is that of the case as the person saw it.
 * @param {any} card
 * @param {object} decision
 * @param {?number} version
 */
async function decide(card, decision, version) {
  const decided = await ask("POST", `/api/cases/${nameOf(card)}/decisions`, { ...decision, version, by: ownName() }, DECISION_MS);
  if (card.version === version) card.version = decided.version; // Or their next would conflict with their own.
}

/**
 * For a form, which may be open for long. A new post doesn't make what it says wrong, so it sends
 * no version. But a post that has left the case may.
 * @param {any} card
 */
function deciderOf(card) {
  const keysNow = () => (cardsById.get(card.id)?.posts ?? []).map((/** @type {any} */ post) => post.keys[0]);
  const keys = keysNow();
  return async (/** @type {object} */ decision) => {
    const left = new Set(keysNow());
    if (!keys.every((/** @type {string} */ key) => left.has(key))) {
      throw new Refusal("This case has been split or merged meanwhile. Look at it again.", 0);
    }
    await decide(card, decision, null);
  };
}

/**
 * Does the work of a dialog's form, and closes it unless that fails.
 * @param {string} id
 * @param {() => Promise<unknown>} work
 */
function inDialog(id, work) {
  const dialog = /** @type {HTMLDialogElement} */ (byId(id));
  return trying(dialog, dialog.querySelector(":scope > .problem"), async () => {
    await work();
    dialog.close();
  });
}

/**
 * One more post is no reason to refuse a crew, but it may be one not to close the case.
 * @param {any} card
 */
async function take(card) {
  const steps = card.history.length;
  try {
    await decide(card, { status: "taken" }, card.version);
  } catch (error) {
    const now = error instanceof Refusal && error.body?.case;
    if (!now || now.history.length !== steps) throw error;
    await decide(card, { status: "taken" }, now.version);
  }
}

/**
 * What is typed is kept in this browser until the desk has it.
 * @param {() => any} cardNow
 * @param {(work: () => Promise<unknown>) => void} attempt
 */
function noteForm(cardNow, attempt) {
  const draft = `note ${cardNow().posts[0].keys[0]}`;
  const note = Object.assign(element("input", "note"), { dir: "auto", maxLength: 2000, ariaLabel: "Note", placeholder: "Note" });
  const form = element("form", "noting", note, element("button", "boxed", "Save note"));
  const opener = button("link", "Add note", () => {
    [form.hidden, opener.hidden] = [false, true];
    note.focus();
  });
  let key = crypto.randomUUID();
  note.value = recall(draft) ?? "";
  [form.hidden, opener.hidden] = [!note.value, Boolean(note.value)];
  note.addEventListener("input", () => keep(draft, note.value || null));
  form.addEventListener("submit", (/** @type {Event} */ event) => {
    event.preventDefault();
    const sent = note.value;
    if (!sent.trim()) return;
    attempt(async () => {
      await decide(cardNow(), { note: sent, key }, null);
      key = crypto.randomUUID();
      if (note.value.startsWith(sent)) note.value = note.value.slice(sent.length);
      keep(draft, note.value || null);
    });
  });
  return [opener, form];
}

/**
 * "Take" never lets go: the case may have become a colleague's a moment before the press.
 * @param {any} line
 */
function deskControls(line) {
  const [status, conflict] = [element("bdi", "status"), element("bdi", "conflict")];
  const refusal = Object.assign(element("p", "refusal"), { role: "alert" });
  const silence = element("span", "tag asked", "Silent for over an hour");
  const controls = Object.assign(element("div", "marking"), { role: "group", ariaLabel: "Decide on this line" });
  /** @param {() => Promise<unknown>} work */
  const attempt = (work) => trying(controls, refusal, work);
  /** @param {object} decision */
  const saying = (decision) => () => attempt(() => decide(line.card, decision, line.card.version));
  const states = {
    taken: button("state taken", "Take", () => attempt(() => take(line.card))),
    done: button("state done", "Done", saying({ status: "done" })),
    dismissed: button("state dismissed", "Dismiss", saying({ status: "dismissed" })),
  };
  const reopen = button("link", "Open again", saying({ status: "open" }));
  const confirm = button("link", "This is a call", saying({ call: true }));
  const deny = button("link", "Not a call", saying({ call: false }));
  const split = button("link", "Split", () => openSplit(line.card));
  const [addNote, note] = noteForm(() => line.card, attempt);
  const history = historyOf((step) => attempt(() => decide(line.card, { undo: step.decision }, null)));

  function draw() {
    const { card } = line;
    const state = line.dataset.state = stateOf(card);
    for (const [name, toggle] of Object.entries(states)) toggle.ariaPressed = String(state === name);
    const hadFocus = controls.contains(document.activeElement);
    reopen.hidden = state === "open";
    confirm.hidden = card.isCall && !desk.check.some((id) => id === card.id);
    deny.hidden = !card.case || card.case.doubtedBy === "person";
    split.hidden = !card.case || card.posts.length < 2;
    silence.hidden = !isSilent(card);
    status.textContent = statusInWords(card);
    conflict.textContent = conflictOf(card).map((mark) => `Conflict: also ${markInWords(mark)}.`).join(" ");
    history.draw(card);
    if (hadFocus && !(controls.contains(document.activeElement) && document.activeElement?.checkVisibility())) {
      states.taken.focus({ preventScroll: true });
    }
  }
  controls.append(
    element("span", "states", ...Object.values(states)), addNote, confirm, deny,
    button("link", "Correct", () => openCorrection(line.card)), button("link", "Merge", () => openMerge(line.card)),
    split, reopen, status, silence, conflict, refusal, note, history.element,
  );
  line.content = contentOf(line.card);
  line.addEventListener("marks", draw);
  draw();
  return controls;
}
