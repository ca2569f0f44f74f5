// @ts-nocheck
// What leaves the page: the chosen lines, as text or as a file.

const download = (kind, ending, type, text) => saveBlob(kind, ending, new Blob([text], { type }));

function saveBlob(kind, ending, blob) {
  const now = new Date(Date.now() - new Date().getTimezoneOffset() * MINUTE_MS).toISOString();
  const title = plain(document.title).match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-").slice(0, 60);
  const name = [title, data.isRedacted && "redacted", kind, now.slice(0, 19).replace(/\D/g, "")];
  const href = URL.createObjectURL(blob);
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

function startName() {
  byId("name").value = recall("name") ?? "";
  byId("name").addEventListener("input", () => keep("name", byId("name").value));
}

function startHandover() {
  byId("choose-all").addEventListener("click", () => {
    chosen.clear();
    for (const match of findMatches()) chosen.set(match.card, match);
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
}
