import type { User } from '../access/caller.ts';
import type { PostgresConnector } from '../connectors/postgres/connector.ts';
import { explainFailure, isRefusal } from '../connectors/postgres/errors.ts';
import type { Description, StatementResult } from '../connectors/postgres/exchange.ts';
import { abandon, type Session } from '../connectors/postgres/sessions.ts';
import type { Statement } from '../sql/parameters.ts';
import { ToolError } from '../tools/tool-error.ts';

/** A statement's own count misses what its CTEs, functions, triggers and cascades change. Postgres's tally does not. */
const PROGRESS: Statement = {
  text: `select pg_current_xact_id_if_assigned(), case when current_setting('track_counts')::boolean then coalesce(sum(
  pg_stat_get_xact_tuples_inserted(oid) + pg_stat_get_xact_tuples_updated(oid) + pg_stat_get_xact_tuples_deleted(oid)), 0) end
from pg_class where oid >= 16384 and relkind = 'r'`,
};

/** The answer to COMMIT was lost, so it may or may not have happened. */
export class CommitUnknownError extends Error {
  override readonly name = 'CommitUnknownError';
}

export interface Changes {
  readonly connector: string;
  readonly transactionId: string;
  readonly rows: number;
}

export interface Turn {
  describe(text: string): Promise<Description>;
  execute(statement: Statement): Promise<StatementResult>;
}

/** A run's one transaction. It begins with the first statement, on that statement's connector. */
export interface Transaction {
  execute(connector: PostgresConnector, statement: Statement): Promise<StatementResult>;
  /** For statements that belong together: nothing else, not even the commit, comes between them. */
  inTurn<Result>(connector: PostgresConnector, work: (turn: Turn) => Promise<Result>): Promise<Result>;
  /** Fires the triggers that would wait for COMMIT, so that what they change can be checked. */
  fireDeferred(): Promise<void>;
  /** Waits for the statements under way, and throws if any failed. Undefined if nothing changed. */
  changes(): Promise<Changes | undefined>;
  commit(): Promise<void>;
  /** Does nothing after a commit. */
  rollback(): Promise<void>;
}

export interface TransactionOptions {
  readonly user: User;
  readonly access: 'read only' | 'read write';
  readonly maxRowsChanged: number;
}

interface Open {
  readonly connector: PostgresConnector;
  readonly session: Session;
  /** The tally also holds this connection's recent transactions. */
  baseline: number;
}

function tallyIn(progress: StatementResult | undefined): number {
  const tally = progress?.rows[0]?.[1];
  if (typeof tally !== 'string') throw new Error('Writes need track_counts on in Postgres, to count the rows changed');
  return Number(tally);
}

export function createTransaction({ user, access, maxRowsChanged }: TransactionOptions): Transaction {
  let open: Open | undefined;
  let changes: Changes | undefined;
  let isBusy = false;
  let isOver = false;
  /** Stays rejected after a failure: Postgres has aborted the transaction, even if custom code caught the error. */
  let queue: Promise<unknown> = Promise.resolve();

  async function begin(connector: PostgresConnector): Promise<Open> {
    const session = await connector.take();
    if (isOver) session.release();
    open = { connector, session, baseline: 0 };
    open.baseline = tallyIn((await session.run([...connector.opening(access, user), PROGRESS])).at(-1));
    return open;
  }

  function inTurn<Result>(connector: PostgresConnector, work: (open: Open) => Promise<Result>, statement?: Statement) {
    const turn = queue.then(async () => {
      if (isOver) throw new Error('The run has ended');
      if (open && open.connector.key !== connector.key) throw new Error("A run's SQL must use one connector");
      isBusy = true;
      try {
        return await work(open ?? (await begin(connector)));
      } catch (error) {
        throw explainFailure(error, { connector: connector.key, limits: connector.limits, statement, isWrite: true });
      } finally {
        isBusy = false;
      }
    });
    queue = turn;
    return turn;
  }

  async function execute({ connector, session, baseline }: Open, statement: Statement): Promise<StatementResult> {
    const [result = { rows: [], count: 0 }, progress] = await session.run([statement, PROGRESS]);
    const transactionId = progress?.rows[0]?.[0];
    const rows = tallyIn(progress) - baseline;
    if (rows > maxRowsChanged) {
      throw new ToolError(
        'too_many_rows_changed',
        `This would change ${rows} rows, and the limit is ${maxRowsChanged}.`,
      );
    }
    if (transactionId) changes = { connector: connector.key, transactionId, rows };
    return result;
  }

  async function fireDeferred(): Promise<void> {
    if (!open?.connector.structure.hasDeferredTriggers) return;
    await inTurn(open.connector, (current) => execute(current, { text: 'set constraints all immediate' }));
  }

  return {
    fireDeferred,
    execute: (connector, statement) => inTurn(connector, (current) => execute(current, statement), statement),
    inTurn: (connector, work) =>
      inTurn(connector, (current) =>
        work({
          describe: (text) => current.session.describe(text),
          execute: (statement) => execute(current, statement),
        }),
      ),
    async changes() {
      await queue;
      await fireDeferred();
      const last = queue;
      queue = last.then(() => (isOver = true));
      await queue;
      return changes;
    },
    async commit() {
      if (!open) return;
      const { connector, session } = open;
      try {
        await session.run([{ text: 'commit' }]);
        session.release();
      } catch (error) {
        session.discard();
        if (changes && !isRefusal(error)) throw new CommitUnknownError('COMMIT got no answer', { cause: error });
        throw explainFailure(error, { connector: connector.key, limits: connector.limits, isWrite: true });
      } finally {
        open = undefined;
      }
    },
    async rollback() {
      isOver = true;
      if (isBusy) open?.session.discard();
      else if (open) await abandon(open.session);
    },
  };
}
