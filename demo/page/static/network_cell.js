// One step of the Network view opened up: every vector in the cell, as a card, wired as in the equations.
import { html, svg } from "#modules/core/elements.js";
import { arrow, box, decimal, grid, point, share, shorten, text } from "#static/drawing.js";

const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
const largest = (values) => values.reduce((a, b) => Math.max(a, Math.abs(b)), 1e-9);

// Each card has a `layer` along the flow and one of three `lane`s across it. "in" is where the inputs meet.
const cellCards = (run, step) => {
  const all = run.vectors?.[step.side];
  const [old, now, z, r, candidate] = [
    all?.hidden[step.index],
    all?.hidden[step.index + 1],
    ...["update", "reset", "candidate"].map((name) => all?.[name][step.index]),
  ];
  const writes = step.side === "decoder";
  const fed = writes ? run.decoder.steps[step.index - 1] : step;
  const embedding = all?.embedding[step.index];
  const cards = {
    old: { layer: 0, lane: 0, symbol: "h", name: "old state", values: old, says: step.index ? "from the last step" : writes ? "made from c" : "starts at zero" },
    e: { layer: 0, lane: writes ? 1 : 2, symbol: "e", name: "embedding", values: embedding, own: true, says: fed ? `of “${fed.label}”` : "zero: no word yet" },
    r: { layer: 1, lane: 2, symbol: "r", name: "reset gate", values: r, kind: "r", says: `consults ${share(step.reset)} of h` },
    z: { layer: 2, lane: 1, symbol: "z", name: "update gate", values: z, kind: "z", says: `keeps ${share(step.update)} of h` },
    candidate: { layer: 2, lane: 2, symbol: "h̃", name: "candidate", values: candidate, says: "what it might write" },
    kept: { layer: 3, lane: 0, symbol: "z h", name: "kept", values: z?.map((v, i) => v * old[i]), says: `${share(step.update)} of the old` },
    written: { layer: 3, lane: 2, symbol: "(1−z) h̃", name: "written", values: z?.map((v, i) => (1 - v) * candidate[i]), says: `${share(1 - step.update)} of the new` },
    now: { layer: 4, lane: 1, symbol: "h", name: "new state", values: now, says: "kept + written" },
  };
  const wires = "old>in e>in in>z in>r in>candidate r>candidate:r old>kept z>kept:z z>written:z candidate>written kept>now written>now";
  if (!writes) return { cards, wires };
  Object.assign(cards, {
    c: { layer: 0, lane: 2, symbol: "c", name: "the source", values: run.context, kind: "context", own: true, says: "same at every step" },
    maxout: { layer: 5, lane: 1, symbol: "s", name: "maxout", values: run.vectors?.maxout[step.index], own: true, says: "of h, e and c" },
    softmax: { layer: 6, lane: 1, symbol: "p", name: "softmax", choices: [step.chosen, ...step.allRivals], says: `over ${run.vocabulary} tokens` },
  });
  return { cards, wires: `${wires} c>in:rail now>maxout maxout>softmax` };
};

const contextCards = (run) => ({
  cards: {
    last: { layer: 0, lane: 0, symbol: "h", name: "last state", values: run.vectors?.encoder.hidden.at(-1), says: "of the encoder" },
    c: { layer: 1, lane: 0, symbol: "c", name: "tanh(V h)", values: run.context, kind: "context", own: true, says: `${run.size} numbers` },
    first: { layer: 2, lane: 0, symbol: "h′", name: "tanh(V′ c)", values: run.vectors?.decoder.hidden[0], says: "the decoder’s start" },
  },
  wires: "last>c c>first:rail",
});

const drawCard = (run, key, card, [x, y, width, height], colour, follow) => {
  const inner = [x + 6, y + 22, width - 12, height - 42];
  const kind = card.kind === "context" ? "signed" : card.kind;
  const scale = card.own && card.values && !card.kind ? largest(card.values) * 0.6 : 1;
  const picture = card.values && grid(card.values, ...inner, kind, scale);
  const followed = picture && !card.own && run.unit >= 0;
  if (picture && !card.own) {
    picture.node.classList.add("units");
    picture.node.addEventListener("click", (event) => follow(picture.indexAt(event)));
  }
  const bars = card.choices?.map((choice, i) => {
    const [row, top] = [inner[3] / 4, inner[1] + (i * inner[3]) / 4];
    return [
      box(inner[0], top + row - 6, inner[2], 3, "track", { rx: 1.5 }),
      box(inner[0], top + row - 6, inner[2] * choice.probability, 3, i ? "rival-bar" : "", { rx: 1.5, fill: i ? null : colour }),
      text(inner[0], top + row - 10, `share ${i ? "" : "strong"}`, shorten(choice.label, "600 12px", inner[2] - 44)),
      text(inner[0] + inner[2], top + row - 10, "percent end", choice.percent),
    ];
  });
  const value = card.values && (followed ? card.values[run.unit] : mean(card.values));
  return svg(
    "g",
    { class: "vector", "data-vector": key, "data-value": value },
    box(x, y, width, height, `card-frame ${card.kind || ""}-edge`, { rx: 8 }),
    text(x + 7, y + 15.5, "card-name", svg("tspan", { class: `symbol ${card.kind || "ink"}-fill` }, card.symbol), ` ${card.name}`),
    picture ? picture.node : bars || box(...inner, "zero waiting"),
    followed && picture.ring(run.unit),
    text(x + 7, y + height - 7, `card-says ${followed ? "strong" : ""}`, followed ? `unit ${run.unit}: ${decimal(value)}` : shorten(card.says, "12px", width - 9)),
  );
};

