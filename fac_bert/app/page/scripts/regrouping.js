// The forms that merge two cases and split one.
/* global button, byId, cards, cardsById, data, deciderOf, element, factsOf, inDialog, nameOf, openDialog, textOf */
/* exported openMerge, openSplit, startRegrouping */

const OFFERED_DOUBLES = 8;
const mergeForm = /** @type {any} */ (byId("merge"));
/** @type {(decision: object) => Promise<void>} */
let regroup;

/** A slip in the id would hide a household, so the other case is shown first. */
function showOther() {
  const name = mergeForm.other.value.trim().toUpperCase().replace(/^(?=\d)/, "C");
  const other = cards.find((/** @type {any} */ card) => card.case?.ids.includes(name));
  byId("other-case").hidden = !other;
  byId("other-case").replaceChildren(...other ? [textOf(other.wordings[0])] : []);
  return name;
}

/** @param {any} card */
function openMerge(card) {
  regroup = deciderOf(card);
  /** @type {Set<number>} */
  const ids = new Set(card.likely.flatMap((/** @type {number} */ group) => data.likely[group][1]));
  const doubles = [...ids].map((id) => cardsById.get(id)).filter((each) => each && each !== card);
  byId("doubles").replaceChildren(...doubles.slice(0, OFFERED_DOUBLES).map((other) => button("boxed", nameOf(other), () => {
    mergeForm.other.value = nameOf(other);
    showOther();
  })));
  mergeForm.reset();
  showOther();
  openDialog("merging", `Merge ${nameOf(card)}`);
}

/** @param {any} card */
function openSplit(card) {
  regroup = deciderOf(card);
  byId("leaving").replaceChildren(...card.wordings.flatMap((/** @type {any} */ wording) => wording.posts.map((/** @type {any} */ post) => {
    const box = Object.assign(element("input"), { type: "checkbox", name: "posts", value: post.keys[0] });
    const about = element("div", "", textOf(wording), element("p", "facts", ...factsOf(post)));
    return element("li", "", element("label", "tick", box, about));
  })));
  openDialog("splitting", `Split ${nameOf(card)}`);
}

function startRegrouping() {
  mergeForm.addEventListener("input", showOther);
  mergeForm.addEventListener("submit", (/** @type {Event} */ event) => {
    event.preventDefault();
    inDialog("merging", () => regroup({ merge: showOther() }));
  });
  byId("split").addEventListener("submit", (event) => {
    event.preventDefault();
    const split = new FormData(/** @type {HTMLFormElement} */ (byId("split"))).getAll("posts");
    if (split.length) inDialog("splitting", () => regroup({ split }));
  });
}
