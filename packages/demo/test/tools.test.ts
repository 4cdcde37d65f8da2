import { cp } from 'node:fs/promises';
import { afterAll, expect, test } from '@jest/globals';
import { createInstance, startToolgate } from '@toolgate/testkit';
import { INSTANCE_DIR, MCP_KEY, PEOPLE } from '../src/demo.ts';

const copy = await createInstance();
await cp(INSTANCE_DIR, copy.dir, { recursive: true, filter: (path) => !path.includes('.toolgate') });
const gate = await startToolgate({
  env: { TOOLGATE_DIR: copy.dir },
  users: Object.fromEntries(PEOPLE.map((person) => [person.email, { ...person, admin: person.isAdministrator }])),
});
afterAll(() => gate.stop().finally(copy.remove));

const [admin, maya, sam] = await Promise.all(
  PEOPLE.map(async ({ email }) => gate.mcp(MCP_KEY, { apiKey: await gate.apiKey(email) })),
);

test('the demo has no problem', () => {
  expect(gate.logs().filter(({ file }) => file)).toEqual([]);
});

test('two people see different tools on one URL, and a withheld one is refused', async () => {
  const hers = await maya.toolNames();
  const his = await sam.toolNames();
  expect(hers.filter((name) => !his.includes(name))).toEqual([
    'ticket_counts',
    'update_customer',
    'delete_note',
    'customer_summary',
  ]);
  expect((await sam.callTool('ticket_counts')).json.code).toBe('insufficient_app_role');
  expect((await maya.call('ticket_counts')).total).toBe(9);
});

test('each person has their own rows and masks', async () => {
  const totals = await Promise.all(
    [admin, maya, sam].map(async (person) => (await person.call('list_customer')).total),
  );
  expect(totals).toEqual([48, 24, 24]);
  expect((await sam.call('get_customer', { id: 2 })).data).toEqual([
    {
      id: 2,
      name: 'Amber Cycles',
      email: 'h***@amber-cycles.example',
      phone: '****0111',
      city: 'Boston',
      region: 'east',
    },
  ]);
  expect((await maya.call('get_customer', { id: 2 })).data).toEqual([]);
  expect((await maya.call('update_customer', { id: 1, city: 'Tacoma' })).data[0]).toMatchObject({
    city: 'Tacoma',
    yearly_spend: '250.00',
  });
  expect((await sam.call('search_tickets', { status: 'open' })).total).toBe(24);
});

test('the automations and the server action run', async () => {
  const { data } = await sam.call('open_ticket', { customer_id: 2, subject: 'The printer jams' });
  const [{ id, priority }] = data;
  expect(priority).toBe('normal');
  expect((await sam.call('add_note', { ticket_id: id, text: 'On fire', urgent: true })).data).toEqual([
    { id, priority: 'high' },
  ]);
  expect((await sam.call('ticket_notes', { ticket_id: id })).data).toMatchObject([{ author: 'sam@example.com' }]);
  expect((await maya.callTool('add_note', { ticket_id: id, text: 'Not hers' })).json.code).toBe('missing_step_output');
  expect((await maya.callTool('delete_note', { id: 1 })).json.code).toBe('confirmation_unavailable');
  expect(await maya.call('customer_summary', { customer_id: 1 })).toMatchObject({ name: 'Amber Bakery', unsolved: 2 });
});

test('on the embedded database, reads that come together keep their own rows, beside some that fail', async () => {
  const read = async (person, id) => (await person.callTool('get_customer', { id })).json;
  const cases = [maya, sam].flatMap((person) => [1, 2, 2 ** 40, 3, 4].map((id) => [person, id]));
  const alone = [];
  for (const [person, id] of cases) alone.push(await read(person, id));
  expect(alone.filter(({ code }) => code === 'invalid_arguments')).toHaveLength(2);
  for (let round = 0; round < 10; round++) {
    expect(await Promise.all(cases.map(([person, id]) => read(person, id)))).toEqual(alone);
  }
});
