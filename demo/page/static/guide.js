// What the guide's step points at is ringed, and brought into the part of the window that the guide leaves free.
import { covered, gently, reveal } from "#modules/core/scrolling.js";

export const pointer = (element) => {
  const dock = element.parentElement;
  const ring = element.appendChild(document.createElement("style"));
  const reserve = (height) => document.documentElement.style.setProperty("--guide", `${height}px`);
  const resized = new ResizeObserver(() => reserve(covered()));
  resized.observe(dock);
  let shown;

  // A browser scrolls to what gets the focus only if it is outside the window, and under the guide is not.
  const uncover = ({ target }) => {
    if (!target.closest(".guide, .downwards .opened") && target.matches(":focus-visible") && target.tabIndex >= 0) reveal(target);
  };
  addEventListener("focusin", uncover);

  const bringIntoView = (selector) => {
    const behavior = gently();
    const target = selector && document.querySelector(selector);
    if (!target) return scrollTo({ top: 0, behavior });
    const sheet = target.closest(".downwards .opened");
    if (sheet) sheet.scrollTop += target.getBoundingClientRect().bottom - sheet.getBoundingClientRect().bottom + 24;
    const free = sheet ? sheet.getBoundingClientRect().top : innerHeight - covered();
    const room = target.closest(".downwards") ? 110 : 12; // for the player, which stays on top
    const whole = target.closest(".opened") || target.closest(".network:not(.downwards)")?.querySelector(".flow") || (target.matches(".stepper") && target.closest(".card"));
    const seen = sheet ? document.querySelector(".network .now") : whole && whole.offsetHeight < free ? whole : target;
    // As near the top of the page as will do, since most steps ask for the input box.
    const { top } = seen.getBoundingClientRect();
    // Forcing a rival rewrites all that lies below it, to any length, and a stepper changes all of its card.
    const bottom = target.matches(".downwards [data-rivals]") ? Infinity : (target.matches(".stepper") ? whole : seen).getBoundingClientRect().bottom;
    const wanted = scrollY + Math.min(bottom + 6 - free, top - room);
    const title = document.querySelector(".masthead").getBoundingClientRect().bottom + scrollY; // whole, or not at all
    scrollTo({ top: wanted > 0 ? Math.max(wanted, title) : 0, behavior });
  };

  return {
    draw({ step, target }) {
      ring.textContent = target ? `.panel ${target} { outline: 2px solid var(--ed-accent) !important; outline-offset: 2px; border-radius: 8px; }` : "";
      if (step === shown) return;
      if (!shown) dock.querySelector(".onwards").focus({ preventScroll: true });
      shown = step;
      dock.querySelector(".words").scrollTop = 0;
      reserve(covered());
      document.addEventListener("encdec:drawn", () => bringIntoView(target), { once: true });
    },
    remove() {
      resized.disconnect();
      removeEventListener("focusin", uncover);
      reserve(0);
    },
  };
};
