// What the guide's step points at is ringed, and brought into the part of the window that the guide leaves free.
encdec.widgets.pointer = (element) => {
  const dock = element.parentElement;
  const ring = element.appendChild(document.createElement("style"));
  const reserve = (height) => document.body.style.setProperty("--guide", `${height}px`);
  const resized = new ResizeObserver(() => reserve(dock.offsetHeight));
  resized.observe(dock);
  let shown;

  const bringIntoView = (selector) => {
    const target = document.querySelector(selector);
    if (!target) return;
    const behavior = matchMedia("(prefers-reduced-motion: reduce)").matches ? "instant" : "smooth";
    const sheet = target.closest(".downwards .opened");
    if (sheet) sheet.scrollTop += target.getBoundingClientRect().bottom - sheet.getBoundingClientRect().bottom + 24;
    const whole = target.closest(".opened") || target.closest(".network:not(.downwards)")?.querySelector(".flow");
    const seen = sheet ? document.querySelector(".network .now") : whole || target;
    // As near the top of the page as will do, since most steps ask for the input box.
    const { top } = seen.getBoundingClientRect();
    // Forcing a rival rewrites all that lies below it.
    const { bottom } = (target.matches(".downwards [data-rivals]") ? target.closest(".flow") : seen).getBoundingClientRect();
    const free = sheet ? sheet.getBoundingClientRect().top : innerHeight - dock.offsetHeight;
    const room = target.closest(".downwards") ? 110 : 12; // for the player, which stays on top
    const wanted = scrollY + Math.min(bottom + 6 - free, top - room);
    const title = document.querySelector(".masthead").getBoundingClientRect().bottom + scrollY; // whole, or not at all
    scrollTo({ top: wanted > 0 ? Math.max(wanted, title) : 0, behavior });
  };

  return {
    draw({ step, target }) {
      ring.textContent = `.panel ${target} { outline: 3px solid var(--ed-accent) !important; outline-offset: 3px; border-radius: 8px; }`;
      if (step === shown) return;
      if (!shown) dock.querySelector(".onwards").focus({ preventScroll: true });
      shown = step;
      reserve(dock.offsetHeight);
      document.addEventListener("encdec:drawn", () => bringIntoView(target), { once: true });
    },
    remove() {
      resized.disconnect();
      reserve(0);
    },
  };
};
