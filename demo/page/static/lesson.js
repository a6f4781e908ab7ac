// A lesson file: every view of every phrase is in the page already, and the address after # says which is shown.
import { html } from "#modules/core/elements.js";
import { Panel } from "#modules/core/panel.js";

export const lesson = function ({ phrases, clouds }, kinds) {
  const root = document.querySelector("main");
  const [tabs, chips] = ["#ed-tabs", ".chips"].map((place) => [...root.querySelectorAll(`${place} > button`)]);
  const views = Object.keys(phrases[0].views);
  const faults = root.querySelector("#ed-faults");
  const dark = matchMedia("(prefers-color-scheme: dark)");
  (dark.onchange = () => document.body.classList.toggle("dark", dark.matches))();

  for (const widget of phrases.flatMap((phrase) => Object.values(phrase.views)).flatMap((view) => Object.values(view.widgets))) {
    if (widget.cloud) widget.cloud = clouds[widget.cloud];
  }

  const shown = () => {
    const [view, number] = location.hash.slice(1).split("-");
    return { view: views.includes(view) ? view : views[0], phrase: phrases[number - 1] ? number - 1 : 0 };
  };

  const send = ({ set = {} }) => {
    if ("view" in set || "phrase" in set) {
      const { view, phrase } = { ...shown(), ...set };
      return (location.hash = `${view}-${phrase + 1}`);
    }
    const notice = html("p", { class: "notice" }, "This is a saved lesson. That needs the running model, in the encdec page.");
    faults.replaceChildren(notice);
    setTimeout(() => notice.remove(), 5000);
  };
  const panel = new Panel(root, { kinds, send });

  const draw = async () => {
    const { view, phrase } = shown();
    const { text, answer, views: drawn } = phrases[phrase];
    tabs.forEach((tab, i) => (tab.ariaSelected = views[i] === view));
    chips.forEach((chip, i) => (chip.ariaPressed = i === phrase));
    root.querySelector("#ed-phrase").textContent = text;
    faults.replaceChildren();
    await panel.draw({ parts: { "ed-answer": answer, "ed-view": drawn[view].html }, widgets: drawn[view].widgets });
    root.dataset.drawn = `${view}-${phrase + 1}`;
  };
  addEventListener("hashchange", draw);
  draw();
};
