import { currentRequestId, UnavailableError } from '@toolgate/runtime';
import { type Answer, type Call, readAnswer, writeCalls } from './batch-lines.ts';
import type { Route } from './route.ts';
import { splitLines } from './split-lines.ts';

/** Keeps a burst spread over core-data's replicas. */
const MAX_UNANSWERED = 64;
/** Short, so that a draining replica is soon left alone, and a proxy that waits for a whole request delays it little. */
const OPEN_MS = 50;

type Post = (body: AsyncIterable<string>, onBytes: (piece: Buffer) => void) => Promise<void>;

interface Waiting {
  resolve(output: unknown): void;
  reject(error: Error): void;
}

interface Batch {
  isOpen(): boolean;
  add(call: Call, waiting: Waiting): void;
}

function openBatch(route: Route, post: Post): Batch {
  const waitingFor: (Waiting | undefined)[] = [];
  const unsent: Call[] = [];
  let answered = 0;
  let isOpen = true;
  let wake: (() => void) | undefined;
  const timer = setTimeout(close, OPEN_MS);

  function close(): void {
    isOpen = false;
    clearTimeout(timer);
    wake?.();
  }

  /** undici reads none of it until it has a connection, so a replica that cannot be reached leaves it for the next. */
  async function* lines(): AsyncGenerator<string> {
    while (isOpen || unsent.length > 0) {
      if (unsent.length > 0) yield writeCalls(unsent.splice(0));
      else await new Promise<void>((resolve) => (wake = resolve));
    }
  }

  function settle({ index, output }: Answer): void {
    const waiting = waitingFor[index];
    waitingFor[index] = undefined;
    answered++;
    try {
      waiting?.resolve(route.output.parse(output));
    } catch (error) {
      waiting?.reject(new UnavailableError('core-data', error));
    }
  }

  function end(cause?: unknown): void {
    close();
    for (const waiting of waitingFor) waiting?.reject(new UnavailableError('core-data', cause));
  }

  post(
    lines(),
    splitLines((line) => settle(readAnswer(line))),
  ).then(end, end);

  return {
    isOpen: () => isOpen,
    add(call, waiting) {
      if (unsent.push(call) === 1) setImmediate(() => wake?.());
      if (waitingFor.push(waiting) - answered === MAX_UNANSWERED) close();
    },
  };
}

/**
 * Calls that come close together share one POST, because an HTTP exchange costs as much as all the rest of a tool call.
 * None waits for another: those of each turn of the event loop leave at once, as a line, and each answer comes back
 * as soon as it is ready.
 */
export function batchCalls(route: Route, post: Post): (input: unknown) => Promise<unknown> {
  let batch: Batch | undefined;

  return (input) =>
    new Promise((resolve, reject) => {
      if (!batch?.isOpen()) batch = openBatch(route, post);
      batch.add([input, currentRequestId() ?? null], { resolve, reject });
    });
}
