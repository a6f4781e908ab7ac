import assert from "node:assert/strict";
import { test } from "node:test";
import { difference, MOST_EARLIER, MOST_POINTS, Run, Trainer } from "#modules/widgets/playground/trainer.js";
import "./with_resolvers.js";

const frameAt = (steps) => ({ steps, training: steps ? [[steps, 1]] : [], loss: 2 });
const start = (id) => ({ id, settings: { id }, described: { task: "sort" }, frame: frameAt(0), mostSteps: 1000 });

/** A trainer whose host answers when the test says. */
function open() {
  const sent = [];
  const trainer = new Trainer((settings, order) => {
    const { promise, resolve } = Promise.withResolvers();
    sent.push({ id: settings.id, order, resolve });
    return promise;
  }, start("a"));
  const reply = (outcome) => {
    const { id, resolve } = sent.at(-1);
    resolve(typeof outcome === "number" ? { run: `key ${id}`, frame: frameAt(outcome) } : outcome);
    return new Promise(setImmediate);
  };
  return { trainer, sent, reply };
}

test("orders go one at a time, and none follows a pause", async () => {
  const { trainer, sent, reply } = open();
  trainer.play();
  trainer.pause();
  trainer.play();
  assert.equal(sent.length, 1);
  await reply(20);
  const { seconds, ...order } = sent[1].order;
  assert.deepEqual(order, { do: "train", since: 20, until: 1000, run: "key a", own: "" });
  assert.ok(seconds > sent[0].order.seconds, "a quick host is given longer");
  trainer.pause();
  await reply(40);
  assert.deepEqual([sent.length, trainer.run.steps], [2, 40]);
});

test("each press of Step is one step, however slow the host", async () => {
  const { trainer, sent, reply } = open();
  for (let press = 0; press < 3; press += 1) trainer.step();
  await reply(1);
  assert.equal(sent[1].order.until, 3);
});

test("a late frame goes to its own run, which is taken up again with its settings", async () => {
  const { trainer, sent, reply } = open();
  trainer.play();
  await reply(20);
  trainer.show(start("b"));
  await reply(40);
  assert.deepEqual([trainer.run.steps, trainer.earlier[0].steps, sent.at(-1).id], [0, 40, "b"]);
  await reply(10);
  trainer.show(start("a"));
  assert.deepEqual([trainer.run.steps, trainer.earlier.map((run) => run.start.id)], [40, ["b"]]);
});

test("a lesson stops at its step, also after a pause", async () => {
  const { trainer, sent, reply } = open();
  let reached = false;
  trainer.playTo(30).then(() => {
    reached = true;
  });
  trainer.pause();
  await reply(20);
  trainer.play();
  assert.deepEqual([sent[1].order.until, reached], [30, false]);
  await reply(30);
  assert.deepEqual([reached, trainer.playing, sent.length], [true, false, 2]);
});

test("a failure stops the run and keeps it, and one that the host has lost stays as a curve", async () => {
  const { trainer, sent, reply } = open();
  trainer.play();
  await reply(20);
  await reply({ fault: "No answer." });
  assert.deepEqual([trainer.playing, trainer.fault, trainer.run.steps, sent.length], [false, "No answer.", 20, 2]);
  trainer.play();
  await reply({ fault: "Gone.", gone: true });
  assert.deepEqual([trainer.fault, trainer.run.key, trainer.earlier[0].steps], ["Gone.", "", 20]);
});

test("what is kept is bounded", async () => {
  const run = new Run(start("a"));
  for (let steps = 1; steps <= 5000; steps += 1) run.add(frameAt(steps));
  assert.ok(run.training.length <= MOST_POINTS && run.training.length > MOST_POINTS / 3);
  assert.deepEqual([run.unseen[0][0], run.unseen.at(-1)[0]], [0, 5000]);

  const { trainer, reply } = open();
  for (let other = 0; other < 9; other += 1) {
    trainer.step();
    await reply(1);
    trainer.show(start(other));
  }
  assert.equal(trainer.earlier.length, MOST_EARLIER);
});

test("earlier runs are named by what tells them apart, also after a change of task", () => {
  const run = (task, cells) => new Run({ ...start(task + cells), described: { task, cells, units: "12 units" } });
  const earlier = [run("reverse", "gates"), run("reverse", "attention"), run("add", "gates"), run("sort", "no gates")];
  assert.deepEqual(
    earlier.map((other) => difference(other, run("sort", "gates"), earlier)),
    ["reverse, gates", "reverse, attention", "add", "no gates"],
  );
});
