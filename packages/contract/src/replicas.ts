import { setTimeout as sleep } from 'node:timers/promises';
import { REUSE_IDLE_MS } from '@toolgate/runtime';
import { type Dispatcher, errors, Pool } from 'undici';
import { z } from 'zod';
import { type Exchanged, exchange } from './exchange.ts';

const PROBE_INTERVAL_MS = 250;
const PROBE_DEADLINE_MS = 1000;

const POOL_OPTIONS = {
  connectTimeout: 1000,
  keepAliveTimeout: REUSE_IDLE_MS,
  keepAliveMaxTimeout: REUSE_IDLE_MS,
  // One URL may stand for many replicas, as a Kubernetes Service does, and only new connections find new ones.
  clientTtl: 30_000,
} satisfies Pool.Options;

const neverConnectedSchema = z.object({
  code: z.enum(['ECONNREFUSED', 'EHOSTUNREACH', 'ENETUNREACH', 'ENOTFOUND', 'EAI_AGAIN', 'UND_ERR_CONNECT_TIMEOUT']),
});

interface Replica {
  readonly pool: Pool;
  /** From a failure until it reports ready again. */
  isSuspect: boolean;
}

export interface Replicas {
  request(options: Dispatcher.RequestOptions): Promise<Dispatcher.ResponseData>;
  exchange(options: Dispatcher.DispatchOptions, onBytes: (piece: Buffer) => void): Promise<Exchanged>;
  destroy(): Promise<void>;
}

export function neverConnected(error: unknown): boolean {
  return neverConnectedSchema.safeParse(error).success;
}

async function reportsReady({ pool }: Replica): Promise<boolean> {
  try {
    const signal = AbortSignal.timeout(PROBE_DEADLINE_MS);
    const { statusCode, body } = await pool.request({ method: 'GET', path: '/readyz', signal });
    await body.dump();
    return statusCode === 200;
  } catch {
    return false;
  }
}

/** Takes turns among comma-separated URLs. A request moves to another replica only if none of it was sent. */
export function connectToReplicas(urls: string): Replicas {
  const all = urls.split(',').map((url): Replica => ({ pool: new Pool(url.trim(), POOL_OPTIONS), isSuspect: false }));
  let turn = 0;

  async function suspect(replica: Replica): Promise<void> {
    if (replica.isSuspect || all.length === 1) return;
    replica.isSuspect = true;
    while (!replica.pool.destroyed && !(await reportsReady(replica))) {
      await sleep(PROBE_INTERVAL_MS, undefined, { ref: false });
    }
    replica.isSuspect = false;
  }

  async function send<Result>(attempt: (replica: Replica) => Promise<Result>, candidates = all): Promise<Result> {
    const trusted = candidates.filter(({ isSuspect }) => !isSuspect);
    const choices = trusted.length > 0 ? trusted : candidates;
    const replica = choices[turn++ % choices.length] as Replica;
    try {
      return await attempt(replica);
    } catch (error) {
      if (!(error instanceof errors.ResponseError) || error.statusCode === 503) void suspect(replica);
      const others = candidates.filter((other) => other !== replica);
      if (others.length > 0 && neverConnected(error)) return send(attempt, others);
      throw error;
    }
  }

  return {
    request: (options) =>
      send(async (replica) => {
        const response = await replica.pool.request(options);
        if (response.statusCode === 503) void suspect(replica);
        return response;
      }),
    exchange: (options, onBytes) => send(({ pool }) => exchange(pool, options, onBytes)),
    async destroy() {
      await Promise.all(all.map(({ pool }) => pool.destroy()));
    },
  };
}