const diagram = (run, step, room, follow) => {
  const { cards, wires } = step ? cellCards(run, step) : contextCards(run);
  const tall = room < 860 && Boolean(step);
  const layers = 1 + Math.max(...Object.values(cards).map((card) => card.layer));
  const lanes = step ? 3 : 1;
  const gap = tall ? 24 : room < 500 ? 14 : step ? 34 : 60;
  const width = Math.min(step ? 150 : 240, tall ? (room - 14) / 3 : (room - 2 - gap * (layers - (step ? 0 : 1))) / layers);
  const height = step ? 84 : Math.max(84, 0.55 * width);
  const [along, across] = tall ? [height, width] : [width, height];
  const xy = (u, v) => (tall ? [v, u] : [u, v]);
  // The inputs need a wider gap after them, in which to meet.
  const start = ({ layer }) => 1 + layer * (along + gap) + (step && layer ? gap : 0);
  const centre = ({ lane }) => 1 + lane * (across + 6) + across / 2;
  const frame = (card) => {
    const [w, h] = [width, card.choices ? 140 : height];
    return tall ? [centre(card) - w / 2, start(card), w, h] : [start(card), centre(card) - h / 2, w, h];
  };
  const meeting = [along + gap, centre({ lane: 1 })];
  const drawWire = (wire) => {
    const [a, b, css] = wire.split(/[>:]/);
    const shift = { "z>kept": 16, "z>written": -16, "in>candidate": -26, "kept>now": -10, "written>now": 10 }[`${a}>${b}`] || 0;
    const [u0, v0] = a === "in" ? meeting : [start(cards[a]) + along, centre(cards[a]) + (a === "old" && b === "in" ? 16 : 0)];
    const [u, v] = b === "in" ? meeting : [start(cards[b]), centre(cards[b]) + shift];
    const bend = Math.max(u0, u - gap - 2);
    const at = (...uv) => point(...xy(...uv));
    const path = `M${at(u0, v0)}L${at(bend, v0)}C${at((bend + u) / 2, v0)} ${at((bend + u) / 2 - 5, v)} ${at(u - (b === "in" ? 0 : 4), v)}`;
    return b === "in" ? svg("path", { d: path, class: `wire ${css || ""}` }) : arrow(path, ...xy(u, v), ...xy(1, 0), css);
  };
  const last = Object.values(cards).find((card) => card.layer === layers - 1);
  const [w, h] = xy(start(last) + frame(last)[tall ? 3 : 2] + 1, lanes * (across + 6) - 4);
  const [cx, cy] = xy(...meeting);
  return svg(
    "svg",
    { width: w, height: h, role: "img", "aria-label": Object.values(cards).map((card) => `${card.name}: ${card.says}`).join(". ") },
    wires.split(" ").map(drawWire),
    step && svg("circle", { cx, cy, r: 3.5, class: "meeting" }),
    Object.entries(cards).map(([key, card]) => drawCard(run, key, card, frame(card), step?.colour, follow)),
  );
};

const explanation = (run, step) => {
  if (!step) {
    return [
      html("b", { class: "yours" }, "c"),
      ` is the whole sentence as ${run.size} numbers, each from −1 (purple) to 1 (green). One word or thirty, it has the same size. `,
      "The decoder never sees the words: it starts from c and is given c again at every step. What c has lost cannot be translated.",
    ];
  }
  const [z, r] = [html("b", { class: "z" }, "z"), html("b", { class: "r" }, "r")];
  const all = run.vectors?.[step.side];
  if (run.unit >= 0 && all) {
    const [old, now, candidate] = [all.hidden[step.index], all.hidden[step.index + 1], all.candidate[step.index]].map((row) => decimal(row[run.unit]));
    const sum = `${decimal(step.update)} × ${old} + ${decimal(1 - step.update)} × ${candidate} = ${now}`;
    return [`Unit ${run.unit}: new h = `, z, " × old h + (1 − ", z.cloneNode(true), ") × h̃ = ", html("b", {}, sum), ". The rivers now show this unit alone."];
  }
  return [
    "The cell proposes a candidate state, consulting as much of the old one as ",
    r,
    " allows. Then ",
    z,
    " sets, unit by unit, how much of the old state is kept; the candidate fills the rest. ",
    step.side === "decoder" && "Maxout and softmax turn the result into probabilities. ",
    "A square is one number, purple below zero and green above: choose one to follow its unit.",
  ];
};

const FORMULAS = {
  encoder: ["r = σ(W_r e + U_r h)", "z = σ(W_z e + U_z h)", "h̃ = tanh(W e + U (r ⊙ h))", "new h = z ⊙ h + (1 − z) ⊙ h̃"],
  decoder: [
    ...["r = σ(W_r e + U_r h + C_r c)", "z = σ(W_z e + U_z h + C_z c)", "h̃ = tanh(W e + r ⊙ (U h + C c))"],
    ...["new h = z ⊙ h + (1 − z) ⊙ h̃", "p = softmax(G s)"],
  ],
};
const formula = (written) => html("span", {}, written.split(/_(.)/).map((part, i) => (i % 2 ? html("sub", {}, part) : part)));

// `step` is null for c. `follow(unit)` is called when a unit is chosen.
export const networkCell = (run, step, room, follow) => ({
  title: step ? `${run[step.side].title} step ${step.index + 1}: ${step.side === "encoder" ? "reading" : "choosing"} “${step.label}”` : "c, the one vector",
  body: [
    html("p", { class: "note" }, explanation(run, step)),
    diagram(run, step, room, follow),
    html("p", { class: "formulas math" }, FORMULAS[step?.side]?.map(formula)),
  ],
});
