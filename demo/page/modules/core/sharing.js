// The buttons that copy a link to the page as it stands, and the code that embeds it.
import { closestTo, find, html } from "#modules/core/elements.js";

/** @import { Controller } from "#modules/core/controller.js" */

const COPIED = "Copied";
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
 * @param {HTMLElement} root
 * @param {Controller} controller
 * @param {string} selector Of the button.
 * @param {string} what
 * @param {(link: string) => string} write
 */
function offerCopy(root, controller, selector, what, write) {
  root.addEventListener("click", async (event) => {
    if (!closestTo(event, selector)) return;
    await controller.catchUp();
    const lacking = root.querySelector("#ed-lacking")?.textContent;
    if (lacking) controller.notices.show(lacking);
    const text = write(controller.requests.shown?.link ?? "");
    try {
      await navigator.clipboard.writeText(text);
    } catch {
      prompt(`Copy this ${what}:`, text); // the clipboard needs HTTPS or localhost
      return;
    }
    sayCopied(find(root, selector));
  });
}

/** @param {HTMLElement} button */
function sayCopied(button) {
  const label = button.textContent;
  if (label === COPIED) return;
  button.textContent = COPIED;
  setTimeout(() => {
    button.textContent = label;
  }, COPIED_MS);
}

/**
 * @param {HTMLElement} root
 * @param {Controller} controller
 */
export function offerSharing(root, controller) {
  offerCopy(root, controller, "#ed-copy", "link", addressWith);
  offerCopy(root, controller, "#ed-embed", "code", embedCode);
}
