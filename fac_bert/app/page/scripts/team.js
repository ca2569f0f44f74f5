// The owner's list of colleagues, and the gateways' addresses.
/* global ask, button, byId, element, trying */
/* exported startTeam */

/** @param {() => Promise<unknown>} work */
const changeTeam = (work) => trying(byId("people"), byId("people").querySelector(".problem"), async () => {
  await work();
  showTeam(await ask("GET", "/api/team"));
});

/** @param {{colleagues: string[], isPrivate: boolean, hooks: Record<string, string>}} team */
function showTeam({ colleagues, isPrivate, hooks }) {
  byId("private").hidden = !isPrivate;
  byId("colleagues").replaceChildren(...colleagues.map((name) => {
    const withdraw = button("link", "Take back", () => changeTeam(async () => {
      await ask("DELETE", `/api/team?name=${encodeURIComponent(name)}`);
      byId("invitation").hidden = true;
    }));
    withdraw.ariaLabel = `Take back the invitation of ${name}`;
    return element("li", "", element("bdi", "", name), withdraw);
  }));
  byId("hooks").replaceChildren(...Object.entries(hooks).map(([name, value]) => (
    element("label", "", element("span", "", name), Object.assign(element("input"), { readOnly: true, value }))
  )));
}

function startTeam() {
  const [invite, invitation] = /** @type {any[]} */ ([byId("invite"), byId("invitation")]);
  byId("people").addEventListener("opened", () => changeTeam(async () => { invitation.hidden = true; }));
  invite.addEventListener("submit", (/** @type {Event} */ event) => {
    event.preventDefault();
    changeTeam(async () => {
      const { link, code } = await ask("POST", "/api/team", { name: new FormData(invite).get("name") });
      invite.reset();
      invitation.hidden = false;
      invitation.querySelector("img").src = code;
      Object.assign(invitation.querySelector("input"), { value: link }).select();
    });
  });
}
