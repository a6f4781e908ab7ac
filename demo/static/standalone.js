// The map as a file of its own: the same panel, with search done in the browser.
encdec.standalone = function (value) {
  document.body.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
  const panel = encdec.panel(document.getElementById("map"), () => {});
  const cloud = value.widgets.map.data[0];
  const plain = (hover) => new DOMParser().parseFromString(hover, "text/html").body.textContent;
  let texts;
  document.querySelector("input").addEventListener("input", ({ target }) => {
    texts ||= plain(cloud.hovertext.join("\n").replaceAll("<br>", " ")).toLowerCase().split("\n");
    const query = target.value.trim().toLowerCase();
    cloud.selectedpoints = query ? texts.flatMap((text, i) => (text.includes(query) ? [i] : [])) : null;
    panel.draw(value);
  });
  panel.draw(value);
};
