import assert from "node:assert/strict";
import { test } from "node:test";
import { CameraAddress } from "#modules/widgets/map/address.js";
import { View, WHOLE } from "#modules/widgets/map/camera.js";
import { lassoed } from "#modules/widgets/map/picking.js";

const FRAME = [-10, 30, 0, 20];
const NEAR = { u: 0.25, v: 0.5, zoom: 4 };
const NEARER = { u: 0.25, v: 0.5, zoom: 8 };

test("a zoom leaves the place under the pointer where it is", () => {
  const view = new View(FRAME, NEAR, 800, 400);
  const [x, y] = view.placeAt([100, 300]);
  const zoomed = new View(FRAME, view.zoomedAt(3, [100, 300]), 800, 400);
  assert.deepEqual([zoomed.x(x), zoomed.y(y)].map(Math.round), [100, 300]);
});

test("a lasso takes what it encloses of what is allowed", () => {
  const cloud = { all: [0, 1, 2], x: [-9, -8, 29], y: [19, 18, 1] };
  const corners = [0, 400, 0].map((x, i) => [x, i === 2 ? 200 : 0]);
  const view = new View(FRAME, WHOLE, 800, 400);
  assert.deepEqual(lassoed(view, cloud, corners), [0, 1]);
  assert.deepEqual(lassoed(view, cloud, corners, [0, 1, 1]), [1]);
});

test("an answer with an older camera of the visitor's is no news, and the address is told again", () => {
  const kept = [];
  const address = new CameraAddress((settings) => kept.push(settings.zoom));
  address.steered = true;
  address.tell(NEAR);
  address.tell(NEARER); // while the page is busy, so that it is passed over
  assert.equal(address.hear(NEAR), false);
  address.tell(NEARER);
  assert.equal(address.hear(NEARER), false);
  address.tell(NEARER);
  assert.deepEqual(kept, [4, 8, 8]);
  assert.equal(address.hear(null), true);
});

test("a preset's camera stays out of the address", () => {
  new CameraAddress(() => assert.fail("it was told")).tell(NEAR);
});
