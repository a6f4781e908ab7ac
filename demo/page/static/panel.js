// A panel shows the server's HTML, changing only what differs, and turns clicks and controls into messages.
// A widget is an element that a script draws: encdec.widgets[kind] = (element, send) => ({ draw(data), remove() }).
window.encdec = { widgets: {} };
{
  const tip = Object.assign(document.createElement("div"), { className: "ed-tip", role: "tooltip", hidden: true });
  let tipOwner;
  encdec.tip = (html, box, owner) => {
    tipOwner = owner;
    tip.hidden = !html;
    if (!html) return;
    tip.innerHTML = html;
    if (!tip.isConnected) document.body.append(tip);
    const below = box.bottom + tip.offsetHeight + 12 < innerHeight;
    tip.style.left = `${Math.max(8, Math.min(box.left, innerWidth - tip.offsetWidth - 8))}px`;
    tip.style.top = `${below ? box.bottom + 6 : box.top - tip.offsetHeight - 6}px`;
  };
  const hideTip = () => encdec.tip();
  const showTip = ({ target }) => {
    const owner = target?.isConnected ? target.closest("[data-tip]") : null;
    encdec.tip(owner?.dataset.tip, owner?.getBoundingClientRect(), owner);
  };

  // The height that the guide takes from the foot of the window. In a low window it stands at the side instead.
  encdec.covered = () => {
    const dock = document.querySelector(".guide");
    return dock?.offsetLeft === 0 ? dock.offsetHeight : 0;
  };

  // As scrollIntoView to the nearest edge, which in a frame would also scroll the page around it.
  encdec.reveal = (element, behavior = "instant") => {
    const { top, bottom } = element.getBoundingClientRect();
    const free = innerHeight - encdec.covered() - 8;
    if (top < 0 || bottom > free) scrollBy({ top: Math.min(top - 8, Math.max(bottom - free, top < 0 ? top - 8 : 0)), behavior });
  };

  // The browser moves a slider as soon as a finger lands on it, even if that finger goes on to scroll.
  const letSlidersScroll = (root) => {
    let touch;
    const listen = (name, listener) => root.addEventListener(name, listener, { capture: true, passive: true });
    listen("touchstart", ({ target, touches: [at] }) => {
      touch = target.matches("[type=range][data-key]") && { target, value: target.value, x: at.clientX, y: at.clientY };
    });
    listen("touchmove", ({ touches: [at] }) => {
      if (!touch) return;
      const [across, down] = [Math.abs(at.clientX - touch.x), Math.abs(at.clientY - touch.y)];
      if (Math.max(across, down) > 8) touch.way ??= across > down ? "across" : "down";
      if (touch.way === "down") touch.target.value = touch.value;
    });
    for (const name of ["input", "change"]) {
      listen(name, (event) => {
        if (touch?.target !== event.target || touch.way === "across") return;
        if (touch.way === "down") touch.target.value = touch.value;
        if (touch.way === "down" || name === "input") event.stopPropagation();
      });
    }
    for (const name of ["touchend", "touchcancel"]) listen(name, () => setTimeout(() => (touch = null)));
  };

  // In a picture made of buttons, an arrow key goes to the nearest one that lies that way.
  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const follow = (from, [right, down]) => {
    const distance = (to) => {
      const [x, y] = [to.offsetLeft - from.offsetLeft, to.offsetTop - from.offsetTop];
      const along = x * right + y * down;
      return along < 1 || (down && Math.abs(x) > 1) ? Infinity : 1000 * along + Math.abs(y);
    };
    const [next] = [...from.parentElement.children].filter((to) => distance(to) < Infinity).sort((a, b) => distance(a) - distance(b));
    next?.focus();
  };
  addEventListener("scroll", () => (tipOwner === document.activeElement ? showTip({ target: tipOwner }) : hideTip()), true);

  // Controls that hold something not yet sent. An answer leaves those alone, and sets all others.
  const edited = new WeakSet();
  // Attributes are read by name throughout: `dataset` and `attributes` make objects, which took half of a list's drawing.
  const IDENTITY = ["data-name", "data-key", "data-given", "data-view"];
  const KIND = { INPUT: "type", DETAILS: "className" };
  const alike = (old, next, kind = KIND[old.nodeName]) =>
    IDENTITY.every((name) => old.getAttribute(name) === next.getAttribute(name)) && (!kind || old[kind] === next[kind]);

  // Make `old` like `next`. Elements stay where they can, and with them focus, scrolling and open folds.
  const morph = (old, next) => {
    if (old.nodeName !== next.nodeName) return old.replaceWith(next);
    if (!old.getAttribute) return old.nodeValue === next.nodeValue || (old.nodeValue = next.nodeValue);
    if (!alike(old, next)) return old.replaceWith(next);
    if (old.getAttribute("data-widget")) return (old.ariaLabel = next.ariaLabel);
    if (old.getAttribute("data-given") || edited.has(old)) return;
    for (const name of old.getAttributeNames()) if (name !== "open" && !next.hasAttribute(name)) old.removeAttribute(name);
    for (const name of next.getAttributeNames()) {
      const value = next.getAttribute(name);
      if (old.getAttribute(name) !== value) old.setAttribute(name, value);
    }
    const { value, checked } = next;
    morphChildren(old, next);
    if (!old.getAttribute("data-key")) return;
    if (old.value !== value) old.value = value;
    old.checked = checked;
  };
  const morphChildren = (old, next) => {
    let [had, wanted] = [old.firstChild, next.firstChild];
    while (had || wanted) {
      const after = [had?.nextSibling, wanted?.nextSibling];
      if (!had) old.append(wanted);
      else if (!wanted) had.remove();
      else morph(had, wanted);
      [had, wanted] = after;
    }
  };

  const chooseFile = () =>
    new Promise((resolve) => {
      const input = Object.assign(document.createElement("input"), { type: "file" });
      input.addEventListener("change", () => resolve(input.files[0]));
      input.click();
    });

  encdec.panel = function (root, send) {
    const widgets = new Map();
    const all = (selector) => [...root.querySelectorAll(selector)];
    // What is done in a view's picture is about the phrase that it shows.
    const sendFrom = (source, message) => send({ ...message, pictured: Boolean(source.closest(".body")) });
    letSlidersScroll(root);

    const markTools = () => {
      for (const button of all("[data-tool=pan], [data-tool=lasso]")) {
        button.ariaPressed = widgets.get(button.dataset.of).widget.mode() === button.dataset.tool;
      }
    };

    root.addEventListener("click", (event) => {
      const target = event.target.closest("[data-send], [data-image], [data-tool], [data-upload]");
      for (const menu of all(".menu[open]")) if (target || !menu.contains(event.target)) menu.open = false;
      if (!target) return;
      const { send: message, image, tool, of, upload } = target.dataset;
      if (message) sendFrom(target, { ...JSON.parse(message), given: target.closest(".form")?.querySelector("[data-given]").value });
      else if (upload) chooseFile().then((file) => sendFrom(target, { action: upload, file }));
      else if (image) {
        const seen = widgets.get(of); // saved if the answer on its way is of another view
        panel.settled().then(() => (widgets.get(of) || seen).widget.save(image));
      } else widgets.get(of).widget.tool(tool);
      markTools();
    });
    for (const name of ["mouseover", "focusin", "pointerup"]) root.addEventListener(name, showTip);
    for (const name of ["mouseleave", "focusout"]) root.addEventListener(name, hideTip);

    const commit = (control, live) => {
      edited.delete(control);
      sendFrom(control, { set: { [control.dataset.key]: control.value }, live });
    };
    root.addEventListener("input", ({ target }) => {
      if (!target.dataset.key) return;
      edited.add(target);
      if (target.type === "range") target.nextElementSibling.textContent = target.value.replace("-", "−");
      if (target.dataset.live) sendFrom(target, { live: true });
    });
    // Text is sent by Enter, or along with the next action; leaving its box is not an action.
    root.addEventListener("change", ({ target }) => {
      if (target.dataset.key && !["text", "textarea"].includes(target.type)) commit(target, Boolean(target.dataset.live));
    });
    root.addEventListener("keydown", (event) => {
      const { target, key } = event;
      if (key in ARROWS && target.matches(".spots > *")) {
        event.preventDefault();
        follow(target, ARROWS[key]);
      }
      if (key === "Escape") {
        hideTip();
        for (const menu of all(".menu[open]")) Object.assign(menu, { open: false }).firstChild.focus();
      }
      if (key !== "Enter" || event.isComposing || !target.dataset.key || !["text", "textarea"].includes(target.type)) return;
      if (target.rows > 1 && !event.shiftKey) return; // a new line
      event.preventDefault();
      commit(target);
    });

    let dark = document.body.classList.contains("dark");
    new MutationObserver(() => {
      if (dark !== (dark = document.body.classList.contains("dark"))) widgets.forEach(({ widget, data }) => widget.draw(data));
    }).observe(document.body, { attributeFilter: ["class"] });

    let revealed;
    const panel = {
      // Resolves when nothing more is on its way. A page with a server replaces it.
      settled: async () => {},
      // The controls that hold something not yet sent. Taking them counts as sending them.
      edits(take, except) {
        const controls = all("[data-key]").filter((control) => edited.has(control) && control.dataset.key !== except);
        if (take) controls.forEach((control) => edited.delete(control));
        return Object.fromEntries(controls.map((control) => [control.dataset.key, control.value]));
      },
      // `html` fills the whole panel; `parts` fills its elements by their ids instead.
      async draw({ html, parts, widgets: data = {}, reveal = true }) {
        const name = ({ dataset }) => dataset.focus || dataset.key || dataset.send;
        const focused = root.contains(document.activeElement) && name(document.activeElement);
        const around = [];
        for (let at = document.activeElement; root.contains(at); at = at.parentElement) around.push(at);
        const scrolled = new Map([...widgets.values()].map(({ element }) => [element, element.parentElement?.scrollLeft]));
        const fill = (place, innerHTML) => morphChildren(place, Object.assign(document.createElement("div"), { innerHTML }));
        if (parts) Object.entries(parts).forEach(([id, part]) => fill(root.querySelector(`#${id}`), part));
        else fill(root, html);
        if (!tip.hidden) showTip({ target: tipOwner }); // a tap may both open it and choose its row
        const wanted = new Map(all("[data-widget]").map((slot) => [slot.dataset.name, slot]));
        for (const [key, { element, widget }] of widgets) {
          const slot = wanted.get(key);
          if (slot?.dataset.widget !== element.dataset.widget) {
            widget.remove?.();
            widgets.delete(key);
          } else if (slot !== element) {
            element.ariaLabel = slot.ariaLabel;
            slot.replaceWith(element);
            element.parentElement.scrollLeft = scrolled.get(element);
          }
        }
        for (const [key, element] of wanted) {
          if (!widgets.has(key)) widgets.set(key, { element, widget: encdec.widgets[element.dataset.widget](element, (message) => sendFrom(element, message)) });
          widgets.get(key).data = data[key];
        }
        markTools();
        if (focused && name(document.activeElement) !== focused) {
          all("button, input, textarea").find((control) => name(control) === focused)?.focus({ preventScroll: true });
        }
        // If what had the focus is gone, the Tab key goes on from where it was.
        const nearest = document.activeElement === document.body && around.find((at) => at.isConnected && at.id);
        if (nearest) Object.assign(nearest, nearest.tabIndex < 0 && { tabIndex: -1 }).focus({ preventScroll: true });
        // One picture that fails does not keep the others, or the page, from being drawn.
        await Promise.all([...widgets.values()].map((held) => (async () => held.widget.draw(held.data))().catch(reportError)));
        // What a click has just opened should be seen, once.
        const opened = root.querySelector("[data-reveal]");
        if (reveal && opened && opened.dataset.reveal !== revealed) encdec.reveal(opened);
        revealed = opened?.dataset.reveal;
      },
    };
    return panel;
  };
}
