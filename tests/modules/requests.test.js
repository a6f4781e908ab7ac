import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import { PATIENCE_MS, POLL_MS, Requests } from "#modules/core/requests.js";
import "./with_resolvers.js";

beforeEach(() => mock.timers.enable({ apis: ["setTimeout"] }));
afterEach(() => mock.timers.reset());

const promisesRun = () => new Promise(setImmediate);

/** Requests with a host that answers when the test says, and a record of what the listener heard. */
function open({ draw = async () => {}, own } = {}) {
  const sent = [];
  const heard = [];
  const ask = (message) => {
    const { promise, resolve } = Promise.withResolvers();
    const reply = (answer) => {
      resolve({ private: {}, ...answer });
      return promisesRun();
    };
    sent.push({ message: structuredClone(message), reply });
    return promise;
  };
  const listener = {
    asked: (quiet) => heard.push(quiet ? "asked quietly" : "asked"),
    overdue: () => heard.push("overdue"),
    arrivedLate: () => heard.push("arrived late"),
    failed: (fault) => heard.push(`failed: ${fault}`),
    draw(answer, occasion) {
      heard.push(`draw ${answer.settings.text}`);
      return draw(answer, occasion);
    },
    drawn: () => heard.push("drawn"),
    idle: () => heard.push("idle"),
  };
  const requests = new Requests(ask, listener, own);
  requests.restart({ text: "one" }, []);
  const change = (settings) => {
    requests.changes.push(settings);
    requests.refresh({ push: true });
  };
  return { requests, sent, heard, change };
}

test("a request carries the last answer's settings, and every change since", async () => {
  const { sent, change } = open();
  change({ text: "two" });
  change({ tab: "gates" });
  assert.deepEqual(sent[1].message, { settings: { text: "one" }, changes: [{ text: "two" }, { tab: "gates" }] });
  await sent[1].reply({ settings: { text: "two", tab: "gates" } });
  change({ beam: 9 });
  assert.deepEqual(sent[2].message, { settings: { text: "two", tab: "gates" }, changes: [{ beam: 9 }] });
});

test("the answer to a replaced request is never drawn, whenever it comes", async () => {
  const { requests, sent, heard, change } = open();
  for (const text of ["two", "three", "four"]) change({ text });
  await sent[0].reply({ settings: { text: "two" } });
  await sent[2].reply({ settings: { text: "four" } });
  await sent[1].reply({ settings: { text: "three" } });
  assert.deepEqual(heard, ["asked", "asked", "asked", "draw four", "drawn", "idle"]);
  assert.equal(requests.settings.text, "four");
});

test("the page is not settled by a drawing that a new change has overtaken", async () => {
  const painting = Promise.withResolvers();
  const { requests, sent, change } = open({ draw: () => painting.promise });
  const settled = mock.fn();
  change({ text: "two" });
  requests.settled().then(settled);
  await sent[0].reply({ settings: { text: "two" } });
  change({ text: "three" });
  painting.resolve();
  await promisesRun();
  assert.deepEqual([requests.busy, settled.mock.callCount()], [true, 0]);
  await sent[1].reply({ settings: { text: "three" } });
  assert.deepEqual([requests.busy, settled.mock.callCount()], [false, 1]);
});

test("a failed request loses no change", async () => {
  const { requests, sent, heard, change } = open();
  change({ text: "two" });
  await sent[0].reply({ fault: "No server." });
  assert.deepEqual(heard, ["asked", "failed: No server."]);
  requests.refresh();
  assert.deepEqual(sent[1].message, sent[0].message);
});

test("only the latest request is said to be overdue", async () => {
  const { sent, heard, change } = open();
  change({ text: "two" });
  mock.timers.tick(PATIENCE_MS - 1);
  change({ text: "three" });
  mock.timers.tick(PATIENCE_MS - 1);
  assert.deepEqual(heard, ["asked", "asked"]);
  mock.timers.tick(1);
  await sent[1].reply({ settings: { text: "three" } });
  assert.deepEqual(heard.slice(2, 5), ["overdue", "arrived late", "draw three"]);
});

test("a view that asks to be drawn again is, quietly, unless the visitor acts first", async () => {
  const { sent, heard, change } = open();
  change({ text: "two" });
  await sent[0].reply({ settings: { text: "two" }, poll: true });
  mock.timers.tick(POLL_MS);
  assert.equal(heard.at(-1), "asked quietly");
  await sent[1].reply({ settings: { text: "two" }, poll: true });
  change({ text: "three" });
  mock.timers.tick(POLL_MS);
  assert.equal(sent.length, 3);
});

test("going back drops unanswered changes, and keeps the visitor's own lists", async () => {
  const { requests, sent, change } = open({ own: { list: "old" } });
  change({ list: "new" });
  await sent[0].reply({ settings: { text: "one", list: "new" }, private: { list: "new" } });
  change({ text: "two" });
  requests.restart({ text: "zero", list: "from a link" }, []);
  requests.refresh();
  assert.deepEqual(sent[2].message, { settings: { text: "zero", list: "new" }, changes: [] });
});

test("a step of the history holds nothing private, and a change that alters nothing makes none", () => {
  const { requests, change } = open({ own: { list: "" } });
  change({ beam: 9, list: "secret" });
  assert.deepEqual(requests.stepFor({ text: "two", list: "secret too" }), [{ beam: 9 }, { text: "two" }]);
  assert.equal(requests.stepFor({ text: "one", beam: "9", list: "another" }), undefined);
});
