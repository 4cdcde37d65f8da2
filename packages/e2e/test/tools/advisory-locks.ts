import { expect } from '@jest/globals';
import { eventually } from '@toolgate/testkit';

/** Advisory locks in a database, by which a test keeps a statement waiting for as long as it likes. */
export function advisoryLocksIn(database) {
  const backendsAt = (lock, granted) =>
    database.query(
      `select pid from pg_locks join pg_database on oid = database
      where datname = current_database() and locktype = 'advisory' and objid = $1 and granted = $2`,
      [lock, granted],
    );

  /** Takes a lock, and gives the function that frees it. */
  async function hold(lock) {
    const holding = database.query(`select pg_advisory_xact_lock(${lock}), pg_sleep(60)`).catch(() => {});
    const [{ pid }] = await eventually(async () => {
      const held = await backendsAt(lock, true);
      expect(held).toHaveLength(1);
      return held;
    });
    return () => database.query('select pg_cancel_backend($1)', [pid]).then(() => holding);
  }

  return { backendsAt, hold };
}
