// An entry point of its own, so that commands which call no service do not load undici.
import { currentRequestId, REQUEST_ID_HEADER, UnavailableError } from '@toolgate/runtime';
import { errors } from 'undici';
import { batchCalls } from './batch-client.ts';
import type { Exchanged } from './exchange.ts';
import { connectToReplicas, neverConnected } from './replicas.ts';
import { type Calls, type Route, type RouteTable, routePath } from './route.ts';

export { connectToReplicas };

const DEFAULT_DEADLINE_MS = 3000;

export interface CoreDataAddress {
  /** One URL, or several replicas' with commas between. */
  url: string;
  /** The calling service's own credential. */
  token: string;
}

export interface CoreDataClient<Table extends RouteTable> {
  /** Each call rejects with `UnavailableError` unless core-data answered it. None is retried. */
  readonly calls: Calls<Table>;
  close(): Promise<void>;
}

/** Whether core-data may have acted on a call that failed: false only if it was never reached, or turned it away. */
export function mayHaveRun({ cause }: UnavailableError): boolean {
  if (cause instanceof errors.ResponseError) return cause.statusCode >= 500;
  return !neverConnected(cause);
}

export function connectToCoreData<Table extends RouteTable>(
  table: Table,
  { url, token }: CoreDataAddress,
): CoreDataClient<Table> {
  const pool = connectToReplicas(url);
  const authorization = `Bearer ${token}`;

  function callerOf(name: string, route: Route) {
    const { output, deadlineMs = DEFAULT_DEADLINE_MS } = route;
    const path = routePath(table, name);

    function post(
      content: string | AsyncIterable<string>,
      onBytes: (piece: Buffer) => void,
      requestId?: string,
    ): Promise<Exchanged> {
      const headers = { authorization, 'content-type': 'application/json', [REQUEST_ID_HEADER]: requestId };
      // undici streams an iterable body, though its types leave that out.
      const body = content as string;
      return pool.exchange(
        { method: 'POST', path, headers, body, headersTimeout: deadlineMs, bodyTimeout: deadlineMs },
        onBytes,
      );
    }

    if (route.isBatched) return batchCalls(route, post);
    return async (input: unknown): Promise<unknown> => {
      try {
        const pieces: Buffer[] = [];
        await post(JSON.stringify(input), (piece) => pieces.push(piece), currentRequestId());
        return output.parse(JSON.parse(Buffer.concat(pieces).toString()));
      } catch (error) {
        throw new UnavailableError('core-data', error);
      }
    };
  }

  const calls = Object.entries(table.routes).map(([name, route]) => [name, callerOf(name, route)]);
  return { calls: Object.fromEntries(calls) as Calls<Table>, close: () => pool.destroy() };
}
