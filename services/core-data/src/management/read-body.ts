import type { IncomingMessage } from 'node:http';
import type { Limits } from '@toolgate/instance';
import { BadJsonError, parseBoundedJson, readBoundedBody } from '@toolgate/runtime';
import { Refusal } from '../directory/refusal.ts';

/** Undefined if there is none. Throws `Refusal`. */
export async function readBody(request: IncomingMessage, { requestBytes, jsonDepth }: Limits): Promise<unknown> {
  const bytes = await readBoundedBody(request, requestBytes, (message) => new Refusal('request_too_large', message));
  try {
    return bytes.length === 0 ? undefined : parseBoundedJson(bytes, jsonDepth);
  } catch (error) {
    throw error instanceof BadJsonError ? new Refusal('invalid_request', error.message) : error;
  }
}
