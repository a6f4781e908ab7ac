// Moving bytes: one attempt to fetch a file of a known size, and unpacking it.

const STALL = 4; // seconds without a byte

/**
 * Frees a buffer now. A worker collects its garbage late, and these would double the tab's memory meanwhile.
 * @param {ArrayBuffer} buffer
 */
export function free(buffer) {
  buffer.transfer?.(0);
}

/**
 * Reads a stream, which must hold exactly as many bytes as `target`.
 * @param {Uint8Array} target
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} stream
 * @param {(filled: number) => void} [onBytes]
 */
async function fill(target, stream, onBytes) {
  let filled = 0;
  const sink = new WritableStream({
    write(chunk) {
      target.set(chunk, filled);
      filled += chunk.length;
      onBytes?.(filled);
      free(chunk.buffer);
    },
  });
  await stream.pipeTo(sink);
  if (filled < target.length) throw new Error("The file is cut short.");
}

/**
 * @param {string} address
 * @param {number} size In bytes.
 * @param {number} patience The seconds without a byte after which it gives up.
 * @param {(received: number, stalled: boolean) => void} report
 */
export async function transfer(address, size, patience, report) {
  const content = new Uint8Array(size);
  const stop = new AbortController();
  let received = 0;
  // Ticks are counted, not time, so that a worker that was busy in Python does not take that for a stall.
  let idle = 0;
  const clock = setInterval(() => {
    idle += 1;
    if (idle === STALL) report(received, true);
    if (idle === patience) stop.abort();
  }, 1000);
  try {
    // Past the browser's own cache, which would keep a second copy, and a damaged one too.
    const response = await fetch(address, { cache: "no-store", signal: stop.signal });
    if (!response.ok || !response.body) throw new Error(`The host answered ${response.status}.`);
    await fill(content, response.body, (filled) => {
      received = filled;
      idle = 0;
      report(received, false);
    });
    return content;
  } finally {
    clearInterval(clock);
  }
}

/**
 * Throws if the checksum in `packed` does not fit.
 * @param {Uint8Array<ArrayBuffer>} packed
 * @param {Uint8Array} target
 */
export function gunzip(packed, target) {
  const source = new ReadableStream({
    start(stream) {
      stream.enqueue(packed);
      stream.close();
    },
  });
  return fill(target, source.pipeThrough(new DecompressionStream("gzip")));
}
