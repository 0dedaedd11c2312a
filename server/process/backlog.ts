// Bounds the memory that unsent frames take, for all sockets together. Over the limit, the server stops reading, so a
// slow receiver only slows its senders down. A receiver that has stopped reading is cut off, and catches up when it
// reconnects.
import type { WebSocket } from "@fastify/websocket";

export interface Outlet {
  send(frame: string): void;
  ping(): void;
  /** Call after each frame from this socket. It pauses the socket while the backlog is over its limit. */
  throttle(): void;
  /** True if the backlog closed this socket. Its client may be alive and come back. */
  readonly wasCutOff: boolean;
}

export type Backlog = (socket: WebSocket) => Outlet;

interface Queue {
  frames: string[];
  size: number;
  /** How many checks in a row found that no frame had left. Checks are counted because the server can be suspended. */
  stalls: number;
  cutOff(): void;
}

const MAX_CHARS = 12_000_000;
/** What a frame costs beside its text, so that many small frames count too. */
const OVERHEAD = 200;
const CHECK_MS = 50;
/** Two seconds. A page takes six seconds of silence for a lost connection. */
const MAX_STALLS = 40;

export function createBacklog(): Backlog {
  const queues = new Set<Queue>();
  const paused = new Set<WebSocket>();
  let total = 0;
  let timer: NodeJS.Timeout | undefined;

  function check(): void {
    for (const queue of queues) if (queue.size > 0) queue.stalls++;
    const [offender] = [...queues].filter(({ stalls }) => stalls > MAX_STALLS).sort((a, b) => b.size - a.size);
    if (total > MAX_CHARS) offender?.cutOff();
    if (total > MAX_CHARS) return;
    clearInterval(timer);
    timer = undefined;
    for (const socket of paused) socket.resume();
    paused.clear();
  }

  return (socket) => {
    const queue: Queue = { frames: [], size: 0, stalls: 0, cutOff };
    let wasCutOff = false;
    queues.add(queue);
    socket.on("close", discard);

    function grow(size: number): void {
      queue.size += size;
      total += size;
    }

    function discard(): void {
      queues.delete(queue);
      queue.frames = [];
      grow(-queue.size);
    }

    function cutOff(): void {
      wasCutOff = true;
      discard();
      socket.terminate();
    }

    /** Gives the socket one frame at a time. Node would write many as one, and report no progress until the last. */
    function flush(): void {
      while (socket.readyState === socket.OPEN && socket.bufferedAmount === 0) {
        const frame = queue.frames.shift();
        if (frame === undefined) return;
        grow(-frame.length - OVERHEAD);
        queue.stalls = 0;
        socket.send(frame, flush);
      }
    }

    return {
      send(frame) {
        if (socket.readyState !== socket.OPEN) return;
        queue.frames.push(frame);
        grow(frame.length + OVERHEAD);
        flush();
      },
      ping: () => socket.ping(undefined, undefined, flush),
      throttle() {
        if (total <= MAX_CHARS) return;
        socket.pause();
        paused.add(socket);
        timer ??= setInterval(check, CHECK_MS);
      },
      get wasCutOff(): boolean {
        return wasCutOff;
      },
    };
  };
}
