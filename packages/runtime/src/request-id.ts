import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import type { RequestListener, ServerResponse } from 'node:http';

export const REQUEST_ID_HEADER = 'x-request-id';

const current = new AsyncLocalStorage<string>();

/** Made here and sent back, never taken from a client, who could make two requests look like one in the audit log. */
export function requestIdOf(response: ServerResponse): string {
  const made = response.getHeader(REQUEST_ID_HEADER);
  if (typeof made === 'string') return made;
  const requestId = randomUUID();
  response.setHeader(REQUEST_ID_HEADER, requestId);
  return requestId;
}

/** Log lines and calls to core-data pick it up. MCP requests hand theirs along instead, which costs less. */
export function currentRequestId(): string | undefined {
  return current.getStore();
}

export function underRequestId<Result>(requestId: string, work: () => Result): Result {
  return current.run(requestId, work);
}

export function withNewRequestId(handler: RequestListener): RequestListener {
  return (request, response) => current.run(requestIdOf(response), handler, request, response);
}

/** For the internal listener, whose callers are our own services. */
export function withCallersRequestId(handler: RequestListener): RequestListener {
  return (request, response) => {
    const requestId = request.headers[REQUEST_ID_HEADER];
    if (typeof requestId === 'string') current.run(requestId, handler, request, response);
    else handler(request, response);
  };
}
