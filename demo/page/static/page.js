// The page with a host behind it: what is sent, which answer is drawn, and the address bar. See session.py.
{
  const LARGEST_FILE = 2_000_000; // as in lists.py; one byte more is sent, so that the host refuses it
  const PATIENCE = 10_000; // milliseconds
  const RUN = ["task", "text", "prefix", "beam", "penalty"]; // the settings that decide what the search finds

  const encoded = (file) =>
    new Promise((resolve, reject) => {
      const reader = Object.assign(new FileReader(), { onerror: reject });
      reader.onload = () => resolve({ name: file.name, content: reader.result.split("base64,").pop() });
      reader.readAsDataURL(file.slice(0, LARGEST_FILE + 1));
    });

  // Storage is refused in some embedded frames, and then a reload keeps only what the address holds.
  const stored = (value) => {
    try {
      const key = `encdec ${location.pathname}`; // one host may serve several sites
      return value ? sessionStorage.setItem(key, JSON.stringify(value)) : JSON.parse(sessionStorage.getItem(key));
    } catch {
      return null;
    }
  };

  encdec.start = function (root, ask, slowly) {
    const part = (name) => root.querySelector(`#ed-${name}`);
    const [box, tabs] = [part("source"), [...part("tabs").children]];
    const address = () => new URLSearchParams(location.search);
    const embedded = ["1", "true"].includes(address().get("embed"));
    const before = stored() || {};
    const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
    const fromAddress = () => ({ ...Object.fromEntries(address()), ...history.state?.unlinked });

    let shown = { private: before.private }; // the last answer drawn
    let settings = { ...fromAddress(), ...shown.private }; // those that `changes` start from
    let changes = (reloaded && before.changes) || [...(history.state?.pending ?? [])]; // made since, and not yet answered
    let drafts = (reloaded && before.drafts) || {};
    let left = history.state?.left; // the view that an embedded page was on
    let waiting; // resolves when the page is up to date
    let errands = Promise.resolve();
    let polling;
    let dimming; // a quick answer is not worth it
    let turn = 0;
    const lastView = new Map();

    const tell = (messages, css = "error", retry = false) => {
      const element = (name, className, textContent) => Object.assign(document.createElement(name), { className, textContent });
      part("faults").replaceChildren(
        ...messages.map((message) => {
          const notice = element("p", `notice ${css}`, message);
          notice.append(element("button", "action", retry ? "Try again" : "Close"));
          notice.lastChild.onclick = () => (retry ? send({}) : notice.remove());
          return notice;
        }),
      );
    };

    // On a phone the views' pills scroll sideways.
    const centre = (item) => item && (item.parentElement.scrollLeft = item.offsetLeft + (item.offsetWidth - item.parentElement.clientWidth) / 2);

    const selectTab = (view) => {
      for (const tab of tabs) {
        const chosen = tab.dataset.views.split(" ").includes(view);
        Object.assign(tab, { ariaSelected: chosen, tabIndex: chosen ? 0 : -1 });
        if (chosen) lastView.set(tab, view);
      }
    };

    const markDraft = () => root.classList.toggle("drafting", "text" in panel.edits() && box.value !== shown.settings?.text);

    const keepAddress = ({ link, unlinked }, push) => {
      takeStep();
      const next = new URLSearchParams(link);
      // Gradio's and the host's own parameters, such as a private Space's token, stay in the address alone.
      for (const [key, value] of address()) if (key.startsWith("__") || key === "embed") next.set(key, value);
      const differs = link !== shown.link || JSON.stringify(unlinked) !== JSON.stringify(shown.unlinked);
      const moved = push && !embedded && differs && !history.state?.pending;
      const state = { unlinked, left };
      if (moved || `${next}` !== `${address()}` || JSON.stringify(state) !== JSON.stringify(history.state)) {
        history[moved ? "pushState" : "replaceState"](state, "", `${next}` ? `?${next}` : location.pathname);
      }
    };

    // An action has its step in the history as soon as its request has left, so that Back undoes it even if it is never answered.
    let step;
    const takeStep = () => (step &&= history.pushState({ ...history.state, pending: step }, ""));
    const addStep = (made) => {
      takeStep();
      const open = (change) => Object.entries(change).filter(([key]) => !(key in (shown.private ?? {})));
      const now = Object.assign({}, settings, ...changes);
      if (embedded || open(made).every(([key, value]) => `${value}` === `${now[key]}`)) return;
      step = [...changes, made].map((change) => Object.fromEntries(open(change)));
      setTimeout(takeStep);
    };

    // An embedded page has no tabs, so it offers the way back from a view that a click has led to.
    const noteDeparture = ({ settings: { tab } }) => {
      if (embedded && shown.settings && tab !== shown.settings.tab) left ??= { link: shown.link, tab: shown.settings.tab };
      if (tab === left?.tab) left = undefined;
      part("return").hidden = !left;
    };

    // What is said above the picture changes with a forced start. The picture stays under the pointer.
    const holdPicture = (wanted) => {
      const top = () => root.querySelector(".body").getBoundingClientRect().top;
      const was = wanted && top();
      root.style.removeProperty("--held");
      return () => {
        if (!wanted) return;
        scrollBy({ top: top() - was, behavior: "instant" });
        root.style.setProperty("--held", `${Math.max(0, was - top())}px`);
      };
    };

    // Ask for the page as it stands after every change so far. An earlier request is never drawn.
    const refresh = async ({ push = false, quiet = false } = {}) => {
      const mine = ++turn;
      clearTimeout(polling);
      waiting ??= Promise.withResolvers();
      if (!quiet) root.dataset.state = "pending";
      if (!quiet) dimming ??= setTimeout(() => root.classList.add("late"), 150);
      part("view").ariaBusy = !quiet;
      let slow = false;
      const timer = setTimeout(() => mine === turn && (slow = slowly) && tell([slowly], "", true), PATIENCE);
      const answer = await ask("view", { settings, changes });
      clearTimeout(timer);
      if (mine !== turn) return;
      if (slow) tell([]);
      if (answer.fault) {
        root.dataset.state = "failed";
        return tell([answer.fault], "error", true);
      }
      const [first, moved] = [shown.link === undefined, shown.settings?.tab !== answer.settings.tab];
      const hold = holdPicture(!first && changes.length && changes.every((change) => `${Object.keys(change)}` === "prefix"));
      noteDeparture(answer);
      keepAddress(answer, push && !first);
      [shown, changes] = [answer, []];
      settings = encdec.settings = answer.settings;
      if (!("text" in panel.edits()) && box.value !== settings.text) box.value = settings.text;
      root.dataset.shows = settings.task;
      box.inputMode = settings.task === "digits" ? "numeric" : "text";
      selectTab(settings.tab);
      if (answer.faults.length) tell(answer.faults);
      const parts = { "ed-answer": answer.answer, "ed-pieces": answer.pieces, "ed-view": answer.html };
      const drawing = panel.draw({ parts, widgets: answer.widgets, reveal: !(first && embedded) });
      if (moved) centre(root.querySelector('.navigation .pills [aria-pressed="true"]'));
      hold();
      await drawing;
      if (mine !== turn) return;
      dimming = clearTimeout(dimming);
      root.classList.remove("outdated", "late");
      restoreDrafts();
      markDraft();
      Object.assign(root.dataset, { state: "drawn", serial: turn });
      part("view").ariaBusy = false;
      waiting.resolve();
      waiting = null;
      document.dispatchEvent(new CustomEvent("encdec:drawn"));
      if (Object.keys(panel.edits()).some((key) => root.querySelector(`[data-live][data-key="${key}"]`))) send({ live: true, pictured: true });
      else if (answer.poll && mine === turn) polling = setTimeout(() => refresh({ quiet: true }), 1000);
    };

    // A download or an action. They go one after another, and no later click cancels them.
    const errand = ({ action, download, given, file }) => {
      // It belongs to the view on screen, even if another has been asked for.
      const message = { settings, changes: [...changes, { tab: shown.settings?.tab }], action, download, given };
      const busy = (by) => (root.dataset.errands = Number(root.dataset.errands || 0) + by);
      busy(1);
      return (errands = errands.then(async () => {
        const sent = file ? await encoded(file).catch(() => null) : undefined;
        const current = { ...message, settings: { ...message.settings, ...shown.private }, file: sent };
        const reply = sent === null ? { fault: `${file.name} could not be read.` } : await ask("errand", current);
        if (reply.download) Object.assign(document.createElement("a"), { href: reply.download, download }).click();
        if (reply.fault) tell([reply.fault]);
        if (reply.set) {
          changes.push(reply.set);
          refresh({ push: true });
          await waiting.promise;
        }
        busy(-1);
        root.dataset.errandsDone = Number(root.dataset.errandsDone || 0) + 1;
      }));
    };

    let dragging = false; // a drag is one step of the history, however many answers it takes
    const send = (encdec.send = async (message) => {
      const { set = {}, live, pictured } = message;
      if (live && waiting && !message.set) return; // the value under the finger goes with the next request
      // What is typed but not entered goes along, unless this action sets the same thing.
      const made = { ...panel.edits(true, pictured && !("text" in set) ? "text" : undefined), ...set };
      const [isErrand, any] = [message.action || message.download, Object.keys(made).length];
      if (!(live && dragging)) addStep(made);
      if (any) changes.push(made);
      if (RUN.some((key) => key in made)) root.classList.add("outdated");
      tell([]);
      if ("text" in set) box.value = set.text;
      if (set.tab) selectTab(set.tab);
      if (any || !isErrand) refresh({ push: !(live && dragging) });
      dragging = Boolean(live && !message.set); // letting go sets the value
      await (isErrand ? errand(message) : waiting.promise);
    });

    // A widget's own position: it joins the settings and the address, and nothing is redrawn.
    encdec.keep = (set) => {
      if (waiting) return;
      const link = new URLSearchParams(shown.link);
      for (const [key, value] of Object.entries(set)) (settings[key] = value) === -1 && !settings.guide ? link.delete(key) : link.set(key, value);
      shown.link = `${link}`;
      keepAddress(shown);
    };

    const panel = Object.assign(encdec.panel(root, send), { settled: async () => waiting?.promise });

    // A picture of a run that is being replaced takes no orders, and the second half of a double click forces nothing.
    let forcedLast = false;
    const guard = (event) => {
      if (!event.target.closest(".body") || event.target.closest("input, textarea, select, summary")) return;
      if (event.type === "keydown" && !["Enter", " "].includes(event.key)) return;
      const repeated = event.detail > 1 && forcedLast;
      forcedLast = repeated || Boolean(event.target.closest("[data-force], .spots > *"));
      if (!repeated && !root.classList.contains("outdated")) return;
      event.stopPropagation();
      event.preventDefault();
    };
    for (const name of ["click", "keydown"]) root.addEventListener(name, guard, true);

    const given = () => [...root.querySelectorAll("[data-given]")];
    const restoreDrafts = () => {
      for (const control of root.querySelectorAll("textarea, input[type=text]")) {
        const key = control.dataset.given ? `given ${control.dataset.given}` : control.dataset.key;
        if (!(key in drafts) || control.value === drafts[key]) continue;
        control.value = drafts[key];
        control.dispatchEvent(new Event("input", { bubbles: true }));
      }
      drafts = Object.fromEntries(Object.entries(drafts).filter(([key]) => key.startsWith("given ")));
    };
    root.addEventListener("input", () => {
      for (const control of given()) if (control === document.activeElement) drafts[`given ${control.dataset.given}`] = control.value;
      markDraft();
    });
    addEventListener("pagehide", () => stored({ private: shown.private, changes, drafts: { ...drafts, ...panel.edits() } }));
    const goBack = (linked, pending = []) => {
      panel.edits(true);
      [settings, changes] = [{ ...linked, ...shown.private }, [...pending]];
      root.classList.add("outdated");
      refresh();
    };
    addEventListener("popstate", () => goBack(fromAddress(), history.state?.pending));
    part("return").onclick = () => goBack(Object.fromEntries(new URLSearchParams(left.link)));

    for (const [place, tab] of tabs.entries()) {
      tab.onclick = () => send({ set: { tab: lastView.get(tab) || tab.dataset.views.split(" ")[0] } });
      tab.onkeydown = ({ key }) => {
        const to = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: -1 }[key];
        if (to !== undefined) tabs.at(to % tabs.length).focus();
      };
    }
    part("translate").onclick = () => send({ set: { text: box.value } });
    // A phone keeps the examples folded, and folds them again once one is chosen.
    const unfold = (open) => (part("examples").ariaExpanded = part("chips").classList.toggle("unfolded", open));
    part("examples").onclick = () => unfold();
    part("chips").addEventListener("click", ({ target }) => target.matches(".chip") && unfold(false));

    const query = (parts) => (parts.length ? `?${parts.join("&")}` : "");
    const offerCopy = (button, what, written) => {
      const label = button.textContent;
      button.onclick = async () => {
        await (Object.keys(panel.edits()).length ? send({}) : panel.settled());
        const text = written((...more) => location.origin + location.pathname + query([shown.link, ...more].filter(Boolean)));
        const long = Object.keys(shown.unlinked).join(" and ").replaceAll("_", " ");
        tell(long ? [`The link leaves out what is too long for one: ${long}.`] : [], "");
        try {
          await navigator.clipboard.writeText(text);
          button.textContent = "Copied";
          setTimeout(() => (button.textContent = label), 1500);
        } catch {
          prompt(`Copy this ${what}:`, text); // the clipboard needs HTTPS or localhost
        }
      };
    };
    offerCopy(part("copy"), "link", (link) => link());
    offerCopy(part("embed"), "code", (link) => encdec.drawing.html("iframe", { src: link("embed=1"), title: "encdec", width: "100%", height: 720, style: "border: 0" }).outerHTML);

    root.classList.toggle("embedded", embedded);
    root.dataset.shows = settings.task;
    box.value = settings.text ?? "";
    refresh();
  };
}
