import type { Caller } from '../access/caller.ts';
import type { Queryable } from '../database/database.ts';

export type Outcome = 'succeeded' | 'refused' | 'failed' | 'asked' | 'running' | 'unknown';

/** One row of the audit log. Nothing secret may be put in it. */
export interface AuditEntry {
  /** Milliseconds since 1970; now, when left out. */
  readonly at?: number;
  /** `call`, or what else happened, such as `sign_in`. */
  readonly event: string;
  readonly via: 'mcp' | 'webhook' | 'cli' | 'api' | 'oauth' | 'files';
  readonly outcome: Outcome;
  readonly code?: string;
  readonly userId?: string;
  readonly userEmail?: string;
  /** Whoever acted in that user's name, or changed their access. */
  readonly actor?: string;
  readonly clientId?: string;
  readonly grantId?: string;
  readonly apiKeyId?: string;
  readonly mcpKey?: string;
  readonly tool?: string;
  readonly arguments?: unknown;
  readonly rows?: number;
  readonly durationMs?: number;
  readonly requestId?: string;
  readonly runId?: string;
  /** For an event other than a call: what it was done to, and how. */
  readonly target?: string;
  readonly details?: object;
}

export function callerFields({ user, clientId, grantId, apiKeyId }: Caller): Partial<AuditEntry> {
  return { userId: user.id, userEmail: user.email, clientId, grantId, apiKeyId };
}

/** The statement that inserts the entries of a JSON array, which is an expression of SQL. */
export function insertEntries(array: string): string {
  return `insert into toolgate.audit (at, event, via, outcome, code, user_id, user_email, actor,
  client_id, grant_id, api_key_id, mcp_key, tool, arguments, rows, duration_ms, request_id, run_id, target, details)
select coalesce(to_timestamp(at / 1000), now()), event, via, outcome, code, "userId", "userEmail", actor,
  "clientId", "grantId", "apiKeyId", "mcpKey", tool, arguments, rows, "durationMs", "requestId", "runId", target, details
from json_to_recordset(${array}) as entry(at float8, event text, via text, outcome text, code text, "userId" uuid,
  "userEmail" text, actor text, "clientId" text, "grantId" text, "apiKeyId" text, "mcpKey" text, tool text,
  arguments json, rows integer, "durationMs" real, "requestId" text, "runId" uuid, target text, details json)`;
}

export const INSERT_ENTRIES = insertEntries('$1');

/** JSON that Postgres accepts. It refuses NUL and half a surrogate pair, and one caller's text must not block a batch. */
export function storableJson(value: unknown): string {
  const json = JSON.stringify(value);
  if (!json.includes('\\u')) return json;
  return json.replace(/\\\\|\\u(?:0000|d[89a-f]..)/g, (escape) => (escape === '\\\\' ? escape : '\uFFFD'));
}

/** Stores an entry at once. Give it the transaction of the change that it records. */
export async function recordEvent(database: Queryable, entry: AuditEntry): Promise<void> {
  await database.query(INSERT_ENTRIES, [storableJson([entry])]);
}
