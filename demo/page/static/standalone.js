// The map as a file of its own: the same panel, with the search and the legend answered in the browser.
import { Panel } from "#modules/core/panel.js";

export const standalone = function ({ html, figure }, kinds) {
  document.body.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
  const { names, details, groupings, rows } = figure.cloud;
  const { styles, index } = groupings[figure.by];
  const searchable = (text) =>
    text.toLowerCase().replaceAll("œ", "oe").replaceAll("æ", "ae").replace(/[’‘ʼ]/g, "'").normalize("NFKD").replace(/[\u0300-\u036f]/g, "").trim();
  const texts = names.map((name, i) => searchable(`${name}\n${details[i]}\n${rows?.[i].replace(/(^| · )[^:]*: /g, "\n") ?? ""}`));
  const [box, root] = [document.querySelector("input"), document.getElementById("map")];
  let category = "";

  const draw = () => {
    const query = searchable(box.value);
    const found = texts.flatMap((text, i) => (text.includes(query) && (!category || styles[index[i]]?.name === category) ? [i] : []));
    const bits = new Uint8Array(Math.ceil(texts.length / 8));
    for (const i of found) bits[i >> 3] |= 128 >> (i & 7);
    const lit = query || category ? btoa(Array.from(bits, (byte) => String.fromCharCode(byte)).join("")) : null;
    document.querySelector("[role=status]").textContent = lit ? `${found.length.toLocaleString("en")} found` : "";
    panel.draw({ parts: { map: html }, widgets: { map: { ...figure, lit } } });
    for (const entry of root.querySelectorAll(".map-legend button")) entry.ariaPressed = entry.textContent === category;
  };
  const send = ({ set }) => {
    category = set.category === category ? "" : set.category;
    draw();
  };
  const panel = new Panel(root, { kinds, send });
  box.addEventListener("input", draw);
  draw();
};
