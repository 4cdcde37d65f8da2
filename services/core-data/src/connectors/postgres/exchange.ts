import { digest } from '@toolgate/runtime';
import type pg from 'pg';
import { serialize } from 'pg-protocol';
import type { TextRow } from '../../sql/json-rows.ts';
import type { Statement } from '../../sql/parameters.ts';

export interface StatementResult {
  readonly rows: TextRow[];
  /** The rows that it returned or changed. */
  readonly count: number;
}

export interface Description {
  readonly parameterTypeIds: readonly number[];
  readonly fields: readonly pg.FieldDef[];
}

export interface Step extends Statement {
  /** Has Postgres send the results so far, which it would otherwise hold until the last statement. */
  readonly flushes?: boolean;
}

export type OnResult = (result: StatementResult, index: number) => void;

interface Named {
  readonly name: string;
  /** Most of a read's statements take no values, and so are bound by the same bytes each time. */
  bareBind?: Buffer;
}

/** What a connection has parsed, by text. */
export type Prepared = Map<string, Named>;

interface Handlers {
  handleDataRow?(this: void, message: { fields: TextRow }): void;
  handleCommandComplete?(this: void, message: { text: string }): void;
  handleRowDescription?(this: void, message: { fields: pg.FieldDef[] }): void;
}

function bind(named: Named, values: Statement['values']): Buffer {
  const statement = named.name;
  if (values) return serialize.bind({ statement, values: values as (string | null)[] });
  return (named.bareBind ??= serialize.bind({ statement }));
}

/** One round trip in the extended protocol, where a statement's text cannot hold a second command. */
function roundTrip(client: pg.Client, messages: Buffer[], handlers: Handlers): Promise<void> {
  return new Promise((resolve, reject) => {
    client.query({
      submit: ({ stream }: pg.Connection) => void stream.write(Buffer.concat([...messages, serialize.sync()])),
      handleError: reject,
      handleReadyForQuery: () => resolve(),
      handleDataRow: handlers.handleDataRow,
      handleCommandComplete: handlers.handleCommandComplete,
      handleRowDescription: handlers.handleRowDescription,
    });
  });
}

/**
 * Runs statements in order, stopping at the first error. pg alone would spend a round trip on each. With no `prepared`,
 * each is parsed anew, as Postgres's unnamed statement.
 */
export async function exchange(
  client: pg.Client,
  steps: readonly Step[],
  prepared?: Prepared,
  onResult?: OnResult,
): Promise<StatementResult[]> {
  const messages: Buffer[] = [];
  const parsedNow: Prepared = new Map();

  function parse(text: string): Named {
    const named = { name: prepared ? digest(text) : '' };
    if (prepared) {
      // An exchange that failed half-way may have left it parsed.
      messages.push(serialize.close({ type: 'S', name: named.name }));
      parsedNow.set(text, named);
    }
    messages.push(serialize.parse({ name: named.name, text }));
    return named;
  }

  for (const { text, values, flushes } of steps) {
    const named = prepared?.get(text) ?? parsedNow.get(text) ?? parse(text);
    messages.push(bind(named, values), serialize.execute());
    if (flushes) messages.push(serialize.flush());
  }

  const results: StatementResult[] = [];
  let rows: TextRow[] = [];
  await roundTrip(client, messages, {
    handleDataRow: ({ fields }) => rows.push(fields),
    handleCommandComplete({ text }) {
      const result = { rows, count: Number(text.slice(text.lastIndexOf(' '))) || 0 };
      onResult?.(result, results.length);
      results.push(result);
      rows = [];
    },
  });
  for (const [text, named] of parsedNow) prepared?.set(text, named);
  return results;
}

/** Has Postgres parse a statement, and runs nothing. */
export async function describe(client: pg.Client, text: string): Promise<Description> {
  let parameterTypeIds: number[] = [];
  let fields: pg.FieldDef[] = [];
  const onParameters = ({ dataTypeIDs }: { dataTypeIDs: number[] }): void => {
    parameterTypeIds = dataTypeIDs;
  };

  const messages = [serialize.parse({ text }), serialize.describe({ type: 'S' })];

  client.connection.on('parameterDescription', onParameters);
  try {
    await roundTrip(client, messages, { handleRowDescription: (message) => (fields = message.fields) });
    return { parameterTypeIds, fields };
  } finally {
    client.connection.off('parameterDescription', onParameters);
  }
}
