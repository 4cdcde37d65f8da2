import type { IncomingMessage, ServerResponse } from 'node:http';
import { REQUEST_ID_HEADER, type ToolCall } from '@toolgate/runtime';

/** A closed set: the rest of a path can hold a secret, and would give metrics no bound. */
const ROUTE = /^\/(api(\/(mcp|webhooks))?|oauth(\/(authorize|interaction|token|revoke|jwks))?|console|\.well-known)\b/;
const CALLER_LEFT = 499;

export interface AnsweredRequest {
  /** Whether another of our services sent it. */
  readonly isInternal: boolean;
  readonly requestId: string;
  readonly service: string;
  readonly method: string;
  readonly route: string;
  readonly status: number;
  readonly durationMs: number;
  readonly traceparent?: unknown;
}

/** Is told of work once it has ended, so nothing that it does can delay or fail a request. */
export interface Observer {
  request(request: AnsweredRequest): void;
  toolCall(call: ToolCall): void;
  close(): Promise<void>;
}

export function whenAnswered(
  request: IncomingMessage,
  response: ServerResponse,
  { service, isInternal }: Pick<AnsweredRequest, 'service' | 'isInternal'>,
  report: (request: AnsweredRequest) => void,
): void {
  const startedAt = performance.now();
  const { method = '', url = '', headers } = request;
  const requestId = isInternal ? headers[REQUEST_ID_HEADER] : response.getHeader(REQUEST_ID_HEADER);
  if (typeof requestId !== 'string') return;

  response.on('close', () =>
    report({
      isInternal,
      requestId,
      service,
      method,
      route: isInternal ? url : (ROUTE.exec(url)?.[0] ?? 'other'),
      status: response.writableEnded ? response.statusCode : CALLER_LEFT,
      durationMs: performance.now() - startedAt,
      traceparent: headers.traceparent,
    }),
  );
}
