// The buttons that copy a link to the page as it stands, and the code that embeds it.
import { find, html } from "#modules/core/elements.js";

/** @import { Controller } from "#modules/core/controller.js" */

const COPIED_MS = 1500;

/** @param {string[]} parameters */
function addressWith(...parameters) {
  const query = parameters.filter(Boolean).join("&");
  const page = location.origin + location.pathname;
  return query ? `${page}?${query}` : page;
}

/** @param {string} link */
function embedCode(link) {
  const src = addressWith(link, "embed=1");
  return html("iframe", { src, title: "encdec", width: "100%", height: 720, style: "border: 0" }).outerHTML;
}

/**
 * @param {Controller} controller
 * @param {HTMLElement} button
 * @param {string} what
 * @param {(link: string) => string} write
 */
function offerCopy(controller, button, what, write) {
  const label = button.textContent;
  button.onclick = async () => {
    await controller.catchUp();
    const { link = "", unlinked = {} } = controller.requests.shown ?? {};
    const tooLong = Object.keys(unlinked).join(" and ").replaceAll("_", " ");
    if (tooLong) controller.notices.show(`The link leaves out what is too long for one: ${tooLong}.`);
    else controller.notices.clear();
    const text = write(link);
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      prompt(`Copy this ${what}:`, text); // the clipboard needs HTTPS or localhost
      return;
    }
    button.textContent = "Copied";
    setTimeout(() => {
      button.textContent = label;
    }, COPIED_MS);
  };
}

/**
 * @param {HTMLElement} root
 * @param {Controller} controller
 */
export function offerSharing(root, controller) {
  offerCopy(controller, find(root, "#ed-copy"), "link", addressWith);
  offerCopy(controller, find(root, "#ed-embed"), "code", embedCode);
}
