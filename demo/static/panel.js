// A panel shows the server's HTML. Its charts outlive each update, so that zoom and WebGL contexts are kept.
{
  const tip = Object.assign(document.createElement("div"), { className: "ed-tip", role: "tooltip", hidden: true });

  const showTip = (event) => {
    const owner = event.target.closest?.(".token");
    const content = owner?.dataset.tip;
    tip.hidden = !content;
    if (!content) return;
    tip.innerHTML = content;
    document.body.append(tip);
    const box = owner.getBoundingClientRect();
    const below = box.bottom + tip.offsetHeight + 12 < innerHeight;
    tip.style.left = `${Math.max(8, Math.min(box.left, innerWidth - tip.offsetWidth - 8))}px`;
    tip.style.top = `${below ? box.bottom + 6 : box.top - tip.offsetHeight - 6}px`;
  };
  addEventListener("scroll", () => (tip.hidden = true), true);

  const keepLink = (query) => {
    const next = new URLSearchParams(query);
    for (const [key, value] of new URLSearchParams(location.search)) if (key.startsWith("__")) next.set(key, value);
    history.replaceState(history.state, "", next.size ? `?${next}` : location.pathname);
  };

  const copyLink = async (button) => {
    try {
      await navigator.clipboard.writeText(location.href);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = "Copy link"), 1500);
    } catch {
      prompt("Copy this link:", location.href); // the clipboard needs HTTPS or localhost
    }
  };

  // Make `old` like `next`, leaving charts where they stand: moving one has the browser style all of it again.
  const patch = (old, next) => {
    const same = old.nodeName === next.nodeName && old.dataset?.chart === next.dataset?.chart;
    if (same && old.dataset?.chart) old.ariaLabel = next.ariaLabel;
    else if (old.querySelector?.(".chart") && old.cloneNode().isEqualNode(next.cloneNode())) patchChildren(old, next);
    else if (!old.isEqualNode(next)) old.replaceWith(next);
  };
  const patchChildren = (old, next) => {
    const [had, wanted] = [[...old.childNodes], [...next.childNodes]];
    wanted.forEach((node, i) => (had[i] ? patch(had[i], node) : old.append(node)));
    had.slice(wanted.length).forEach((node) => node.remove());
  };

  // Gradio also reports a tab as selected when the page mounts, and when an answer has just switched to it.
  let openTab;
  let sendAnywhere;
  encdec.openTab = (label, place) => {
    if (label === openTab || (!openTab && place === 0)) return;
    sendAnywhere({ open: (openTab = label) });
  };

  // Tabs mount lazily, so a panel's content can arrive before the panel.
  const mounted = new Map();
  const latest = new Map();
  const saved = new Set();

  encdec.panel = function (root, send, server) {
    const charts = new Map();
    let serial = -1;
    let html;
    let polling;
    let revealed;
    let admit;
    if (root.dataset.name === "answer") sendAnywhere = send;

    const chartNear = (element) => charts.get(element.closest("figure").querySelector(".chart").dataset.chart);
    const markTools = () => {
      for (const button of root.querySelectorAll("[data-tool=pan], [data-tool=lasso]")) {
        button.setAttribute("aria-pressed", chartNear(button).mode() === button.dataset.tool);
      }
    };
    const poll = () => {
      polling = setTimeout(() => (root.offsetWidth ? send({}) : null), 1000);
    };

    root.addEventListener("click", (event) => {
      const target = event.target.closest("[data-send], [data-image], [data-tool], [data-copy]");
      if (!target) return;
      if (target.dataset.send) {
        clearTimeout(polling); // or the poll could take this click's place in line
        send(JSON.parse(target.dataset.send));
      } else if (target.dataset.image) chartNear(target).save(target.dataset.image);
      else if (target.dataset.copy) copyLink(target);
      else chartNear(target).tool(target.dataset.tool);
      markTools();
    });
    for (const name of ["mouseover", "focusin"]) root.addEventListener(name, showTip);
    for (const name of ["mouseleave", "focusout"]) root.addEventListener(name, () => (tip.hidden = true));

    let dark = document.body.classList.contains("dark");
    new MutationObserver(() => {
      if (dark !== (dark = document.body.classList.contains("dark"))) charts.forEach((chart) => chart.draw());
    }).observe(document.body, { attributeFilter: ["class"] });

    const replace = (markup) => {
      const identity = ({ dataset }) => dataset.focus || dataset.send;
      const focused = root.contains(document.activeElement) && identity(document.activeElement);
      const scrolled = new Map([...charts].map(([name, { plot }]) => [name, plot.parentElement?.scrollLeft]));
      patchChildren(root, Object.assign(document.createElement("div"), { innerHTML: (html = markup) }));
      tip.hidden = true;
      for (const slot of root.querySelectorAll(".chart")) {
        const name = slot.dataset.chart;
        if (!charts.has(name)) charts.set(name, encdec.chart(slot, send));
        else if (slot !== charts.get(name).plot) {
          const { plot } = charts.get(name);
          plot.ariaLabel = slot.ariaLabel;
          slot.replaceWith(plot);
          plot.parentElement.scrollLeft = scrolled.get(name);
        }
      }
      for (const [name, chart] of charts) {
        if (!root.contains(chart.plot)) {
          chart.remove();
          charts.delete(name);
        }
      }
      markTools();
      [...root.querySelectorAll("button[data-send]")].find((b) => identity(b) === focused)?.focus({ preventScroll: true });
    };

    const panel = {
      draw(json) {
        const value = typeof json === "string" ? JSON.parse(json || "null") : json;
        if (!value) return;
        // These hold even for an answer that a later one has overtaken.
        admit?.(value);
        if (value.download && !saved.has(value.serial)) {
          saved.add(value.serial);
          Object.assign(document.createElement("a"), { href: value.download, download: value.download.split("/").pop() }).click();
        }
        if (value.serial <= serial) return;
        serial = root.dataset.serial = value.serial;
        if (value.html !== html) replace(value.html);
        for (const [name, chart] of charts) {
          chart.plot.dataset.serial = serial;
          chart.draw(value.charts[name]);
        }
        // What a click has just opened should be seen, once.
        const reveal = root.querySelector("[data-reveal]");
        if (reveal && reveal.dataset.reveal !== revealed) reveal.scrollIntoView({ block: "nearest", behavior: "smooth" });
        revealed = reveal?.dataset.reveal;
        if (value.link !== undefined) keepLink(value.link);
        openTab = value.tab || openTab;
        for (const [name, content] of Object.entries(value.others || {})) {
          latest.set(name, { ...content, serial: value.serial });
          mounted.get(name)?.draw(latest.get(name));
        }
        clearTimeout(polling);
        if (value.poll) poll();
      },
    };
    if (root.dataset.name === "answer") admit = encdec.lane(panel, (message) => server.typed(message));
    mounted.set(root.dataset.name, panel);
    panel.draw(latest.get(root.dataset.name));
    return panel;
  };
}
