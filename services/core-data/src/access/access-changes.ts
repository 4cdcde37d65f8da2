import { type Logger, startPoller } from '@toolgate/runtime';
import { LRUCache } from 'lru-cache';
import type { Queryable } from '../database/database.ts';

const POLL_INTERVAL_MS = 250;
/** Under the second within which a change must hold on every replica. */
const TRUST_MS = 900;
const CACHE_SIZE = 20_000;

type Load<Value> = (key: string) => Promise<Value | undefined>;

/** Answers at once where it can. */
type LookUp<Value> = (key: string) => Value | Promise<Value | undefined>;

export interface AccessChanges {
  /**
   * Remembers what `load` finds in tables that have the `count_change` trigger. An answer is reused only while a recent
   * poll shows that none of them has changed; otherwise the database is asked, and an outage is an outage.
   */
  cached<Value extends object>(load: Load<Value>): LookUp<Value>;
  /** Whether the database answered a recent poll, or answers one now. */
  isCurrent(): Promise<boolean>;
  stop(): Promise<void>;
}

export function watchAccessChanges(database: Queryable, logger: Logger): AccessChanges {
  const counter = startPoller({
    name: 'the database',
    load: async () => (await database.query<{ count: string }>('select count from toolgate.access_changes'))[0]?.count,
    intervalMs: POLL_INTERVAL_MS,
    trustMs: TRUST_MS,
    logger,
  });

  return {
    cached<Value extends object>(load: Load<Value>): LookUp<Value> {
      const cache = new LRUCache<string, { count: string; value: Value }>({ max: CACHE_SIZE });
      return (key) => {
        // Read before loading: a change that lands in between then discredits the entry.
        const count = counter.fresh();
        const entry = cache.get(key);
        if (entry && entry.count === count) return entry.value;

        return load(key).then((value) => {
          if (value && count !== undefined) cache.set(key, { count, value });
          return value;
        });
      };
    },

    async isCurrent() {
      if (counter.fresh() === undefined) await counter.refresh();
      return counter.fresh() !== undefined;
    },

    stop: () => counter.stop(),
  };
}
