import type { IncomingMessage, ServerResponse } from 'node:http';
import { announceBatchedCall, underRequestId } from '@toolgate/runtime';
import { readCalls, writeAnswer } from './batch-lines.ts';
import { splitLines } from './split-lines.ts';

/** The other half of `batchCalls`. The answers of one turn of the event loop share one write. */
export function answerBatch(
  request: IncomingMessage,
  response: ServerResponse,
  handle: (input: unknown) => Promise<unknown>,
  onFailure: (error: unknown) => void,
): void {
  let received = 0;
  let answered = 0;
  let unsent = '';

  function flush(): void {
    if (request.readableEnded && answered === received) response.end(unsent);
    else response.write(unsent);
    unsent = '';
  }

  function send(line: string): void {
    if (unsent === '') setImmediate(flush);
    unsent += line;
    answered++;
  }

  /** Gives the status that the call would have had alone. */
  async function answer(input: unknown, index: number): Promise<number> {
    try {
      send(writeAnswer(index, await handle(input)));
      return 200;
    } catch (error) {
      onFailure(error);
      send(writeAnswer(index));
      return 500;
    }
  }

  async function answerAndAnnounce(input: unknown, index: number, requestId: string): Promise<void> {
    const startedAt = performance.now();
    const status = await underRequestId(requestId, () => answer(input, index));
    announceBatchedCall({ requestId, route: request.url ?? '', status, durationMs: performance.now() - startedAt });
  }

  const read = splitLines((line) => {
    for (const [index, input, requestId] of readCalls(line)) {
      received++;
      void (requestId === null ? answer(input, index) : answerAndAnnounce(input, index, requestId));
    }
  });

  response.writeHead(200, { 'content-type': 'text/plain; charset=utf-8', 'x-accel-buffering': 'no' });
  request.on('data', (piece: Buffer) => {
    try {
      read(piece);
    } catch (error) {
      onFailure(error);
      request.destroy();
    }
  });
  request.on('end', () => {
    if (unsent === '' && answered === received) response.end();
  });
}
