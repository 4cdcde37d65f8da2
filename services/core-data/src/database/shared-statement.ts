import DataLoader from 'dataloader';
import type { Queryable } from './database.ts';

const MAX_ROWS = 64;

type Row = readonly [id: string, ...values: unknown[]];

/**
 * Lets the changes of one turn of the event loop share a statement, and so one plan and one commit. They succeed or fail
 * together. Each parameter of `sql` is an array with a value from every row, and it returns the `id` of each that it changed.
 */
export function shareStatement(database: Queryable, sql: string): (row: Row) => Promise<boolean> {
  async function run(rows: readonly Row[]): Promise<boolean[]> {
    const columns = rows[0]?.map((_, index) => rows.map((row) => row[index]));
    const changed = new Set((await database.query<{ id: string }>(sql, columns)).map(({ id }) => id));
    return rows.map(([id]) => changed.has(id));
  }

  const loader = new DataLoader(run, { cache: false, maxBatchSize: MAX_ROWS, batchScheduleFn: setImmediate });
  return (row) => loader.load(row);
}
