// How messages reach the host, whichever it is. A host connects three lines: "view" for drawing the page, "action"
// for actions and downloads, and "article". On each line, only the reply to the last message is waited for.

/** @typedef {{ tab?: string, text?: string, task?: string } & Record<string, unknown>} Settings */
/** @typedef {{ number: number, settings: Settings, changes: Settings[], typing?: boolean }} Message See messages.py. */
/** @typedef {{ number?: number, fault?: string }} Reply */
/** @typedef {(message: Message) => void} Post */
/** @typedef {{ number: number, post: PromiseWithResolvers<Post>, reply?: (reply: Reply) => void }} Line */

/** @type {Record<string, Line>} */
const lines = {};

/** @param {string} name */
function lineOf(name) {
  lines[name] ??= { number: 0, post: Promise.withResolvers() };
  return lines[name];
}

/**
 * A host says how to post on a line. Messages wait until it has.
 * @param {string} name
 * @param {Post} post
 */
export function connect(name, post) {
  lineOf(name).post.resolve(post);
}

/**
 * A host hands over a reply.
 * @param {string} name
 * @param {Reply | null} reply
 */
export function receive(name, reply) {
  const line = lineOf(name);
  if (reply?.number === line.number) line.reply?.(reply);
}

/**
 * A host says why the last message on this line will get no reply.
 * @param {string} name
 * @param {string} fault
 */
export function fail(name, fault) {
  lineOf(name).reply?.({ fault });
}

/**
 * Send a message. If another follows on the same line before the reply, this one never resolves.
 * @param {string} name
 * @param {Omit<Message, "number">} message
 * @returns {Promise<Reply>}
 */
export function ask(name, message) {
  const line = lineOf(name);
  line.number += 1;
  const { number } = line;
  line.post.promise.then((post) => post({ ...message, number }));
  return new Promise((resolve) => {
    line.reply = resolve;
  });
}
