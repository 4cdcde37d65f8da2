import type { Files } from '@toolgate/testkit';
import { HIGH_LIMITS } from '../kit/bench.ts';
import { ORDERS_SQL, ordersTools } from '../peers/orders.ts';
import { ordersInstance } from '../peers/start-toolgate.ts';

export const WIDE_COLUMNS = 60;

const wideColumns = Array.from({ length: WIDE_COLUMNS }, (_, index) => `n * ${index} as figure_${index}`);

export const SHOP_SQL = `${ORDERS_SQL};
  create table ruled_orders (like orders including all);
  insert into ruled_orders table orders;
  create table wide as select n as id, ${wideColumns.join(', ')} from generate_series(1, 10000) n;
  create index on wide (id);
  create table documents as select n as id, repeat(md5(n::text) || ' "é"', 27) as body from generate_series(1, 10000) n;
  create index on documents (id);
  create table notes (id bigint generated always as identity primary key, order_id integer not null, body text not null);
  analyze`;

/** Another database, where a write has many tables beside its own. */
export const CROWDED_SQL = `
  create table notes (id bigint generated always as identity primary key, order_id integer not null, body text not null);
  do $$ begin for n in 1..1000 loop execute format('create table other_%s (id integer)', n); end loop; end $$;
  analyze`;

const QUERIES = {
  wide: { sql: 'select * from wide where id >= {{first}} order by id limit 20' },
  documents: { sql: 'select * from documents where id >= {{first}} order by id limit {{count}}' },
  pages: { sql: 'select * from orders where id <= {{last}} order by id', paginated: true, querySearchFields: ['note'] },
  slow: { sql: 'select 1 as done from pg_sleep({{seconds}})' },
};

/** Each one's connector. */
const WRITES = { add_note: 'shop', add_confirmed_note: 'shop', add_crowded_note: 'crowded' };
const ENTITY_TOOLS = ['list_order', 'get_order', 'update_order'];

const ACTION = 'customer_orders';
const ACTION_CODE = `import { defineServerAction, z } from 'toolgate';
export default defineServerAction({
  key: '${ACTION}',
  description: 'Lists the orders of one customer.',
  effect: 'read',
  input: z.object({ customer: z.int() }),
  run: ({ customer }, { sql }) => sql('shop', 'select * from orders where customer_id = $1 order by id', [customer]),
});`;

function queryFile([key, { sql, ...options }]: [string, { sql: string }]): [string, object] {
  return [
    `src/query-library/${key}.json`,
    { key, name: key, connector: 'shop', queryTemplate: { query: sql }, ...options },
  ];
}

function writeFile([key, connector]: [string, string]): [string, object] {
  const query =
    'insert into notes (order_id, body) values ({{trigger.body.order}}, {{trigger.body.text}}) returning order_id';
  const actions = [{ key: 'insert', actionTypeKey: 'run_sql', params: { connector, query } }];
  return [
    `src/automations/${key}.json`,
    { key, name: key, app: 'shop', triggerType: 'webhook', role: 'Basic', actions },
  ];
}

function toolsOf(sourceType: string, keys: string[]): object[] {
  return keys.map((key) => ({ key, name: key, sourceType, confirm: key === 'add_confirmed_note' || undefined }));
}

/** The comparison's instance, and beside it a server `features` with a tool of each other kind. */
export function shopInstance(): Files {
  const exposed = [...Object.keys(QUERIES), ...ENTITY_TOOLS, ACTION];
  return {
    ...ordersInstance(ordersTools()),
    ...Object.fromEntries([...Object.entries(QUERIES).map(queryFile), ...Object.entries(WRITES).map(writeFile)]),
    'toolgate.json': { name: 'Bench', limits: HIGH_LIMITS, dxp: { mode: 'client' } },
    'src/server-actions/customer-orders.ts': ACTION_CODE,
    'src/connectors/crowded.json': {
      key: 'crowded',
      name: 'Crowded',
      type: 'postgresql',
      configuration: { connectionString: '%%CROWDED_URL%%' },
    },
    'src/entities/order.json': {
      key: 'order',
      name: 'orders',
      connector: 'shop',
      app: 'shop',
      table: 'ruled_orders',
      columns: { id: {}, customer_id: {}, status: { writable: true }, total: {}, note: { masks: { Basic: 'last4' } } },
      rowRules: { Basic: 'customer_id > {{user.attributes.after}}' },
    },
    'src/screens/features.json': {
      head: { key: 'features', title: 'Features', app: 'shop' },
      queries: exposed.map((name) => ({ name, queryKey: name, serverAction: name === ACTION })),
      permissions: Object.fromEntries(exposed.map((name) => [name, 'Basic'])),
    },
    'src/mcps/features.json': {
      key: 'features',
      name: 'Features',
      tools: [
        ...toolsOf('query', Object.keys(QUERIES)),
        ...toolsOf('entity', ENTITY_TOOLS),
        ...toolsOf('serverAction', [ACTION]),
        ...toolsOf('automation', Object.keys(WRITES)),
      ],
    },
  };
}
