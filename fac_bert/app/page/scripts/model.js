// The owner's choices for the model: whether it learns as the team goes, and retraining.
/* global ask, byId, counted, desk, element, number, trying */
/* exported startModel */

const TRAINING_LOOK_MS = 1000;
const CHANGE_WORDS = { lost: "would no longer be calls", gained: "would become calls", labels: "would get another class" };

/** @param {any} changes */
function changesInWords(changes) {
  const among = `${number(changes.compared)} of the ${counted(changes.of, "post")} that nobody has decided`;
  return [
    element("p", "", element("b", "", "A new model is ready."), ` It was tried on ${among}. Your decisions stay as they are.`),
    ...Object.entries(CHANGE_WORDS).map(([kind, words]) => {
      /** @type {[number, string[]]} */
      const [total, texts] = changes[kind];
      const items = texts.map((text) => Object.assign(element("li", "quiet", text), { dir: "auto" }));
      return element("details", "", element("summary", "", `${number(total)} ${words}`), element("ul", "choices", ...items));
    }),
  ];
}

/** @param {object} [change] */
function askModel(change) {
  const dialog = byId("model");
  const problem = dialog.querySelector(".problem");
  return trying(change ? dialog : byId("training"), problem, async () => {
    const model = await ask(change ? "POST" : "GET", "/api/model", change);
    byId("model-name").textContent = model.name + (model.isRetrained ? ", retrained on this event" : "");
    byId("training").textContent = model.step && `${model.step}. You can close this, and come back.`;
    byId("retrain").ariaDisabled = String(Boolean(model.step));
    byId("use-original").hidden = !model.isRetrained;
    byId("new-model").hidden = !model.changes || Boolean(model.step);
    byId("model-changes").replaceChildren(...model.changes ? changesInWords(model.changes) : []);
    problem?.replaceChildren(model.problem);
    if (model.step && dialog.hasAttribute("open")) setTimeout(() => askModel(), TRAINING_LOOK_MS);
  });
}

function startModel() {
  const learns = /** @type {HTMLInputElement} */ (byId("learns"));
  byId("model").addEventListener("opened", () => {
    learns.checked = desk.learns;
    askModel();
  });
  learns.addEventListener("change", () => askModel({ learns: learns.checked }));
  byId("retrain").addEventListener("click", () => askModel({ retrain: true }));
  byId("use-new").addEventListener("click", () => askModel({ use: "new" }));
  byId("use-original").addEventListener("click", () => askModel({ use: "original" }));
}
