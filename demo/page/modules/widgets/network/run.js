// One run of the network, as its pictures need it: made from the payload of tabs/network_tab.py and the visitor's choices.
// A position counts the encoder's steps, then c, then the decoder's.
import { unpack } from "#modules/core/arrays.js";
import { SLIGHT } from "#static/network_marks.js";

/** @import { Packed } from "#modules/core/arrays.js" */
/** @typedef {"encoder" | "decoder"} SideName */
/** @typedef {{ id: number, label: string, probability: number, percent: string }} Choice */
/** @typedef {{ text: string, colour: string, first: number, last: number }} Word With its first and last step. */
/**
 * @typedef {object} SentStep
 * @property {string} label Its token.
 * @property {number} update The mean of z.
 * @property {number} reset The mean of r.
 * @property {string} [guess] In the encoder, the translation if the sentence ended here.
 * @property {Choice} [chosen] In the decoder, the token written.
 * @property {Choice[]} [rivals]
 * @property {boolean} [forced]
 */
/** @typedef {{ words: Word[], steps: SentStep[], memory: number[][] }} SentSide */
/**
 * @template Rows
 * @typedef {Record<SideName, Record<string, Rows>> & { maxout: Rows }} VectorsAs For each step, every unit's value.
 */
/** @typedef {VectorsAs<Float32Array[]>} Vectors */
/**
 * @typedef {object} Payload
 * @property {string} run The same for the same tokens.
 * @property {string} title
 * @property {string[]} languages
 * @property {number} units
 * @property {number} vocabulary
 * @property {number} guessed How many steps have a guess, at most.
 * @property {SentSide} encoder
 * @property {SentSide} decoder
 * @property {Packed} context
 * @property {string[] | null} parts The names of c's strongest parts, if the model has features.
 * @property {VectorsAs<Packed> | null} vectors Most of the data, so a host sends them only when they are needed.
 * @property {number} cell The position that is open, or NONE.
 * @property {number} follow The unit that is followed, or NONE.
 * @property {import("#modules/widgets/network/worksheet.js").Worked | null} worksheet For a small network.
 * @property {number} details 1 if every step's numbers are written out.
 * @property {boolean} typing Whether the phrase is still being typed. The guesses may then be left out.
 * @property {boolean} live Whether a host is there to force a rival.
 */
// `detailed` writes out every step's numbers, and `slight` shows improbable rivals too.
/** @typedef {{ vectors: Vectors | null, unit: number, detailed: boolean, slight: boolean }} Choices */
/** @typedef {ReturnType<typeof prepareSide>} Side */
/** @typedef {Side["steps"][number]} Step */
/** @typedef {ReturnType<typeof prepare>} Run */

/** For a unit, that all are shown. For a cell, that none is open. */
export const NONE = -1;

/**
 * @param {VectorsAs<Packed>} packed
 * @returns {Vectors}
 */
export function unpackVectors({ encoder, decoder, maxout }) {
  /** @param {Record<string, Packed>} side */
  const unpackSide = (side) => Object.fromEntries(Object.entries(side).map(([name, rows]) => [name, unpack(rows)]));
  return { encoder: unpackSide(encoder), decoder: unpackSide(decoder), maxout: unpack(maxout) };
}

/**
 * The river of one unit. At each step every band is multiplied by z, and a new one of 1 − z is added.
 * @param {number[]} gates
 */
function memoryOf(gates) {
  const rows = [];
  let row = [1];
  for (const z of gates) {
    row = [...row.map((weight) => weight * z), 1 - z];
    rows.push(row);
  }
  return rows;
}

/**
 * @param {Payload} payload
 * @param {SideName} name
 * @param {Choices} choices
 */
function prepareSide(payload, name, { vectors, unit, slight }) {
  const { words, memory, steps: sent } = payload[name];
  const offset = name === "encoder" ? 0 : payload.encoder.steps.length + 1;
  const followed = unit === NONE ? undefined : vectors?.[name];
  const steps = sent.map((step, index) => {
    const word = words.findIndex(({ last }) => index <= last);
    return {
      ...step,
      side: name,
      index,
      at: offset + index,
      word,
      colour: words[word].colour,
      continues: index > words[word].first,
      continued: index < words[word].last,
      rivals: step.rivals?.filter((rival) => slight || rival.probability >= SLIGHT),
      allRivals: step.rivals,
      update: followed ? followed.update[index][unit] : step.update,
      reset: followed ? followed.reset[index][unit] : step.reset,
      before: sent[index - 1]?.guess,
    };
  });
  const title = name === "encoder" ? "Encoder" : "Decoder";
  return { name, title, offset, words, steps, memory: followed ? memoryOf(steps.map((step) => step.update)) : memory };
}

/**
 * @param {Payload} payload
 * @param {Choices} choices
 */
export function prepare(payload, choices) {
  const encoder = prepareSide(payload, "encoder", choices);
  const decoder = prepareSide(payload, "decoder", choices);
  return {
    ...payload,
    ...choices,
    unit: choices.vectors ? choices.unit : NONE,
    context: unpack(payload.context)[0],
    size: payload.units.toLocaleString("en"),
    vocabulary: payload.vocabulary.toLocaleString("en"),
    contextAt: encoder.steps.length,
    encoder,
    decoder,
    /** By position. That of c has no step. */
    steps: [...encoder.steps, null, ...decoder.steps],
  };
}

/**
 * The unit that keeps the most of its state over the whole sentence, or the least.
 * @param {Float32Array[]} gates z, for each step and unit.
 * @param {"longest" | "shortest"} memory
 */
export function extremeUnit(gates, memory) {
  const kept = gates[0].map((_, unit) => gates.reduce((total, z) => total + z[unit], 0) / gates.length);
  /** @param {number} unit */
  const written = (unit) => 1 - gates.reduce((left, z) => left * z[unit], 1);
  // A unit that is never written has the longest memory of all, and nothing in it.
  const units = [...kept.keys()].filter((unit) => written(unit) > 0.5);
  units.sort((a, b) => (memory === "longest" ? kept[b] - kept[a] : kept[a] - kept[b]));
  return units[0] ?? 0;
}
