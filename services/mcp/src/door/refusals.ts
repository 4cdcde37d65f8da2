import type { Verdict } from '@toolgate/contract';
import { type Logger, requestIdOf } from '@toolgate/runtime';
import type { Middleware } from 'koa';

const HTTP_STATUS = {
  invalid_token: 401,
  insufficient_scope: 403,
  invalid_origin: 403,
  mcp_not_found: 404,
  method_not_allowed: 405,
  request_too_large: 413,
  rate_limited: 429,
  internal_error: 500,
  mcp_disabled: 503,
  mcp_not_ready: 503,
  mcp_unavailable: 503,
} as const;

/** An answer made at the door, outside the protocol. No tool has run. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly code: keyof typeof HTTP_STATUS;
  readonly headers: Record<string, string>;

  constructor(code: Refusal['code'], message: string, headers: Record<string, string> = {}) {
    super(message);
    this.code = code;
    this.headers = headers;
  }
}

export function unavailable(retryAfterSeconds = 1): Refusal {
  return new Refusal(
    'mcp_unavailable',
    'Toolgate cannot serve this request now. Retry shortly; do not sign in again.',
    {
      'Retry-After': String(retryAfterSeconds),
    },
  );
}

export function tooLarge(message: string): Refusal {
  return new Refusal('request_too_large', message);
}

export function disabled(): Refusal {
  return new Refusal('mcp_disabled', 'An operator turned this MCP server off. Signing in again will not help.');
}

export function refusalOf({ reason, retryAfterSeconds = 1 }: Extract<Verdict, { type: 'refused' }>): Refusal {
  switch (reason) {
    case 'invalid_credential':
      return new Refusal('invalid_token', 'The credential is unknown, revoked or not valid for this MCP server.');
    case 'unknown_server':
      return new Refusal('mcp_not_found', 'There is no MCP server with this key.');
    case 'disabled':
      return disabled();
    case 'unavailable':
      return unavailable(retryAfterSeconds);
    case 'rate_limited':
      return new Refusal('rate_limited', `Too many calls. Retry in ${retryAfterSeconds} s.`, {
        'Retry-After': String(retryAfterSeconds),
      });
  }
}

/** Gives each request its id, and turns whatever is thrown into an answer that reveals nothing internal. */
export function answerRefusals(logger: Logger): Middleware<{ requestId: string }> {
  return async (ctx, next) => {
    const requestId = requestIdOf(ctx.res);
    ctx.state.requestId = requestId;
    try {
      await next();
    } catch (err) {
      const refusal = err instanceof Refusal ? err : new Refusal('internal_error', `Request ${requestId} failed.`);
      if (refusal === err) logger.debug({ requestId, code: refusal.code }, 'refused an MCP request');
      else logger.error({ requestId, err }, 'an MCP request failed');
      ctx.status = HTTP_STATUS[refusal.code];
      ctx.set(refusal.headers);
      ctx.body = { code: refusal.code, message: refusal.message };
    }
  };
}
