// The page on which the owner chooses an event.
/* global ask, trying */

/** @param {object} choice */
function openEvent(choice) {
  trying(document.body, document.getElementById("problem"), async () => {
    await ask("POST", "/api/event", choice);
    location.reload();
  });
}

document.forms[0].addEventListener("submit", (event) => {
  event.preventDefault();
  openEvent({ name: new FormData(document.forms[0]).get("name") });
});
for (const opener of document.querySelectorAll("[data-path]")) {
  opener.addEventListener("click", () => openEvent({ path: opener.getAttribute("data-path") }));
}
