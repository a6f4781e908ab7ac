// The phrases of the Training run view. A dot glides from one frame's place to the next.
import { svg } from "#modules/core/elements.js";

export const cloud = (element) => {
  let dots;
  return {
    draw({ names, colours, points: [xs, ys] }) {
      if (!dots) {
        dots = names.map((name, i) => svg("circle", { r: 15, fill: colours[i] }, svg("title", {}, name)));
        const label = `${names.length} phrases as dots, placed by their vectors`;
        element.append(svg("svg", { viewBox: "-1030 -1030 2060 2060", role: "img", "aria-label": label }, dots));
      }
      dots.forEach((dot, i) => (dot.style.transform = `translate(${xs[i]}px, ${-ys[i]}px)`));
    },
  };
};
