import type { TextRow } from '../../sql/json-rows.ts';
import type { Statement } from '../../sql/parameters.ts';
import { isRefusal } from './errors.ts';
import type { StatementResult, Step } from './exchange.ts';
import { createReadTimes, noteTime, type ReadTime, takeTime } from './read-times.ts';
import { abandon, ROLLBACK, type Session } from './sessions.ts';

/** The most that the reads of one round trip may be expected to take together. */
const TRIP_MS = 3;
/** Once Postgres has been at a trip for this long, the reads that it has not begun stop waiting. */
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
  resolve(row: TextRow): void;
  reject(error: unknown): void;
}

function stepsOf(reads: readonly Read[]): Step[] {
  const steps: Step[] = [];
  for (const { opening, statement, time } of reads) {
    const [begin, settings] = opening;
    steps.push(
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
 * sent again, each alone. So a read may run twice.
 */
export function shareRoundTrips(
  take: () => Promise<Session>,
  explain: (error: unknown, statement: Statement) => unknown,
): (opening: Opening, statement: Statement) => Promise<TextRow> {
  const timeOf = createReadTimes();
  let gathering: Read[] | undefined;
  let gatheredMs = 0;

  function fail(reads: readonly Read[], error: unknown): void {
    for (const read of reads) read.reject(explain(error, read.statement));
  }

  async function run(session: Session, reads: Read[]): Promise<void> {
    let current = 0;
    let patience: NodeJS.Timeout | undefined;

    function overtake(): void {
      for (const read of reads.splice(current + 1)) void travel([read]);
    }

    function onResult({ rows: [row = []] }: StatementResult, index: number): void {
      // Timers come before sockets in the event loop, so answers that have already arrived are read first.
      if (index === 0 && reads.length > 1) patience = setTimeout(setImmediate, PATIENCE_MS, overtake);
      if (index % STEPS_PER_READ !== ROW_STEP) return;
      const read = reads[current++];
      read?.resolve(takeTime(read.time, row));
    }

    const sentAt = performance.now();
    try {
      await session.run(stepsOf(reads), onResult);
      session.release();
    } catch (error) {
      if (isRefusal(error)) overtake();
      const failed = reads.splice(current);
      if (failed[0]) noteTime(failed[0].time, performance.now() - sentAt);
      await abandon(session, error);
      fail(failed, error);
    } finally {
      clearTimeout(patience);
    }
  }

  /** Others may join the trip until it has a connection. */
  async function travel(reads: Read[]): Promise<void> {
    const session = await take().catch((error: unknown) => {
      if (gathering === reads) gathering = undefined;
      fail(reads, error);
    });
    if (gathering === reads) gathering = undefined;
    if (session) await run(session, reads);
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
      const read = { opening, statement, time: timeOf(statement.text), resolve, reject };
      if (read.time.expectedMs < TRIP_MS) join(read);
      else void travel([read]);
    });
}
