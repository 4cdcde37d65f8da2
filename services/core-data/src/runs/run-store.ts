import { type AuditEntry, insertEntries, storableJson } from '../audit/entry.ts';
import type { Queryable } from '../database/database.ts';
import { shareStatement } from '../database/shared-statement.ts';
import type { StepRecord } from './run.ts';

export type RunStatus = 'running' | 'succeeded' | 'failed' | 'unknown';

export interface NewRun {
  readonly id: string;
  readonly entry: AuditEntry;
  readonly runMs: number;
  readonly idempotency?: { readonly key: string; readonly callDigest: string };
}

export interface EarlierRun {
  readonly id: string;
  readonly status: RunStatus;
  readonly callDigest: string;
  readonly sealedResult: string | null;
}

export interface Progress {
  readonly steps: readonly StepRecord[];
  readonly sent: readonly string[];
  readonly connector?: string;
  readonly transactionId?: string;
  readonly sealedResult?: string;
}

export interface Ending extends Partial<Pick<Progress, 'steps' | 'sealedResult'>> {
  readonly status: Exclude<RunStatus, 'running'>;
  readonly code?: string;
  readonly rows?: number;
  readonly durationMs?: number;
}

export interface OverdueRun {
  readonly id: string;
  readonly connector: string | null;
  readonly transactionId: string | null;
  readonly hasSent: boolean;
}

export interface RunStore {
  /** Stores the run and its audit row together. False if its idempotency key is taken. */
  start(run: NewRun): Promise<boolean>;
  findByKey(userId: string, tool: string, idempotencyKey: string): Promise<EarlierRun | undefined>;
  /** False if the run was given up on meanwhile, and so must go no further. */
  advance(id: string, progress: Progress): Promise<boolean>;
  end(id: string, ending: Ending): Promise<void>;
  /** Takes runs past their deadline out of their runners' hands: `advance` refuses them from now on. */
  overdue(): Promise<OverdueRun[]>;
}

// In the order of their keys, so that two replicas which are given the same keys cannot deadlock.
const START = `with run as (
  insert into toolgate.runs (id, user_id, mcp_key, tool, deadline, idempotency_key, call_digest)
  select id, user_id, mcp_key, tool, now() + ms * interval '1 ms', key, digest
  from unnest($1::uuid[], $2::uuid[], $3::text[], $4::text[], $5::float8[], $6::text[], $7::text[])
    as given (id, user_id, mcp_key, tool, ms, key, digest)
  order by key, user_id, tool on conflict do nothing returning id)
${insertEntries('array_to_json($8::json[])')} where "runId" in (select id from run) returning run_id as id`;

const FIND_BY_KEY = `select id, status, call_digest as "callDigest", sealed_result as "sealedResult"
from toolgate.runs where user_id = $1 and tool = $2 and idempotency_key = $3`;

const ADVANCE = `update toolgate.runs set steps = given.steps, sent = given.sent, connector = given.connector,
  transaction_id = given.transaction_id, sealed_result = given.sealed_result
from unnest($1::uuid[], $2::json[], $3::json[], $4::text[], $5::text[], $6::text[])
  as given (id, steps, sent, connector, transaction_id, sealed_result)
where runs.id = given.id and status = 'running' and code is null returning runs.id`;

// A run that failed and sent nothing frees its idempotency key, so that the caller can try again with it.
// Success outranks any other ending, such as the settler's, whether that came earlier or comes in the same statement.
const END = `with given as (
  select distinct on (id) * from unnest($1::uuid[], $2::text[], $3::text[], $4::json[], $5::text[], $6::int[], $7::real[])
    as given (id, status, code, steps, sealed_result, rows, duration_ms)
  order by id, status <> 'succeeded'),
ended as (
  update toolgate.runs set status = given.status, code = given.code, finished_at = now(),
    steps = coalesce(given.steps, runs.steps),
    sealed_result = case when given.status = 'succeeded' then coalesce(given.sealed_result, runs.sealed_result) end,
    idempotency_key = case when given.status = 'failed' and json_array_length(sent) = 0 then null else idempotency_key end
  from given where runs.id = given.id and (runs.status = 'running' or given.status = 'succeeded') returning given.*)
update toolgate.audit set outcome = ended.status, code = ended.code, rows = ended.rows, duration_ms = ended.duration_ms
from ended where run_id = ended.id returning ended.id`;

// It waits for no row, or it could deadlock with a statement that changes several.
const OVERDUE = `update toolgate.runs set code = 'overdue' where id in (
  select id from toolgate.runs where status = 'running' and deadline < now() for update skip locked)
returning id, connector, transaction_id as "transactionId", json_array_length(sent) > 0 as "hasSent"`;

export function createRunStore(database: Queryable): RunStore {
  const start = shareStatement(database, START);
  const advance = shareStatement(database, ADVANCE);
  const end = shareStatement(database, END);

  return {
    start({ id, entry, runMs, idempotency }) {
      const json = storableJson({ ...entry, outcome: 'running', runId: id });
      return start([
        id,
        entry.userId,
        entry.mcpKey,
        entry.tool,
        runMs,
        idempotency?.key,
        idempotency?.callDigest,
        json,
      ]);
    },
    async findByKey(userId, tool, idempotencyKey) {
      return (await database.query<EarlierRun>(FIND_BY_KEY, [userId, tool, idempotencyKey]))[0];
    },
    advance: (id, { steps, sent, connector, transactionId, sealedResult }) =>
      advance([id, storableJson(steps), storableJson(sent), connector, transactionId, sealedResult]),
    async end(id, { status, code, steps, sealedResult, rows, durationMs }) {
      await end([id, status, code, steps && storableJson(steps), sealedResult, rows, durationMs]);
    },
    overdue: () => database.query<OverdueRun>(OVERDUE),
  };
}
