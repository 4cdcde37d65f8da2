import type { TextRow } from '../../sql/json-rows.ts';
import type { Statement } from '../../sql/parameters.ts';
import type { StatementResult, Step } from './exchange.ts';
import { createReadTimes, noteTime, type ReadTime, takeTime } from './read-times.ts';
import { abandon, ROLLBACK, type Session } from './sessions.ts';

/** The most that the reads of one round trip may be expected to take together. */
const TRIP_MS = 3;
/** Once Postgres has been at a trip for this long, the reads that it has not begun try other connections too. */
const PATIENCE_MS = 10;

/** `begin`, and the settings of that transaction. */
export type Opening = readonly [Statement, Statement];

/** Where a read's own statement stands among its four: after the opening, and before the rollback. */
const STEPS_PER_READ = 4;
const ROW_STEP = 2;

interface Read {
  readonly opening: Opening;
  readonly statement: Statement;
  readonly time: ReadTime;
  isSettled: boolean;
  resolve(row: TextRow): void;
  reject(error: unknown): void;
}

function stepsOf(reads: readonly Read[]): Step[] {
  const steps: Step[] = [];
  for (const { opening, statement, time } of reads) {
    const [begin, settings] = opening;
    steps.push(
      // Sends the answer of the read before, which must not wait for this one.
      { text: begin.text, flushes: reads.length > 1 },
      settings,
      { text: time.timedText, values: statement.values },
      // Not a commit, so that any setting which the statement changed is undone.
      ROLLBACK,
    );
  }
  return steps;
}

/**
 * Quick reads that come together share a connection and a round trip, each in a transaction of its own, because
 * waking Postgres and being woken by it cost more than such a read. If one proves slow or fails, those behind it are
 * sent again, each alone. So a read may run more than once, and the first answer counts.
 */
export function shareRoundTrips(
  take: () => Promise<Session>,
  explain: (error: unknown, statement: Statement) => unknown,
): (opening: Opening, statement: Statement) => Promise<TextRow> {
  const timeOf = createReadTimes();
  let gathering: Read[] | undefined;
  let gatheredMs = 0;

  function fail(reads: readonly Read[], error: unknown): void {
    for (const read of reads) {
      read.isSettled = true;
      read.reject(explain(error, read.statement));
    }
  }

  async function run(session: Session, reads: readonly Read[]): Promise<void> {
    if (reads.every(({ isSettled }) => isSettled)) return session.release();
    let current = 0;
    let patience: NodeJS.Timeout | undefined;

    function overtake(): void {
      for (const read of reads.slice(current + 1)) {
        // If no connection can be had, this trip will still answer.
        void take().then(
          (other) => run(other, [read]),
          () => {},
        );
      }
    }

    function onResult({ rows: [row = []] }: StatementResult, index: number): void {
      // Timers come before sockets in the event loop, so answers that have already arrived are read first.
      if (index === 0 && reads.length > 1) patience = setTimeout(setImmediate, PATIENCE_MS, overtake);
      const read = index % STEPS_PER_READ === ROW_STEP && reads[current++];
      if (!read) return;
      read.isSettled = true;
      read.resolve(takeTime(read.time, row));
    }

    const sentAt = performance.now();
    try {
      await session.run(stepsOf(reads), onResult);
      session.release();
    } catch (error) {
      const [failed, ...skipped] = reads.slice(current);
      current = reads.length;
      for (const read of skipped) if (!read.isSettled) void travel([read]);
      if (failed) noteTime(failed.time, performance.now() - sentAt);
      await abandon(session, error);
      if (failed) fail([failed], error);
    } finally {
      clearTimeout(patience);
    }
  }

  /** Others may join the trip until it has a connection. */
  function travel(reads: readonly Read[]): Promise<void> {
    return take()
      .finally(() => {
        if (gathering === reads) gathering = undefined;
      })
      .then(
        (session) => run(session, reads),
        (error: unknown) => fail(reads, error),
      );
  }

  function join(read: Read): void {
    if (!gathering || gatheredMs + read.time.expectedMs > TRIP_MS) {
      gathering = [];
      gatheredMs = 0;
      void travel(gathering);
    }
    gathering.push(read);
    gatheredMs += read.time.expectedMs;
  }

  return (opening, statement) =>
    new Promise((resolve, reject) => {
      const read = { opening, statement, time: timeOf(statement.text), isSettled: false, resolve, reject };
      if (read.time.expectedMs < TRIP_MS) join(read);
      else void travel([read]);
    });
}
