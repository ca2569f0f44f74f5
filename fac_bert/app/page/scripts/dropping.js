// Files that are dropped on the page, each with its own choices.
/* global ask, button, byId, counted, element, openDialog, ownName, trying */
/* exported startDropping */

const ENCODINGS = {
  "": "UTF-8", cp1252: "Western European", cp1254: "Turkish", cp1250: "Central European", cp1251: "Cyrillic",
  cp1256: "Arabic", cp1253: "Greek", cp1255: "Hebrew", cp1258: "Vietnamese", cp874: "Thai", gb18030: "Chinese, simplified",
  big5: "Chinese, traditional", cp932: "Japanese", cp949: "Korean", "mac-roman": "Old Mac", "utf-16": "UTF-16",
};

/**
 * Each list's name, title and options.
 * @param {any} file
 * @returns {[string, string, string[][]][]}
 */
function listsOf(file) {
  /** @type {(blank: string, names: string[]) => string[][]} */
  const among = (blank, names) => (names.length ? [["", blank], ...names.map((name) => [name, name])] : []);
  const isText = !/\.(xlsx|parquet)$/i.test(file.name);
  const orders = [["", "Choose"], ["day-first", "Day first"], ["month-first", "Month first"]];
  return [
    ["sheet", "Sheet", among("As found", file.sheets.length > 1 ? file.sheets : [])],
    ["encoding", "Encoding", isText ? Object.entries(ENCODINGS) : []],
    ["text_column", "Text column", among(file.textColumn ? `As found: ${file.textColumn}` : "Choose", file.columns)],
    ["second_column", "More text from", among("No other", file.textColumn ? file.columns : [])],
    ["time_column", "Time column", among(file.hasTimes ? "As found" : "None found", file.columns)],
    ["date_order", "Dates", file.hasUnclearDates ? orders : []],
  ];
}

/** @param {File} given */
function dropFile(given) {
  const [about, lists, problem] = [element("div", "", "Sending…"), element("div", "row"), element("p", "problem")];
  const item = element("li", "", element("b", "", element("bdi", "", given.name)), about, lists, problem);
  Object.assign(item, { role: "group", ariaLabel: given.name });
  problem.role = "alert";
  byId("dropped").append(item);

  /** @param {any} file */
  function draw(file) {
    const path = `/api/files/${file.key}`;
    const focused = lists.contains(document.activeElement) && document.activeElement?.getAttribute("name");
    const selects = listsOf(file).filter(([, , options]) => options.length && file.kind !== "marks" && !file.isMedia).map(([name, title, options]) => {
      const select = element("select", "", ...options.map(([value, words]) => new Option(words, value)));
      Object.assign(select, { name, ariaLabel: title, value: file.choice[name] });
      select.addEventListener("change", () => trying(select, problem, async () => draw(await ask("PATCH", path, { [name]: select.value }))));
      return element("label", "", element("span", "", title), select);
    });
    const what = file.kind === "posts" ? counted(file.posts, "post") : `the ${file.kind}`;
    const add = button("boxed main", `Add ${what}`, () => trying(item, problem, async () => {
      const { notes } = await ask("POST", path, { by: ownName() });
      about.replaceChildren(...notes.map((/** @type {string} */ note) => element("p", "", note)));
      lists.replaceChildren(button("boxed", "Clear", () => item.remove()));
      lists.firstChild.focus();
    }));
    const remove = button("boxed", "Remove", () => trying(item, problem, async () => {
      await ask("DELETE", path);
      item.remove();
    }));
    about.replaceChildren(...file.first ? [element("p", "quiet", "Its first post: ", element("bdi", "", file.first))] : []);
    lists.replaceChildren(...selects, ...file.problem ? [] : [add], remove);
    problem.textContent = file.problem;
    if (focused) lists.querySelector(`[name=${focused}]`)?.focus();
  }
  trying(item, problem, async () => {
    try {
      draw(await ask("POST", `/api/files?name=${encodeURIComponent(given.name)}`, given));
    } catch (error) {
      about.replaceChildren();
      throw error;
    }
  });
}

function startDropping() {
  const picker = /** @type {HTMLInputElement} */ (byId("files"));
  picker.addEventListener("change", () => {
    for (const file of picker.files ?? []) dropFile(file);
    picker.value = ""; // So that the same file can be chosen again.
  });
  addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    if (!byId("dropping").hasAttribute("open")) openDialog("dropping");
    for (const file of event.dataTransfer.files) dropFile(file);
  });
}
