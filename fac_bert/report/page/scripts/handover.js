// @ts-nocheck
// What leaves the page: the chosen lines, and marks as a file.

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
  showOverview();
}

function startHandover() {
  byId("choose-all").addEventListener("click", () => {
    chosen.clear();
    for (const match of matches) chosen.set(match.card, match);
    showChosen();
    byId("copy").focus();
  });
  byId("unchoose").addEventListener("click", () => { chosen.clear(); showChosen(); goToList(); });
  byId("copy").addEventListener("click", copyChosen);
  byId("save-list").addEventListener("click", () => {
    download("action-list", "csv", "text/csv", actionList([...chosen.values()]));
  });
  byId("save-map").addEventListener("click", () => {
    download("map", "geojson", "application/geo+json", geoJsonOf([...chosen.values()]));
  });
  byId("print-sheet").addEventListener("click", () => printSheet([...chosen.values()]));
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
  });
  addEventListener("storage", () => { recallMarks(); showMarks(); });
  addEventListener("beforeunload", (event) => areMarksKept || event.preventDefault());
}
