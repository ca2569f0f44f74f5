// @ts-nocheck
// Brings the page to life.

for (const opener of all("[aria-controls]")) {
  opener.addEventListener("click", () => {
    const panel = byId(opener.getAttribute("aria-controls"));
    opener.ariaExpanded = panel.hidden;
    panel.hidden = !panel.hidden;
  });
}
for (const opener of all(".show-all")) {
  const label = opener.textContent;
  opener.addEventListener("click", () => {
    const isWhole = opener.closest("section").classList.toggle("unfolded");
    [opener.ariaExpanded, opener.textContent] = [isWhole, isWhole ? "Show fewer" : label];
  });
}
for (const codes of all(".languages")) {
  codes.textContent = codes.textContent.split(", ").map((code) => languageNames.of(code)).join(", ");
}

recallMarks();
startList();
startHandover();
startTimeline();
startMap();
document.body.classList.add("live");
