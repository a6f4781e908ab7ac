// The answers that were drawn when the site was made. They stand in until the model is ready.

/**
 * @param {import("./main.js").Site} site
 * @param {import("../../page/modules/load.js").Message} message
 * @returns {Promise<object | undefined>} The answer to these very settings, if there is one and it can be had.
 */
export async function storedAnswer({ stored, defaults }, { settings, changes }) {
  /** @type {(key: string, value: unknown) => string} */
  const plain = (key, value) => `${typeof defaults[key] === "number" && value !== "" ? Number(value) : value}`;
  /** @type {(one: Record<string, unknown>) => string} */
  const whole = (one) => JSON.stringify(Object.keys(defaults).map((key) => plain(key, one[key] ?? defaults[key])));
  const byWhole = new Map(stored.map((one) => [whole(Object.fromEntries(new URLSearchParams(one.link))), one]));
  // An example or a step of the guide needs nothing that an earlier one has left behind.
  const afresh = changes.length === 1 && "text" in changes[0] && "tab" in changes[0] && byWhole.has(whole(settings));
  const found =
    byWhole.get(whole(Object.assign({}, settings, ...changes))) ??
    (afresh ? byWhole.get(whole(changes[0])) : undefined);
  return (
    found &&
    fetch(found.address)
      .then((response) => response.json())
      .catch(() => undefined)
  );
}
