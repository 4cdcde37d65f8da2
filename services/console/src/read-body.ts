import { readBoundedBody } from '@toolgate/runtime';
import type { Context } from 'koa';
import { Refusal } from './failures.ts';

/** Bounds what one request can make us hold. The management API has a lower limit of its own. */
const MAX_BYTES = 4 * 1024 * 1024;

export async function readBody({ req }: Context): Promise<Buffer<ArrayBuffer>> {
  return Buffer.from(await readBoundedBody(req, MAX_BYTES, (message) => new Refusal('request_too_large', message)));
}
