import { setTimeout as sleep } from 'node:timers/promises';
import type { SharedCounts } from './shared-counts.ts';

const MINUTE_MS = 60_000;
const REPORT_INTERVAL_MS = 1000;
/** How much of the limit one replica may admit before the others know. Together they overshoot by no more. */
const UNREPORTED_SHARE = 0.02;
/** How long a call waits for a report before Redis counts as lost. */
const PATIENCE_MS = 250;

/** One user's minute, which begins with their first call on any replica. */
interface Minute {
  endsAt: number;
  /** Calls on all replicas, as far as this one knows. */
  calls: number;
  /** Admitted here: not yet sent to Redis, and not yet confirmed by it. */
  unsent: number;
  unconfirmed: number;
}

export interface CallRate {
  /** Counts a call. If the user has none left, gives the seconds until they do. */
  spend(userId: string, callsPerMinute: number): number | undefined | Promise<number | undefined>;
  /** Reconciles now, or joins the report under way. Never rejects. */
  report(): Promise<void>;
  stop(): Promise<void>;
}

/** Counts in memory and reconciles in the background. Only a burst that outruns the reports waits for one. */
export function createCallRate(share: SharedCounts, patienceMs = PATIENCE_MS): CallRate {
  const minutes = new Map<string, Minute>();
  let replicas = 1;
  let isAlone = false;
  let reporting: Promise<void> | undefined;
  let awaiting: Promise<void> | undefined;

  async function exchangeCounts(): Promise<void> {
    const now = performance.now();
    const active = [...minutes].filter(([, { unsent }]) => unsent > 0);
    const counts = active.map(([userId, { unsent, endsAt }]) => ({ userId, calls: unsent, msLeft: endsAt - now }));
    // Never sent twice: Redis may have counted a report whose answer was lost.
    for (const [, minute] of active) minute.unsent = 0;

    const answer = await share(counts).catch(() => undefined);
    isAlone = !answer;
    replicas = answer?.replicas ?? replicas;
    for (const [index, [, minute]] of active.entries()) {
      minute.unconfirmed = minute.unsent;
      const total = answer?.totals[index];
      if (!total) continue;
      minute.calls = Math.max(minute.calls, total.calls + minute.unsent);
      minute.endsAt = Math.min(minute.endsAt, performance.now() + total.msLeft);
    }
  }

  function report(): Promise<void> {
    reporting ??= exchangeCounts().finally(() => {
      reporting = undefined;
    });
    return reporting;
  }

  /** A whole burst shares one timer. With one each, it could keep the process busy for long enough to blame Redis. */
  function awaitReport(): Promise<void> {
    awaiting ??= Promise.race([report(), sleep(patienceMs, true, { ref: false })]).then((isLate) => {
      awaiting = undefined;
      if (isLate) isAlone = true;
    });
    return awaiting;
  }

  function minuteOf(userId: string): Minute {
    const known = minutes.get(userId);
    if (known && known.endsAt > performance.now()) return known;
    const minute = { endsAt: performance.now() + MINUTE_MS, calls: 0, unsent: 0, unconfirmed: 0 };
    minutes.set(userId, minute);
    return minute;
  }

  function spend(userId: string, callsPerMinute: number): ReturnType<CallRate['spend']> {
    const minute = minuteOf(userId);
    if (minute.calls >= callsPerMinute) return Math.max(1, Math.ceil((minute.endsAt - performance.now()) / 1000));
    const lead = callsPerMinute * UNREPORTED_SHARE;
    if (!isAlone && minute.unconfirmed >= lead) return awaitReport().then(() => spend(userId, callsPerMinute));

    // Without Redis, each of the other replicas is taken to admit as many, which keeps this one to its share.
    minute.calls += isAlone ? replicas : 1;
    minute.unsent++;
    minute.unconfirmed++;
    if (!isAlone && minute.unconfirmed >= lead / 2) void report();
    return undefined;
  }

  const timer = setInterval(() => {
    for (const [userId, { endsAt }] of minutes) if (endsAt <= performance.now()) minutes.delete(userId);
    void report();
  }, REPORT_INTERVAL_MS).unref();
  void report();

  return {
    spend,
    report,

    async stop() {
      clearInterval(timer);
      await reporting;
      await report();
    },
  };
}
