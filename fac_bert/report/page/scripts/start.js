// Brings the page to life.
/* global all, button, byId, languageNames, openPosts, recountOverview, startHandover, startList, startMap, startTimeline */
/* exported renewOverview, startPage */

/** The parts that sum up the posts, also when a desk has sent new ones. */
function renewOverview() {
  for (const count of all("span[data-show]")) {
    const opener = button("opens", null, () => openPosts(JSON.parse(opener.dataset.show)));
    opener.dataset.show = count.dataset.show;
    if (count.dataset.label) opener.ariaLabel = count.dataset.label;
    opener.append(...count.childNodes);
    count.replaceWith(opener);
  }
  for (const opener of all(".show-all")) {
    const label = opener.textContent;
    opener.addEventListener("click", () => {
      const isWhole = opener.closest("section").classList.toggle("unfolded");
      [opener.ariaExpanded, opener.textContent] = [isWhole, isWhole ? "Show fewer" : label];
    });
  }
  recountOverview();
  startTimeline();
  startMap();
}

function startPage() {
  for (const opener of all("[aria-controls]")) {
    opener.addEventListener("click", () => {
      const panel = byId(opener.getAttribute("aria-controls"));
      opener.ariaExpanded = panel.hidden;
      panel.hidden = !panel.hidden;
    });
  }
  for (const codes of all(".languages")) {
    codes.textContent = codes.textContent.split(", ").map((/** @type {string} */ code) => languageNames.of(code)).join(", ");
  }
  renewOverview();
  startList();
  startHandover();
  document.body.classList.add("live");
}
