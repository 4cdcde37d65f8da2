import { LRUCache } from 'lru-cache';
import type { TextRow } from '../../sql/json-rows.ts';

const KEPT_STATEMENTS = 2000;
/** The expected time is a mean over about so many runs. */
const REMEMBERED_RUNS = 32;

/** How long one statement takes, by Postgres's clock. Ours would add the network and our own backlog. */
export interface ReadTime {
  /** The statement with one more column, last, for the milliseconds since its transaction began. */
  readonly timedText: string;
  /** Infinite until it has run. */
  expectedMs: number;
}

export function createReadTimes(): (text: string) => ReadTime {
  const times = new LRUCache<string, ReadTime>({
    max: KEPT_STATEMENTS,
    memoMethod: (text) => ({
      timedText: `select *, (1000 * date_part('epoch', clock_timestamp() - now()))::real from (${text}) timed`,
      expectedMs: Number.POSITIVE_INFINITY,
    }),
  });
  return (text) => times.memo(text);
}

export function noteTime(time: ReadTime, ms: number): void {
  const { expectedMs } = time;
  time.expectedMs = Number.isFinite(expectedMs) ? expectedMs + (ms - expectedMs) / REMEMBERED_RUNS : ms;
}

/** Notes the time in a row of `timedText`, and gives the statement's own columns. */
export function takeTime(time: ReadTime, row: TextRow): TextRow {
  noteTime(time, Number(row.at(-1)));
  return row.slice(0, -1);
}
