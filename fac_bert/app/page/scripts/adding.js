// A call that came by phone or radio, and the downloads.
/* global all, ask, byId, fetchOrRefuse, inDialog, keep, ownName, recall, saveBlob, say, trying, DECISION_MS */
/* exported startAdding */

function startTyping() {
  const call = /** @type {any} */ (byId("call"));
  // A call keeps its id until the desk has it, so that to send it again can't add it twice.
  let id = crypto.randomUUID();
  ({ id = id, text: call.text.value = "", phone: call.phone.value = "" } = recall("call") ?? {});
  const typed = () => ({ id, text: call.text.value, phone: call.phone.value });
  call.addEventListener("input", () => keep("call", typed()));
  call.addEventListener("submit", (/** @type {Event} */ event) => {
    event.preventDefault();
    inDialog("typing", async () => {
      await ask("POST", "/api/calls", { ...typed(), by: ownName() }, DECISION_MS);
      id = crypto.randomUUID();
      call.reset();
      keep("call", null);
      say("The call is added.");
    });
  });
}

function startAdding() {
  startTyping();
  for (const opener of all("[data-download]")) {
    opener.addEventListener("click", () => trying(opener, byId("downloads").querySelector(".problem"), async () => {
      const response = await fetchOrRefuse(`/api/downloads/${opener.dataset.download}`);
      const [kind, ending] = opener.dataset.download.split(".");
      saveBlob(kind, ending, await response.blob());
    }));
  }
}
