// The answers that were drawn when the site was made. They stand in until the model is ready.

const PATIENCE = 15_000; // milliseconds

/**
 * @param {import("./main.js").Site} site
 * @param {import("#modules/core/transport.js").Message} message
 * @returns {Promise<{ answer: object, parts: string[] } | undefined>} If there is one, and it can be had.
 */
export async function storedAnswer({ stored, defaults }, { settings, changes }) {
  /** @type {(key: string, value: unknown) => string} */
  const plain = (key, value) => `${typeof defaults[key] === "number" && value !== "" ? Number(value) : value}`;
  /** @type {(one: Record<string, unknown>) => string} */
  const whole = (one) => JSON.stringify(Object.keys(defaults).map((key) => plain(key, one[key] ?? defaults[key])));
  const byWhole = new Map(
    stored.flatMap((one) => [one.state, Object.fromEntries(new URLSearchParams(one.link))].map((x) => [whole(x), one])),
  );
  // An example or a step of the guide needs nothing that an earlier one has left behind.
  const last = changes.at(-1) ?? {};
  const opened = last.guide ? { guide: last.guide } : undefined;
  const start = opened ?? ("text" in last && "tab" in last ? last : undefined);
  const afresh = start && byWhole.get(whole(start));
  const found = opened ? afresh : (byWhole.get(whole(Object.assign({}, settings, ...changes))) ?? afresh);
  return (
    found &&
    fetch(found.address, { signal: AbortSignal.timeout(PATIENCE) })
      .then(async (response) => ({ answer: await response.json(), parts: found.parts }))
      .catch(() => undefined)
  );
}
