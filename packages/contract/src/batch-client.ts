import { currentRequestId, UnavailableError } from '@toolgate/runtime';
import { type Answer, type Call, readAnswer, writeCalls } from './batch-lines.ts';
import type { Exchanged } from './exchange.ts';
import type { Route } from './route.ts';
import { splitLines } from './split-lines.ts';

/** Keeps a burst spread over core-data's replicas. */
const MAX_UNANSWERED = 64;
/** Short, so that replicas take turns, and a draining one is soon left alone. */
const OPEN_MS = 50;

type Post<Result> = (body: AsyncIterable<string>, onBytes: (piece: Buffer) => void) => Promise<Result>;

interface Waiting {
  resolve(output: unknown): void;
  reject(error: Error): void;
}

interface Batch {
  isOpen(): boolean;
  add(input: unknown, waiting: Waiting): void;
}

function openBatch(route: Route, post: Post<void>, staysOpen: boolean): Batch {
  const waitingFor: (Waiting | undefined)[] = [];
  const unsent: Call[] = [];
  let answered = 0;
  let isOpen = true;
  let wake: (() => void) | undefined;

  function close(): void {
    isOpen = false;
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

  setImmediate(() => {
    if (staysOpen) setTimeout(close, OPEN_MS);
    else close();
    const read = splitLines((line) => settle(readAnswer(line)));
    post(lines(), read).then(end, end);
  });

  return {
    isOpen: () => isOpen,
    add(input, waiting) {
      if (unsent.push([waitingFor.length, input, currentRequestId() ?? null]) === 1) setImmediate(() => wake?.());
      if (waitingFor.push(waiting) - answered === MAX_UNANSWERED) close();
    },
  };
}

/**
 * Calls that come close together share one POST, because an HTTP exchange costs as much as all the rest of a tool call.
 * None waits for another: those of each turn of the event loop leave at once, as a line, and each answer comes back
 * as soon as it is ready.
 */
export function batchCalls(route: Route, post: Post<Exchanged>): (input: unknown) => Promise<unknown> {
  let batch: Batch | undefined;
  // A proxy may hold a request until it ends, or drop the rest once it is answered. Through one, a POST has one line.
  let isDirect = false;

  const postAndLearn: Post<void> = async (body, onBytes) => {
    isDirect = (await post(body, onBytes)).wasDirect;
  };

  return (input) =>
    new Promise((resolve, reject) => {
      if (!batch?.isOpen()) batch = openBatch(route, postAndLearn, isDirect);
      batch.add(input, { resolve, reject });
    });
}
