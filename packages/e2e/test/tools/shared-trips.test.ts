import { afterAll, expect, test } from '@jest/globals';
import { createDatabase, eventually, startToolgate } from '@toolgate/testkit';
import { advisoryLocksIn } from './advisory-locks.ts';
import { atLevel, BASE, clientsOf, connector, errorOf, keysOf, query, screen, server, tools } from './files.ts';

const PEOPLE = ['ada@example.com', 'bob@example.com', 'eve@example.com'];
const [HOLDS_POOL, HOLDS_ONE, FREE] = [1, 2, 3];

const QUERIES = {
  ...query('blocks', 'select pg_advisory_xact_lock_shared({{lock}}::int)::text as done'),
  ...query('waits', 'select pg_backend_pid() as backend, pg_advisory_xact_lock_shared({{lock}}::int)::text as done'),
  ...query(
    'who',
    `select current_setting('toolgate.user_email') as email, current_setting('transaction_read_only') as read_only,
    coalesce(current_setting('desk.left_behind', true), '') as found, {{n}}::int as n, 1 / {{divisor}}::int as one,
    set_config('desk.left_behind', {{user.email}}, false) as left`,
  ),
  // A session's advisory lock outlasts the rollback, and so shows each connection that ran the statement.
  ...query('marks', 'select pg_advisory_lock_shared({{mark}}::int)::text as done'),
  ...query('ends', 'select case when {{really}}::boolean then pg_terminate_backend(pg_backend_pid()) end as done'),
};

const team = await createDatabase();
const limits = { callsPerMinute: 1_000_000, callsAtOnce: 20, lockWaitMs: 60_000, statementMs: 60_000 };
const gate = await startToolgate({
  env: { TEAM_URL: team.url },
  files: {
    'toolgate.json': { name: 'Desk', limits },
    ...BASE,
    ...connector('db', 'TEAM_URL', { maxConnections: 2, rowLevelSecurity: {} }),
    ...QUERIES,
    ...screen('main', atLevel('Basic', keysOf(QUERIES))),
    ...server('desk', tools('query', keysOf(QUERIES))),
  },
  users: Object.fromEntries(PEOPLE.map((email) => [email, { levels: { desk: 'Basic' } }])),
});
afterAll(() => gate.stop().then(() => team.drop()));
const clients = await clientsOf(gate, ...PEOPLE);
const [ada] = clients;

const { backendsAt, hold } = advisoryLocksIn(team);

/** Shows the statements to be quick, and then starts the calls in order while every connection is taken. */
async function together(calls) {
  for (let run = 0; run < 20; run++) {
    await ada.call('waits', { lock: FREE });
    await ada.call('who', { n: 0, divisor: 1 });
    await ada.call('marks', { mark: FREE });
    await ada.call('ends', { really: false });
  }
  const freePool = await hold(HOLDS_POOL);
  const blocking = [];
  while (blocking.length < 2) {
    blocking.push(ada.call('blocks', { lock: HOLDS_POOL }));
    await eventually(async () => expect(await backendsAt(HOLDS_POOL, false)).toHaveLength(blocking.length));
  }
  const answers = [];
  for (const call of calls) {
    answers.push(call());
    await ada.call('stack9_whoami');
  }
  await freePool();
  await Promise.all(blocking);
  return answers;
}

const asks = (person, n) => async () => {
  const [row] = (await clients[person].call('who', { n, divisor: 1 })).data;
  expect(row).toEqual({ email: PEOPLE[person], read_only: 'on', found: '', n, one: 1, left: PEOPLE[person] });
};

test('reads that share a trip keep their own identity, and pass one that proves slow', async () => {
  // On a busy machine a statement may not yet count as quick, and so travels alone.
  for (let mark = 100, hasShared = false; !hasShared; mark++) {
    const freeOne = await hold(HOLDS_ONE);
    const [first, second, slow, ...behind] = await together([
      asks(0, 1),
      asks(1, 2),
      () => ada.call('waits', { lock: HOLDS_ONE }),
      asks(2, 3),
      () => ada.call('marks', { mark }),
    ]);
    await Promise.all([first, second, ...behind]);
    await eventually(async () => expect(await backendsAt(HOLDS_ONE, false)).toHaveLength(1));

    await freeOne();
    const [{ backend }] = (await slow).data;
    await eventually(async () =>
      expect(await team.query('select state from pg_stat_activity where pid = $1', [backend])).toEqual([
        { state: 'idle' },
      ]),
    );
    hasShared = (await backendsAt(mark, true)).length === 2;
  }
});

test('a read that fails takes no other with it, and only its own caller reads why', async () => {
  const [before, refused, between, failed, after] = await together([
    asks(0, 1),
    () => errorOf(clients[1], 'who', { n: 2 ** 40, divisor: 1 }),
    asks(2, 3),
    () => errorOf(clients[0], 'who', { n: 4, divisor: 0 }),
    asks(1, 5),
  ]);
  expect(await refused).toMatchObject({ code: 'invalid_arguments', message: expect.stringContaining(`${2 ** 40}`) });
  expect(await failed).toMatchObject({ code: 'internal_error' });
  await Promise.all([before, between, after]);
});

test('a read that loses its connection takes no other with it, and leaves the pool whole', async () => {
  const ends = () => errorOf(ada, 'ends', { really: true });
  const [before, ended, behind] = await together([asks(0, 1), ends, asks(1, 2)]);
  expect((await ended).code).toBe('connector_unavailable');
  await Promise.all([before, behind]);
  await Promise.all(await together([asks(2, 3)]));
});
