// The one way into the page, for both hosts. A host connects the lines "view" and "errand", and calls `start`.
// On each line, only the reply to the last message is waited for.

/** @typedef {{ number: number, settings: Record<string, unknown>, changes: Record<string, unknown>[] }} Message */
/** @typedef {{ number?: number, fault?: string }} Reply */
/** @typedef {(message: Message) => void} Post */
/** @typedef {{ number: number, post: PromiseWithResolvers<Post>, reply?: (reply: Reply) => void }} Line */

/** @type {Record<string, Line>} */
const lines = {};

/** @param {string} name */
function line(name) {
  lines[name] ??= { number: 0, post: Promise.withResolvers() };
  return lines[name];
}

/**
 * @param {string} name
 * @param {Post} post
 */
export function connect(name, post) {
  line(name).post.resolve(post);
}

/**
 * @param {string} name
 * @param {Reply | null} reply
 */
export function receive(name, reply) {
  if (reply?.number === line(name).number) line(name).reply?.(reply);
}

/**
 * The last message on this line will get no reply.
 * @param {string} name
 * @param {string} fault
 */
export function fail(name, fault) {
  line(name).reply?.({ fault });
}

/**
 * @param {string} name
 * @param {Omit<Message, "number">} message
 * @returns {Promise<Reply>}
 */
export function ask(name, message) {
  return new Promise((reply) => {
    const number = ++Object.assign(line(name), { reply }).number;
    line(name).post.promise.then((post) => post({ ...message, number }));
  });
}

/**
 * @param {Element} root
 * @param {string} [slow] What to say when an answer is long in coming.
 */
export function start(root, slow) {
  const encdec = Reflect.get(globalThis, "encdec");
  // Under this module's own version, so that a browser never runs a copy from an earlier release.
  encdec.labelling = import(`./labelling.js${new URL(import.meta.url).search}`);
  encdec.start(root, ask, slow); // static/page.js
}
