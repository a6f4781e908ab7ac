import assert from "node:assert/strict";
import { afterEach, beforeEach, mock, test } from "node:test";
import { LONG_PAUSE_MS, SHORT_PAUSE_MS, Typing } from "#modules/core/typing.js";

beforeEach(() => mock.timers.enable({ apis: ["setTimeout"] }));
afterEach(() => mock.timers.reset());

function open(mustWait = () => false) {
  const heard = [];
  const typing = new Typing({ preview: () => heard.push("preview"), finish: () => heard.push("finish"), mustWait });
  return { typing, heard };
}

function pause(ms) {
  for (let passed = 0; passed < ms; passed += 10) mock.timers.tick(10);
}

test("quick keystrokes make one preview, and a longer pause finishes them", () => {
  const { typing, heard } = open();
  for (let key = 0; key < 30; key++) {
    typing.keystroke();
    pause(SHORT_PAUSE_MS - 20);
  }
  assert.deepEqual(heard, []);
  pause(20);
  assert.deepEqual(heard, ["preview"]);
  pause(10 * LONG_PAUSE_MS);
  assert.deepEqual(heard, ["preview", "finish"]);
});

test("an input method is left alone until it has composed", () => {
  const { typing, heard } = open();
  typing.keystroke();
  typing.keystroke(true);
  pause(10 * LONG_PAUSE_MS);
  assert.deepEqual(heard, []);
  typing.keystroke();
  pause(LONG_PAUSE_MS);
  assert.deepEqual(heard, ["preview", "finish"]);
});

test("a slow host is asked for fewer previews, and at last for none", () => {
  const { typing, heard } = open();
  typing.roundTripMs = 300;
  typing.keystroke();
  pause(500);
  assert.deepEqual(heard, []);
  typing.roundTripMs = 5000;
  typing.keystroke();
  pause(20_000);
  assert.deepEqual(heard, ["finish"]);
});

test("keystrokes wait for slow work, and are not lost", () => {
  let working = true;
  const { typing, heard } = open(() => working);
  typing.keystroke();
  pause(10 * LONG_PAUSE_MS);
  assert.deepEqual(heard, []);
  working = false;
  typing.resume();
  pause(LONG_PAUSE_MS);
  assert.deepEqual(heard, ["preview", "finish"]);
});
