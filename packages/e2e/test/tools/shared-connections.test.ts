import { afterAll, expect, test } from '@jest/globals';
import { createDatabase, eventually, startToolgate } from '@toolgate/testkit';
import { advisoryLocksIn } from './advisory-locks.ts';
import { atLevel, automation, BASE, clientsOf, connector, keysOf, query, screen, server, sql, tools } from './files.ts';

const PEOPLE = ['ada', 'bob', 'eve'];
const emailOf = (name) => `${name}@example.com`;
const SEEN = `select current_setting('toolgate.user_email', true) as email,
  current_setting('toolgate.user_attributes', true) as attributes, pg_backend_pid() as backend`;

const QUERIES = {
  ...query('who', `${SEEN}, {{user.email}}::text as bound, {{n}}::int as n`),
  ...query('fails', `${SEEN} where 1 / {{zero}}::int = 1`),
  // Leaves a setting behind for the whole session, if it is allowed to.
  ...query('lingers', `select set_config('desk.left_behind', {{user.email}}, false)`),
  ...query('finds', `select coalesce(current_setting('desk.left_behind', true), '') as found`),
  ...query('waits', 'select pg_advisory_xact_lock_shared(1)::text as done'),
};

const team = await createDatabase('create table visit (email text, bound text)');
const gate = await startToolgate({
  env: { TEAM_URL: team.url },
  files: {
    'toolgate.json': { name: 'Desk', limits: { callsPerMinute: 100_000, lockWaitMs: 60_000, statementMs: 60_000 } },
    ...BASE,
    ...connector('db', 'TEAM_URL', { maxConnections: 2, rowLevelSecurity: {} }),
    ...QUERIES,
    ...automation('visit', [
      sql('first', 'select 1'),
      sql(
        'second',
        `insert into visit values (current_setting('toolgate.user_email'), {{user.email}}) returning email`,
      ),
    ]),
    ...screen('main', atLevel('Basic', keysOf(QUERIES))),
    ...server('desk', tools('query', keysOf(QUERIES)), tools('automation', ['visit'])),
  },
  users: Object.fromEntries(PEOPLE.map((name) => [emailOf(name), { levels: { desk: 'Basic' }, attributes: { name } }])),
});
afterAll(() => gate.stop().then(() => team.drop()));
const clients = await clientsOf(gate, ...PEOPLE.map(emailOf));

test("no caller's identity or answer reaches another, among reads, writes and failures on two connections", async () => {
  const backendsOf = PEOPLE.map(() => new Set());

  async function keepCalling(person, first) {
    const [client, name] = [clients[person], PEOPLE[person]];
    const email = emailOf(name);
    for (let n = first; n < first + 5; n++) {
      const [{ backend, ...seen }] = (await client.call('who', { n })).data;
      expect(seen).toEqual({ email, bound: email, attributes: JSON.stringify({ name }), n });
      backendsOf[person].add(backend);
      expect((await client.callTool('fails', { zero: 0 })).isError).toBe(true);
      expect((await client.call('visit')).data).toEqual([{ email }]);
      await client.call('lingers');
      expect((await client.call('finds')).data).toEqual([{ found: '' }]);
    }
  }
  await Promise.all(Array.from({ length: 18 }, (_, worker) => keepCalling(worker % PEOPLE.length, worker * 10)));

  expect(backendsOf.reduce((shared, own) => shared.intersection(own)).size).toBeGreaterThan(0);
  expect(await team.query('select count(*)::int, bool_and(email = bound) as alike from visit')).toEqual([
    { count: 90, alike: true },
  ]);
});

test('calls are answered while an earlier one waits in Postgres', async () => {
  const { backendsAt, hold } = advisoryLocksIn(team);
  const free = await hold(1);
  const slow = clients[0].call('waits');
  await eventually(async () => expect(await backendsAt(1, false)).toHaveLength(1));

  const fast = await Promise.all(clients.map((client, n) => client.call('who', { n })));
  expect(fast.map(({ data }) => data[0].n)).toEqual([0, 1, 2]);
  expect(await backendsAt(1, false)).toHaveLength(1);
  await Promise.all([slow, free()]);
});
