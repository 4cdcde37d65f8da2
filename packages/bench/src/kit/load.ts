import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';

export interface Exchange {
  readonly request: { method: string; headers: Record<string, string>; body?: string };
  /** Throws unless the answer is right. A wrong answer ends the benchmark. */
  check(text: string, status: number, headers: object): void;
}

export interface Traffic {
  readonly url: string;
  /** The same endpoint on other replicas, which take turns with it. */
  readonly otherUrls?: readonly string[];
  /** Counts up across all the measurements of a run, so that no two begin with the same arguments. */
  exchange(sequence: number): Exchange;
}

/** Either so many requests always under way, or so many a second however slowly they are answered. */
export type Pace = { connections: number } | { perSecond: number; maxConnections?: number };

/** The load ends at whichever comes first. */
export type Extent = { seconds: number; requests?: number } | { seconds?: number; requests: number };

/** Bounds a paced load against a server that has stopped answering. */
const MAX_CONNECTIONS = 1024;

let sequence = 0;

/** Sends the traffic, and gives each request's latency in milliseconds. */
export async function sendLoad(traffic: Traffic, pace: Pace, extent: Extent): Promise<number[]> {
  const path = new URL(traffic.url).pathname;
  const connections = ('perSecond' in pace && pace.maxConnections) || MAX_CONNECTIONS;
  const pools = [traffic.url, ...(traffic.otherUrls ?? [])].map(
    (url) => new Pool(new URL(url).origin, { connections }),
  );
  const latencies: number[] = [];
  const faults: unknown[] = [];
  const startedAt = performance.now();
  const elapsedSeconds = () => (performance.now() - startedAt) / 1000;
  let sent = 0;

  const goesOn = () =>
    faults.length === 0 && elapsedSeconds() < (extent.seconds ?? Infinity) && sent < (extent.requests ?? Infinity);

  async function sendOne(): Promise<void> {
    const pool = pools[sent++ % pools.length] as Pool;
    const exchange = traffic.exchange(sequence++);
    const sentAt = performance.now();
    try {
      const { statusCode, headers, body } = await pool.request({ path, ...exchange.request });
      const text = await body.text();
      latencies.push(performance.now() - sentAt);
      exchange.check(text, statusCode, headers);
    } catch (error) {
      faults.push(error);
    }
  }

  async function keepBusy(): Promise<void> {
    while (goesOn()) await sendOne();
  }

  async function keepPace(perSecond: number): Promise<void> {
    const underWay: Promise<void>[] = [];
    while (goesOn()) {
      if (sent < elapsedSeconds() * perSecond) underWay.push(sendOne());
      else await sleep(1);
    }
    await Promise.all(underWay);
  }

  await ('perSecond' in pace
    ? keepPace(pace.perSecond)
    : Promise.all(Array.from({ length: pace.connections }, keepBusy)));
  await Promise.all(pools.map((pool) => pool.close()));
  if (faults.length > 0) throw faults[0];
  return latencies;
}
