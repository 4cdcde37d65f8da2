import type { Limits } from '@toolgate/instance';
import { type User, verifiedEmailOf } from '../../access/caller.ts';
import type { TextRow } from '../../sql/json-rows.ts';
import type { Statement } from '../../sql/parameters.ts';
import { type Catalog, readCatalog } from './catalog.ts';
import { explainFailure } from './errors.ts';
import { abandon, type Session, type Sessions } from './sessions.ts';
import { type Opening, shareRoundTrips } from './shared-trips.ts';
import { readStructure, type Structure } from './structure.ts';

/** How much longer than Postgres's own timeout we wait for it to report one. */
const DEADLINE_GRACE_MS = 1000;

export interface PostgresOptions {
  readonly key: string;
  readonly limits: Limits;
  readonly rowLevelSecurity?: { readonly role?: string };
}

export interface PostgresConnector extends PostgresOptions {
  readonly type: 'postgres';
  readonly catalog: Catalog;
  readonly structure: Structure;
  /** Asks only a database that was called since it was last asked, so that an idle one can sleep. */
  wasMigrated(): Promise<boolean>;
  /** Runs a statement that gives one row, as the user, in a transaction of its own that cannot write. */
  readRow(user: User, statement: Statement): Promise<TextRow>;
  /** The statements that open a transaction. With no user, it is one of Toolgate's own look-ups. */
  opening(access: 'read only' | 'read write', user?: User): Opening;
  take(): Promise<Session>;
  /** Lends a connection for Toolgate's own look-ups, in a transaction that cannot write. Errors are pg's own. */
  inspect<Result>(work: (session: Session) => Promise<Result>): Promise<Result>;
}

/** Everything is set for one transaction, never for the session, which another caller or client may get next. */
function createOpening({ limits, rowLevelSecurity }: PostgresOptions): PostgresConnector['opening'] {
  const timeouts = `select set_config('statement_timeout', '${limits.statementMs}', true),
  set_config('lock_timeout', '${limits.lockWaitMs}', true),
  set_config('idle_in_transaction_session_timeout', '${limits.runMs + DEADLINE_GRACE_MS}', true)`;
  const withIdentity = `${timeouts}, set_config('toolgate.user_id', $1, true), set_config('toolgate.user_email', $2, true),
  set_config('toolgate.user_attributes', $3, true), set_config('role', coalesce($4, current_setting('role')), true)`;

  return (access, user) => {
    const begin = { text: access === 'read only' ? 'begin read only' : 'begin' };
    if (!rowLevelSecurity) return [begin, { text: timeouts }];
    const identity = [user?.id ?? '', (user && verifiedEmailOf(user)) ?? '', JSON.stringify(user?.attributes ?? {})];
    return [begin, { text: withIdentity, values: [...identity, rowLevelSecurity.role ?? null] }];
  };
}

/** Rejects with pg's own error if the database cannot be reached. */
export async function connectPostgres(sessions: Sessions, options: PostgresOptions): Promise<PostgresConnector> {
  const { key, limits } = options;
  const opening = createOpening(options);
  const deadlineMs = limits.statementMs + DEADLINE_GRACE_MS;
  let wasCalled = false;

  function take(): Promise<Session> {
    wasCalled = true;
    return sessions.take(deadlineMs);
  }

  async function inspect<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    const session = await sessions.takeFirst(deadlineMs);
    try {
      await session.run(opening('read only'));
      return await work(session);
    } finally {
      await abandon(session);
    }
  }

  const send = shareRoundTrips(take, (error, statement) =>
    explainFailure(error, { connector: key, limits, statement }),
  );
  const readRow: PostgresConnector['readRow'] = (user, statement) => send(opening('read only', user), statement);

  async function wasMigrated(): Promise<boolean> {
    if (!wasCalled) return false;
    wasCalled = false;
    return (await inspect(readStructure)).fingerprint !== structure.fingerprint;
  }

  // First, so that a migration during the rest of the load is noticed afterwards.
  const structure = await inspect(readStructure);
  sessions.forgetPrepared();
  const catalog = await inspect(readCatalog);
  return { ...options, type: 'postgres', catalog, structure, wasMigrated, readRow, opening, take, inspect };
}
