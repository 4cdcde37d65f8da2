import pg from 'pg';
import { createLine } from '../../rate-limits/line.ts';
import { ConnectorBusyError } from '../../tools/tool-error.ts';
import { isRefusal } from './errors.ts';
import {
  type Description,
  describe,
  exchange,
  type OnResult,
  type Prepared,
  type StatementResult,
  type Step,
} from './exchange.ts';

const CONNECT_DEADLINE_MS = 5000;
/** Bounds what a connection holds in Postgres's memory. */
const MAX_PREPARED = 2000;

/** A connection, held by one call. Each method gives up after the deadline that it was taken with. */
export interface Session {
  run(steps: readonly Step[], onResult?: OnResult): Promise<StatementResult[]>;
  describe(text: string): Promise<Description>;
  /** Hands the connection back, which must be outside any transaction. */
  release(): void;
  /** Closes the connection, which rolls back whatever is open. */
  discard(): void;
}

export interface Sessions {
  /** For a caller, who is refused under overload. */
  take(deadlineMs: number): Promise<Session>;
  /** For Toolgate's own look-ups, which pass the callers' line. */
  takeFirst(deadlineMs: number): Promise<Session>;
  /** A prepared statement keeps the types that it was parsed with, which a migration may have changed. */
  forgetPrepared(): void;
  close(): Promise<void>;
}

export const ROLLBACK: Step = { text: 'rollback' };

/** Leaves no transaction open for the connection's next user. */
export async function abandon(session: Session, error?: unknown): Promise<void> {
  if (error !== undefined && !isRefusal(error)) return session.discard();
  await session.run([ROLLBACK]).then(
    () => session.release(),
    () => session.discard(),
  );
}

/** A pooler or PGlite announces a process id of its own, not that of the backend that answers. */
async function hasOwnBackend(client: pg.PoolClient): Promise<boolean> {
  const [result] = await exchange(client, [{ text: 'select pg_backend_pid()' }]);
  return 'processID' in client && client.processID === Number(result?.rows[0]?.[0]);
}

export function openSessions(
  connection: pg.ClientConfig,
  { max, isShared }: { max: number; isShared: boolean },
): Sessions {
  const pool = new pg.Pool({
    ...connection,
    max,
    fallback_application_name: 'toolgate',
    keepAlive: true,
    connectionTimeoutMillis: CONNECT_DEADLINE_MS,
    idleTimeoutMillis: 60_000,
  });
  // A lost connection also fails the statement that needs it. Unheard, these events would end the process.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));
  // Undefined where the session is shared, and nothing prepared can be counted on.
  let preparedOn = new WeakMap<pg.PoolClient, Prepared | undefined>();
  const line = createLine();

  async function connect(deadlineMs: number, onRelease?: () => void): Promise<Session> {
    const client = await pool.connect().catch((error: unknown) => {
      onRelease?.();
      throw error;
    });
    let isHeld = true;

    function release(discard: boolean): void {
      if (!isHeld) return;
      isHeld = false;
      client.release(discard || (preparedOn.get(client)?.size ?? 0) > MAX_PREPARED);
      onRelease?.();
    }

    /** Postgres's own timeout comes first. This one is for a server that is frozen, or ignores it. */
    async function timed<Result>(work: () => Promise<Result>): Promise<Result> {
      if (!isHeld) throw new Error('The connection was given back');
      const timer = setTimeout(release, deadlineMs, true);
      try {
        return await work();
      } finally {
        clearTimeout(timer);
      }
    }

    if (!preparedOn.has(client)) {
      const canPrepare = await timed(async () => !isShared && (await hasOwnBackend(client))).catch((error: unknown) => {
        release(true);
        throw error;
      });
      preparedOn.set(client, canPrepare ? new Map() : undefined);
    }
    return {
      run: (steps, onResult) => timed(() => exchange(client, steps, preparedOn.get(client), onResult)),
      describe: (text) => timed(() => describe(client, text)),
      release: () => release(false),
      discard: () => release(true),
    };
  }

  async function take(deadlineMs: number): Promise<Session> {
    if (!(await line.begin(max))) throw new ConnectorBusyError();
    return connect(deadlineMs, () => line.end());
  }

  function forgetPrepared(): void {
    preparedOn = new WeakMap();
  }

  return { take, takeFirst: connect, forgetPrepared, close: () => pool.end() };
}
