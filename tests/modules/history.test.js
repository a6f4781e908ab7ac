import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import { PageHistory } from "#modules/core/history.js";

beforeEach(() => mock.timers.enable({ apis: ["setTimeout", "Date"] }));
afterEach(() => mock.timers.reset());

function wait(milliseconds) {
  for (let waited = 0; waited < milliseconds; waited++) mock.timers.tick(1);
}

/** A browser's list of entries. Like WebKit's, it throws after 100 writes in ten seconds. */
class Browser {
  #listeners = [];
  at = 0;
  writes = [];
  history = this;
  location = this;
  pathname = "/demo/";

  constructor(search = "", state = null) {
    this.entries = [{ search, state }];
  }

  get search() {
    return this.entries[this.at].search;
  }

  get state() {
    return this.entries[this.at].state;
  }

  get addresses() {
    return this.entries.map(({ search }) => search);
  }

  addEventListener(_, listener) {
    this.#listeners.push(listener);
  }

  replaceState(state, _, address) {
    this.writes.push(Date.now());
    if (this.writes.filter((time) => time > Date.now() - 10_000).length > 100) throw new Error("SecurityError");
    this.entries[this.at] = { search: new URL(address, "http://localhost").search, state: structuredClone(state) };
  }

  pushState(state, title, address) {
    this.at += 1;
    this.entries.length = this.at;
    this.replaceState(state, title, address);
  }

  back() {
    this.at -= 1;
    for (const listener of this.#listeners) listener();
  }
}

function open(search, state) {
  const browser = new Browser(search, state);
  return { browser, history: new PageHistory(browser) };
}

const answer = (link, unlinked = {}) => ({ link, unlinked });

test("an action has one step from the moment it is asked for, and its answer fills that step in", () => {
  const { browser, history } = open("?text=one");
  history.addStep([{ text: "two" }]);
  wait(1);
  assert.deepEqual(browser.addresses, ["?text=one", "?text=one"]);
  assert.deepEqual(history.pending, [{ text: "two" }]);
  history.show(answer("text=two"), true);
  assert.deepEqual(browser.addresses, ["?text=one", "?text=two"]);
  assert.deepEqual(history.pending, []);
});

test("an answer that comes before its step is written still makes only one", () => {
  const { browser, history } = open("?text=one");
  history.addStep([{ text: "two" }]);
  history.show(answer("text=two"), true);
  wait(10);
  assert.deepEqual(browser.addresses, ["?text=one", "?text=two"]);
});

test("going back gives the earlier settings, with those too long for an address", () => {
  const { browser, history } = open();
  history.show(answer("tab=why-not", { mine: "a long list" }));
  history.show(answer("tab=gates"), true);
  browser.back();
  assert.deepEqual(history.settings, { tab: "why-not", mine: "a long list" });
});

test("the host's parameters stay in the address, and others go", () => {
  const { browser, history } = open("?utm_source=mail&__sign=secret");
  history.show(answer("tab=gates"));
  assert.deepEqual(browser.addresses, ["?tab=gates&__sign=secret"]);
});

test("an embedded page makes no steps, and keeps the view that it left through a reload", () => {
  const { browser, history } = open("?embed=1");
  history.addStep([{ tab: "gates" }]);
  history.left = { link: "tab=concepts", tab: "concepts" };
  history.show(answer("tab=gates"), true);
  wait(10);
  assert.deepEqual(browser.addresses, ["?tab=gates&embed=1"]);
  assert.deepEqual(new PageHistory(browser).left, history.left);
});

test("the same answer again writes nothing", () => {
  const { browser, history } = open();
  history.show(answer("tab=gates"));
  history.show(answer("tab=gates"));
  assert.equal(browser.writes.length, 1);
});

test("a long drag stays within WebKit's limit, and ends at its last value", () => {
  const { browser, history } = open();
  for (let frame = 0; frame < 2000; frame++) {
    history.show(answer(`cell=${frame}`));
    assert.deepEqual(history.settings, { cell: `${frame}` });
    wait(16);
  }
  wait(500);
  assert.deepEqual(browser.addresses, ["?cell=1999"]);
});

test("a key that is held down stays within the limit too, and leaves no step unanswered", () => {
  const { browser, history } = open();
  for (let press = 0; press < 1000; press++) {
    history.addStep([{ beam: press }]);
    wait(15);
    history.show(answer(`beam=${press}`), true);
    wait(15);
  }
  wait(500);
  assert.equal(browser.search, "?beam=999");
  assert.equal(browser.addresses[0], "");
  assert.ok(browser.entries.every(({ state }) => !state?.pending));
});

test("a step after a held write leaves that write in the entry before it", () => {
  const { browser, history } = open();
  for (let cell = 0; cell < 200; cell++) history.show(answer(`cell=${cell}`));
  history.show(answer("tab=gates"), true);
  wait(500);
  assert.deepEqual(browser.addresses, ["?cell=199", "?tab=gates"]);
});

test("a held write never lands on the entry that the visitor went back to", () => {
  const { browser, history } = open("?text=one");
  history.show(answer("text=two"), true);
  for (let cell = 0; cell < 200; cell++) history.show(answer(`text=two&cell=${cell}`));
  browser.back();
  wait(1000);
  assert.equal(browser.search, "?text=one");
  assert.deepEqual(history.settings, { text: "one" });
});

test("after a rest, writes are made at once again", () => {
  const { browser, history } = open();
  for (let cell = 0; cell < 200; cell++) history.show(answer(`cell=${cell}`));
  wait(11_000);
  for (let unit = 0; unit < 30; unit++) history.show(answer(`follow=${unit}`));
  assert.equal(browser.search, "?follow=29");
});
