import { JSONRPCErrorResponseSchema, JSONRPCResultResponseSchema } from '@modelcontextprotocol/core';
import type { Server } from '@modelcontextprotocol/server';
import type { z } from 'zod';

/**
 * The SDK learns that a message is a request by failing to parse it as each kind of response, twice over. A failed
 * parse is slow, and leaves its input in the old generation. No response has a `method`, so that settles it at once.
 * If the SDK comes to ask in another way, this merely stops helping.
 */
export function shortenResponseGuards(): void {
  for (const schema of [JSONRPCResultResponseSchema, JSONRPCErrorResponseSchema] as z.ZodType[]) {
    const parse = schema.safeParse.bind(schema);
    const notAResponse = parse({ method: '' });
    schema.safeParse = (message, context) =>
      Object.hasOwn(message ?? {}, 'method') ? notAResponse : parse(message, context);
  }
}

class ForgetfulMap extends Map {
  override set(): this {
    return this;
  }
}

/**
 * The SDK keeps each request in a Map, in case its client cancels it. No cancellation reaches our servers, and a busy
 * Map drags what it holds into the old generation (see `createSlots`). If the field is renamed, this too stops helping.
 */
export function forgetRequests(server: Server): void {
  Object.assign(server, { _requestHandlerAbortControllers: new ForgetfulMap() });
}
