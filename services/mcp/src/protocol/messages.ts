import type { JSONRPCRequest } from '@modelcontextprotocol/server';

export const MODERN_REVISION = '2026-07-28';

/** `legacy` is every revision that opens with `initialize`. */
export type Era = 'modern' | 'legacy';

export interface Reply {
  readonly status: number;
  /** In parts, so that a payload need not be copied. */
  readonly json: readonly (string | Buffer)[];
}

/** What a POST turned out to hold: a request for the SDK, or something whose reply is already settled. */
export type Message = { readonly era: Era; readonly request: JSONRPCRequest } | { readonly reply: Reply };

export interface Fault {
  readonly code: number;
  readonly message: string;
  readonly data?: unknown;
}
