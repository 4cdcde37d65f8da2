import { afterAll, expect, test } from '@jest/globals';
import { createDatabase, startToolgate } from '@toolgate/testkit';
import { automation, BASE, clientsOf, server, sql, tools } from './files.ts';

const PEOPLE = ['ada@example.com', 'bob@example.com'];
/** Each would end or split an element of an array literal, if it were not quoted. */
const TEXTS = ['NULL', '","', '\\', '}{', "'", ''];

const team = await createDatabase('create table note (n integer check (n % 3 > 0), body text)');
const gate = await startToolgate({
  env: { TEAM_URL: team.url },
  files: {
    'toolgate.json': { name: 'Desk', limits: { callsPerMinute: 100_000, callsAtOnce: 20 } },
    ...BASE,
    ...automation('add', [
      sql('insert', 'insert into note values ({{trigger.body.n}}, {{trigger.body.text}}) returning *'),
    ]),
    ...server('desk', tools('automation', ['add'], { add: { idempotencyKey: true } })),
  },
  users: Object.fromEntries(PEOPLE.map((email) => [email, { levels: { desk: 'Basic' } }])),
});
afterAll(() => gate.stop().then(() => team.drop()));
const clients = await clientsOf(gate, ...PEOPLE);

const argumentsOf = (n) => ({ n, text: TEXTS[n % TEXTS.length], idempotencyKey: `key ${n}` });
const add = (n) => clients[n % PEOPLE.length].callTool('add', argumentsOf(n));
const succeeds = (n) => n % 3 > 0;

test('writes that are recorded together each keep their own outcome, and one key still runs once', async () => {
  const numbers = [];
  const haveShared = `select 1 from toolgate.runs having count(distinct started_at) < count(*)
    and count(distinct finished_at) < count(*)`;
  while ((await gate.sql(haveShared)).length === 0) {
    const burst = Array.from({ length: 24 }, (_, index) => numbers.length + index);
    numbers.push(...burst);
    await Promise.all(burst.flatMap((n) => (succeeds(n) ? [add(n), add(n)] : [add(n)])));
  }

  expect(await team.query('select n, body as text from note order by n')).toEqual(
    numbers.filter(succeeds).map((n) => ({ n, text: argumentsOf(n).text })),
  );
  const recorded =
    await gate.sql(`select user_email, arguments, outcome, status, rows, transaction_id is not null as changed
    from toolgate.runs full join (select * from toolgate.audit where run_id is not null) audit
      on run_id = runs.id and audit.user_id = runs.user_id
    order by (arguments ->> 'n')::int`);
  expect(recorded).toEqual(
    numbers.map((n) => {
      const outcome = succeeds(n) ? 'succeeded' : 'failed';
      const who = { user_email: PEOPLE[n % PEOPLE.length], arguments: argumentsOf(n) };
      return { ...who, outcome, status: outcome, rows: succeeds(n) ? 1 : null, changed: succeeds(n) };
    }),
  );
  for (const n of numbers.filter(succeeds)) {
    expect((await add(n)).json.data).toEqual([{ n, body: argumentsOf(n).text }]);
  }
});
