// A post's picture or recording, beside the words that a machine took from it.
/* global data, element */
/* exported machineWarning, mediaOf */

/** @typedef {{kind: string, name: string, status: string, hasWords: number, number: number}} Sent */

/** @param {Sent} sent */
const sentFile = ({ kind, name }) => (name ? `the ${kind} ${name}` : `a ${kind}`);

/**
 * For whoever gets the words without the page.
 * @param {any} card
 */
function machineWarning(card) {
  const files = card.posts.filter((/** @type {any} */ post) => post.media?.hasWords).map((/** @type {any} */ post) => sentFile(post.media));
  return files.length ? `A machine took words from ${files.slice(0, 3).join(", ")}. Check the numbers.` : "";
}

/**
 * @param {Sent} sent
 * @param {string} address
 */
function playerOf(sent, address) {
  if (sent.kind !== "picture") {
    return Object.assign(element("audio"), { controls: true, preload: "none", ariaLabel: sent.name, src: address });
  }
  const picture = Object.assign(element("img"), { loading: "lazy", alt: sent.name, src: address });
  const opener = Object.assign(element("button", "picture", picture), { type: "button", title: "Enlarge", ariaExpanded: false });
  opener.addEventListener("click", () => { opener.ariaExpanded = opener.ariaExpanded !== "true"; });
  return opener;
}

/** @param {{media: ?Sent}} post */
function mediaOf({ media }) {
  if (!media) return null;
  const address = data.mediaPath ? data.mediaPath + media.number : data.media[media.number];
  const what = `${media.kind === "picture" ? "Picture" : "Recording"}${media.hasWords ? "" : ","} ${media.status}`;
  const name = address ? Object.assign(element("a", "", media.name), { href: address, download: media.name }) : media.name;
  const caption = element("figcaption", "",
    element("b", "", what.replace(/\.?$/, ".")), media.hasWords && " Check its numbers and names.", " ", element("bdi", "", name));
  const player = address && playerOf(media, address);
  // A browser lacks some formats. The link still gives the file.
  if (player) player.addEventListener("error", () => player.remove(), true);
  return element("figure", "sent", caption, player);
}
