// The Network view: one run of the network, played in the browser. Its data comes from tabs/network_tab.py.
//
// A position `at` counts the encoder's steps, then c, then the decoder's. network_wide.js and network_tall.js draw
// the flow, and network_cell.js the step that is open.
{
  const { svg, html, unpack, share, decimal, save } = encdec.drawing;
  const STEP_MS = 900;
  const RESTING_MS = 400;
  const NARROW = 760; // px; below it the flow runs downwards
  const calm = matchMedia("(prefers-reduced-motion: reduce)");

  // The river of one unit. At each step every band is multiplied by z, and a new one of 1 − z is added.
  const memoryOf = (gates) => {
    let row = [1];
    return gates.map((z) => (row = [...row.map((weight) => weight * z), 1 - z]));
  };

  const prepare = (data, vectors, unit, slight) => {
    const run = { ...data, vectors, slight, unit: vectors ? unit : -1, context: unpack(data.context)[0] };
    run.size = data.units.toLocaleString("en");
    run.vocabulary = data.vocabulary.toLocaleString("en");
    run.contextAt = data.encoder.steps.length;
    for (const [name, title, offset] of [["encoder", "Encoder", 0], ["decoder", "Decoder", run.contextAt + 1]]) {
      const { words, memory } = data[name];
      const steps = data[name].steps.map((step, index, all) => {
        const word = words.findIndex(({ last }) => index <= last);
        const own = (gate) => (run.unit < 0 ? step[gate] : vectors[name][gate][index][unit]);
        const [continues, continued] = [index > words[word].first, index < words[word].last];
        const place = { side: name, index, at: offset + index, word, colour: words[word].colour, continues, continued };
        const rivals = step.rivals?.filter((rival) => slight || rival.probability >= encdec.networkMarks.SLIGHT);
        return { ...step, ...place, rivals, allRivals: step.rivals, update: own("update"), reset: own("reset"), before: all[index - 1]?.guess };
      });
      run[name] = { name, title, offset, words, steps, memory: run.unit < 0 ? memory : memoryOf(steps.map((step) => step.update)) };
    }
    run.steps = [...run.encoder.steps, null, ...run.decoder.steps];
    return run;
  };

  const unpackAll = (packed) =>
    packed.data === undefined ? Object.fromEntries(Object.entries(packed).map(([key, value]) => [key, unpackAll(value)])) : unpack(packed);

  // What is happening at a position, in words.
  const narrate = (run, at) => {
    const strong = (words, css) => html("b", { class: css }, words);
    const bands = encdec.networkMarks.bands(run.encoder);
    if (at === null) {
      if (run.unit >= 0) return ["This is ", strong(`unit ${run.unit}`), ` alone, one of ${run.size} on each side. Empty the Unit box to see them all.`];
      return ["Press ", strong("Play"), ` to watch it read and write. Choose a word to see inside${run.live ? ", or a rival to have that written" : ""}.`];
    }
    const step = run.steps[at];
    if (!step) return ["The last state becomes ", strong("c", "yours"), `: ${run.size} numbers, however long the sentence. The decoder sees nothing else of it.`];
    const keeps = [strong(`${run.unit < 0 ? "Mean z" : "z"} = ${decimal(step.update)}`, "z"), `: ${run.unit < 0 ? "it" : `unit ${run.unit}`} keeps ${share(step.update)} of its state`];
    if (step.side === "encoder") {
      const band = bands[step.word + 1];
      return ["Reads ", strong(`“${step.label}”`), ". ", keeps, ` and writes ${share(1 - step.update)} anew. By the end, “${band.text}” holds ${share(band.share)}.`];
    }
    const last = run.decoder.steps[step.index - 1];
    const beaten = step.rivals[0]?.probability > step.chosen.probability;
    return [
      last ? `Fed “${last.label}” and c, it gives ` : "From c alone, it gives ",
      strong(`“${step.label}”`),
      ` a probability of ${step.chosen.percent}`,
      step.forced ? " (you forced it). " : beaten ? " (not the top token: the search weighs whole sentences). " : ". ",
      keeps,
      ".",
    ];
  };

  const ICONS = { play: "M5 3l9 5-9 5z", pause: "M4 3h3v10H4zM9 3h3v10H9z", back: "M4 3h2v10H4zM13 3v10L6.5 8z", next: "M10 3h2v10h-2zM3 3v10l6.5-5z" };
  const icon = (name) => svg("svg", { viewBox: "0 0 16 16", width: 16, height: 16, "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
  const listen = (target, handlers) => {
    for (const [name, handler] of Object.entries(handlers)) target.addEventListener(name, handler);
    return target;
  };
  const button = (attributes, click, ...content) => listen(html("button", { type: "button", ...attributes }, content), { click });

  encdec.widgets.network = (root, send) => {
    let data, vectors, run, flow, timer, width, pointed;
    let at = null; // null: the whole run, with no step singled out
    let stop = 0; // the one step at which the Tab key stops, before going on to its rivals
    let [open, unit, spread, asked, slight] = [false, -1, false, false, false];

    const stepper = (name, label, by) => button({ class: "round", "aria-label": label, title: label }, () => step(by), icon(name));
    const play = button({ class: "play" }, () => (timer ? pause() : start()));
    const slider = html("input", { type: "range", min: 0, "aria-label": "Step" });
    const caption = html("p", { class: "caption" });
    const unitBox = html("input", { type: "number", min: 0, placeholder: "all", inputmode: "numeric" });
    const zoom = button({ class: "action zoom" }, () => ((spread = !spread), layOut(), reveal(at ?? run.contextAt)), "Spread out");
    const rivals = button({ class: "action", "aria-pressed": "false" }, () => showRivals(), "All rivals");
    const stage = html("div", { class: "flow" });
    const [title, inside] = [html("h2"), html("div", { class: "inside" })];
    const choices = [
      button({ class: "action" }, () => follow(extreme(1)), "Longest memory"),
      button({ class: "action" }, () => follow(extreme(-1)), "Shortest"),
      button({ class: "action" }, () => follow(-1), "All units"),
    ];
    const sheet = html(
      "section",
      { class: "opened", "aria-label": "Inside the step", tabindex: -1, hidden: "" },
      html("header", {}, title, html("span", { class: "units" }, choices), stepper("back", "Open the previous step", -1), stepper("next", "Open the next step", 1), button({ class: "action" }, () => close(), "Close")),
      inside,
    );
    const transport = html("div", { class: "transport" }, play, stepper("back", "Previous step", -1), stepper("next", "Next step", 1), slider, rivals);
    const controls = html("div", { class: "player" }, transport, caption, html("div", { class: "scope" }, zoom, html("label", {}, "Unit", unitBox)));
    root.classList.add("network");
    root.replaceChildren(controls, stage, sheet);

    const opener = (position) => stage.querySelector(`[data-at="${position}"]`);

    // The link follows what is open. The vectors, which are most of the data, are asked for when first needed.
    const remember = () => {
      const settings = { cell: open ? at : -1, follow: unit };
      if (vectors || asked || !(open || unit >= 0)) return encdec.keep?.(settings); // a lesson file has no link
      asked = true;
      send({ set: settings });
    };

    const point = (position) => {
      const current = run.steps[(pointed = position)];
      caption.replaceChildren(html("span", {}, narrate(run, position)));
      flow.detail?.(current);
      flow.node.classList.toggle("pointing", Boolean(current) && position !== at);
      for (const band of stage.querySelectorAll("[data-band]")) {
        band.classList.toggle("lit", band.dataset.band === `${current?.side} ${current?.word}`);
      }
    };

    const drawCell = () => {
      sheet.hidden = !open;
      if (!open) return;
      const cell = encdec.networkCell(run, run.steps[at], inside.clientWidth, follow);
      title.textContent = cell.title;
      inside.replaceChildren(...cell.body);
      choices.forEach((choice) => (choice.hidden = !run.steps[at]));
      choices[2].hidden ||= unit < 0;
      sheet.setAttribute("aria-busy", !vectors);
    };

    const show = () => {
      const reached = at ?? run.steps.length - 1;
      point(at);
      flow.veils.forEach((veil) => veil.move(at ?? Infinity));
      for (const group of stage.querySelectorAll("[data-from]")) {
        group.classList.toggle("ahead", group.dataset.from > reached);
        group.classList.toggle("now", Number(group.dataset.from) === at);
      }
      stop = at ?? Math.min(stop, reached);
      for (const target of stage.querySelectorAll("[data-at], [data-of]")) {
        target.setAttribute("tabindex", Number(target.dataset.at ?? target.dataset.of) === stop ? 0 : -1);
        if (target.dataset.at) target.setAttribute("aria-expanded", open && Number(target.dataset.at) === at);
      }
      Object.assign(slider, { max: run.steps.length - 1, value: reached, ariaValueText: caption.textContent });
      slider.style.setProperty("--done", `${(100 * reached) / slider.max}%`);
      // Only when it changes: a click is lost if what was pressed is replaced before it is released.
      const offer = timer ? "Pause" : "Play";
      if (play.textContent !== offer) play.replaceChildren(icon(offer.toLowerCase()), offer);
      root.dataset.position = at ?? "";
      drawCell();
    };

    const layOut = () => {
      if (!run || !(width = stage.clientWidth)) return;
      const focused = stage.contains(document.activeElement) && (document.activeElement.dataset.at ?? document.activeElement.dataset.of);
      flow = width < NARROW ? encdec.networkTall(run, width) : encdec.networkWide(run, width, spread);
      flow.node.setAttribute("role", "group");
      flow.node.setAttribute("aria-label", `${run.title}. The arrow keys move between steps.`);
      root.classList.toggle("downwards", Boolean(flow.tall));
      zoom.hidden = !flow.crowded;
      zoom.setAttribute("aria-pressed", spread);
      stage.replaceChildren(flow.node);
      show();
      if (focused) opener(focused)?.focus({ preventScroll: true });
    };

    const reveal = (position) => {
      const behavior = calm.matches ? "instant" : "smooth";
      if (!flow.tall) return stage.scrollTo({ left: flow.edges[position] - stage.clientWidth / 2, behavior });
      const { top, bottom } = opener(position).getBoundingClientRect();
      const [low, high] = [controls.offsetHeight + 8, open ? sheet.getBoundingClientRect().top - 8 : innerHeight - encdec.covered() - 60];
      if (top < low || bottom > high) scrollBy({ top: top < low || bottom - top > high - low ? top - low : bottom - high, behavior });
    };

    const go = (position) => {
      at = Math.max(0, Math.min(run.steps.length - 1, position));
      show();
      if (open) remember();
    };
    const step = (by) => {
      pause();
      go(at === null ? (by > 0 ? 0 : run.steps.length - 2) : at + by);
      reveal(at);
    };
    const pause = () => {
      if (!timer) return;
      timer = clearTimeout(timer);
      show();
    };
    const start = () => {
      const advance = (position) => {
        if (position === run.steps.length || !root.isConnected) {
          if (!open) at = null;
          return pause();
        }
        // A long sentence plays faster, and c gets time to be read.
        const pace = STEP_MS * Math.max(0.4, Math.min(1, 20 / run.steps.length));
        root.style.setProperty("--pace", `${0.7 * pace}ms`);
        timer = setTimeout(() => advance(position + 1), position === run.contextAt ? 2 * STEP_MS : pace);
        go(position);
        reveal(at);
      };
      advance(at === null || at === run.steps.length - 1 ? 0 : at + 1);
    };

    const openCell = (position) => {
      if (open && position === at) return close();
      pause();
      open = true;
      go(position);
      showOpened(calm.matches ? "instant" : "smooth");
    };
    const showOpened = (behavior) => (flow?.tall ? reveal(at) : encdec.reveal(sheet, behavior));
    const close = () => {
      const last = at;
      pause();
      [open, at] = [false, null];
      show();
      remember();
      opener(last)?.focus();
    };

    // The unit of the open side that keeps the most over the whole sentence (sign 1), or the least.
    const extreme = (sign) => {
      const gates = vectors?.[run.steps[at].side].update;
      if (!gates) return -1;
      const kept = gates[0].map((_, i) => gates.reduce((total, z) => total + z[i], 0) / gates.length);
      const written = (i) => 1 - gates.reduce((left, z) => left * z[i], 1);
      // A unit that is never written has the longest memory of all, and nothing in it.
      const units = [...kept.keys()].filter((i) => written(i) > 0.5);
      return units.reduce((a, b) => (sign * kept[b] > sign * kept[a] ? b : a), units[0] ?? 0);
    };
    const follow = (chosen) => {
      unit = chosen;
      unitBox.value = unit < 0 ? "" : unit;
      run = prepare(data, vectors, unit, slight);
      layOut();
      remember();
    };
    const showRivals = () => {
      rivals.ariaPressed = slight = !slight;
      run = prepare(data, vectors, unit, slight);
      layOut();
    };

    const activate = (target) => {
      const { at: position, force, of } = target.closest("[data-at], [data-force]")?.dataset || {};
      if (position) openCell(Number(position));
      if (!force) return;
      pause();
      const earlier = run.decoder.steps.slice(0, run.steps[of].index);
      send({ set: { prefix: [...earlier.map(({ chosen }) => chosen.id), Number(force)] } });
    };
    const positionOf = (event) => {
      const { left, top } = flow.node.getBoundingClientRect();
      const along = flow.tall ? event.clientY - top : event.clientX - left;
      return Math.max(0, Math.min(run.steps.length - 1, flow.edges.findLastIndex((edge) => edge <= along)));
    };
    const pointedAt = (event) => {
      const [side, word] = event.target.closest("[data-band]")?.dataset.band.split(" ") || [];
      if (word >= 0) return run[side].offset + run[side].words[word].first;
      const group = event.target.closest("[data-from]");
      return group && !side ? Number(group.dataset.from) : at;
    };

    // The mouse crosses other steps on its way to a step's rivals. Those count only if it turns aside or rests.
    let anchor, resting;
    const headsForRivals = ({ clientX: x, clientY: y }) => {
      const goal = anchor && stage.querySelector(`.readout[data-from="${pointed}"] .callout`)?.getBoundingClientRect();
      if (!goal || !run.steps[pointed]?.rivals || y > anchor.y || anchor.y <= goal.bottom) return false;
      const share = Math.min(1, (anchor.y - y + 3) / (anchor.y - goal.bottom));
      return x >= anchor.x + share * (goal.left - anchor.x) - 3 && x <= anchor.x + share * (goal.right - anchor.x) + 3 && y >= goal.top;
    };
    const hover = (event) => {
      clearTimeout(resting);
      const position = pointedAt(event);
      const settle = () => {
        anchor = { x: event.clientX, y: event.clientY };
        if (position !== pointed) point(position);
      };
      if (position !== pointed && headsForRivals(event)) resting = setTimeout(settle, RESTING_MS);
      else settle();
    };

    let dragging = false;
    const scrub = (position) => {
      pause();
      if (position !== at) go(position);
    };
    listen(slider, {
      input() {
        scrub(Number(slider.value));
        reveal(at);
      },
    });
    listen(unitBox, {
      change: () => follow(unitBox.value === "" ? -1 : Math.max(0, Math.min(data.units - 1, Math.round(unitBox.value)))),
    });
    listen(stage, {
      click: (event) => (event.target.closest(".river") ? scrub(positionOf(event)) : activate(event.target)),
      pointerdown: (event) => (dragging = Boolean(event.target.closest(".river")) && !flow.tall),
      pointermove(event) {
        if (dragging && event.buttons) scrub(positionOf(event));
        else if (event.pointerType === "mouse" && !timer) hover(event);
      },
      pointerup: () => (dragging = false),
      pointerleave() {
        [dragging, anchor] = [false, clearTimeout(resting)];
        point(at);
      },
      keydown(event) {
        const here = Number(event.target.dataset.at ?? event.target.dataset.of);
        const moves = { ArrowLeft: here - 1, ArrowUp: here - 1, ArrowRight: here + 1, ArrowDown: here + 1, Home: 0, End: Infinity };
        if (Number.isNaN(here) || event.altKey || event.ctrlKey || event.metaKey) return;
        if (event.key in moves) {
          scrub(moves[event.key]);
          opener(at).focus({ preventScroll: true });
          reveal(at);
        } else if (event.key === "Enter" || event.key === " ") activate(event.target);
        else return;
        event.preventDefault();
      },
    });
    listen(root, { keydown: ({ key }) => key === "Escape" && open && close() });

    const resized = new ResizeObserver(() => stage.clientWidth !== width && requestAnimationFrame(layOut));
    resized.observe(stage);

    return {
      draw(next) {
        if (next === data) return; // a change of theme, which the styles follow by themselves
        const same = next.run === data?.run;
        // An answer to our own request for the vectors must not undo what was done while it was on its way.
        if (same && asked) document.addEventListener("encdec:drawn", remember, { once: true });
        else {
          timer = clearTimeout(timer);
          const last = next.encoder.steps.length + next.decoder.steps.length;
          [open, unit] = [next.cell >= 0, next.follow < next.units ? next.follow : -1];
          at = open ? Math.min(next.cell, last) : null;
          // A link has opened it. The guide finds its own way there.
          if (open && !data && !document.querySelector(".guide")) document.addEventListener("encdec:drawn", () => showOpened("instant"), { once: true });
        }
        vectors = next.vectors ? unpackAll(next.vectors) : same ? vectors : null;
        [data, asked] = [next, false];
        Object.assign(unitBox, { max: data.units - 1, value: unit < 0 ? "" : unit });
        run = prepare(data, vectors, unit, slight);
        layOut();
      },
      save: (format) => save(flow.node, run.title, "network", format),
      remove() {
        clearTimeout(timer);
        clearTimeout(resting);
        resized.disconnect();
      },
    };
  };
}
