// The page's one tooltip. An element has one by its `data-tip`, which holds HTML that Python has escaped.
import { html, targetOf } from "#modules/core/elements.js";

const tip = html("div", { class: "ed-tip", role: "tooltip", hidden: "" });
/** @type {HTMLElement | undefined} The element whose `data-tip` is shown. */
let owner;

export function hideTip() {
  owner = undefined;
  tip.hidden = true;
}

/**
 * Show HTML below a box, or above it where there is no room. With no content the tooltip is hidden.
 * @param {string | undefined} content
 * @param {{ left: number, top: number, bottom: number }} box
 */
export function showTip(content, box) {
  hideTip();
  if (!content) return;
  tip.hidden = false;
  tip.innerHTML = content;
  if (!tip.isConnected) document.body.append(tip);
  const fitsBelow = box.bottom + tip.offsetHeight + 12 < innerHeight;
  tip.style.left = `${Math.max(8, Math.min(box.left, innerWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${fitsBelow ? box.bottom + 6 : box.top - tip.offsetHeight - 6}px`;
}

/** @param {Element | undefined} element */
function showTipOf(element) {
  const found = /** @type {HTMLElement | null | undefined} */ (element?.closest("[data-tip]"));
  if (!found?.isConnected) {
    hideTip();
    return;
  }
  showTip(found.dataset.tip, found.getBoundingClientRect());
  owner = found;
}

/** After a drawing, which may have moved, changed or removed what the tooltip is about. */
export function refreshTip() {
  if (!tip.hidden) showTipOf(owner);
}

/**
 * Show the tooltip of whatever is pointed at, tapped or focused.
 * @param {HTMLElement} root
 */
export function offerTips(root) {
  for (const name of ["mouseover", "focusin", "pointerup"]) {
    root.addEventListener(name, (event) => showTipOf(targetOf(event)));
  }
  for (const name of ["mouseleave", "focusout"]) root.addEventListener(name, hideTip);
  root.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") hideTip();
  });
  const followScroll = () => {
    if (owner === document.activeElement) showTipOf(owner);
    else hideTip();
  };
  addEventListener("scroll", followScroll, true);
}
