import assert from 'node:assert/strict';
import { CURRENT_REVISION, eventually, type McpCredential, oauthFlows, type Toolgate } from '@toolgate/testkit';
import { API_CALLS, type Call, calling, confirming, SHOP_CALLS } from '../features/calls.ts';
import { addOrdersApi, startOrdersApi } from '../features/orders-api.ts';
import { CROWDED_SQL, SHOP_SQL, shopInstance } from '../features/shop.ts';
import { type Bench, progress } from '../kit/bench.ts';
import { addApiKeys, addUsers, endpointOf, signInAll } from '../kit/mcp-cases.ts';
import { type Case, compare, type Figures, inTurns, measure, steadily } from '../kit/measure.ts';
import { publish } from '../kit/publish.ts';
import { median } from '../kit/statistics.ts';
import { figure, table } from '../kit/table.ts';
import { callOrders, ordersTools } from '../peers/orders.ts';
import { ORDERS_MCP } from '../peers/start-toolgate.ts';

const QUERY = 'Query, 20 rows';
const MANY_USERS = 10_000;
const STEADY_CALLS_PER_SECOND = 500;

/** Access tokens that no MCP replica has seen, made by refreshing. */
async function unseenTokens(gate: Toolgate, email: string, count: number): Promise<McpCredential[]> {
  const flows = await oauthFlows(gate.baseUrl, await gate.defaultClient());
  let { refresh_token } = await gate.signIn(email, ORDERS_MCP);
  const tokens: McpCredential[] = [];
  while (tokens.length < count) {
    const { body } = await flows.refresh(refresh_token);
    refresh_token = body.refresh_token ?? assert.fail(body.error);
    tokens.push({ access_token: body.access_token ?? '' });
  }
  return tokens;
}

/** The p99 of steady calls alone, and beside one query that takes five seconds. */
async function besideSlowQuery(bench: Bench, gate: Toolgate, steady: Case, key: McpCredential): Promise<string> {
  // Both for as long, so that background work is as likely to fall in either.
  const p99 = async () => (await measure(bench, steady, steadily(STEADY_CALLS_PER_SECOND), { seconds: 5 })).p99;
  const p99Beside = async () => (await Promise.all([p99(), gate.mcp('features', key).call('slow', { seconds: 5 })]))[0];
  // One hiccup of the machine decides a p99, so this takes more rounds than a mean does.
  const runs = await inTurns(3 * bench.options.rounds, [p99, p99Beside], (take) => take());
  const [alone = 0, beside = 0] = runs.map(({ outcomes }) => median(outcomes));
  return table(
    [`At ${STEADY_CALLS_PER_SECOND} calls a second`, 'Alone', 'Beside a five-second query', 'Ratio', 'Limit'],
    [['p99 ms', figure(alone), figure(beside), `${figure(beside / alone)}×`, '2×']],
  );
}

function costsTable(results: ReadonlyMap<string, Figures>): string {
  const query = results.get(QUERY)?.serverCpu ?? Number.NaN;
  const rows = [...results].map(([name, { serverCpu, postgresCpu, perSecond }]) => [
    name,
    serverCpu.toFixed(3),
    `${figure(serverCpu / query)}×`,
    postgresCpu.toFixed(3),
    figure(perSecond),
  ]);
  return table(['Request', 'Server CPU ms', 'Against the query', 'Postgres CPU ms', 'Requests/s'], rows);
}

/** Each kind of tool and of credential in one process, against the query that the peers are compared on. */
export async function run(bench: Bench): Promise<void> {
  const { users, rounds, seconds, connections } = bench.options;
  progress('Filling the databases and signing in');
  const [shop, crowded] = await Promise.all([bench.database(SHOP_SQL), bench.database(CROWDED_SQL)]);
  const gate = await bench.toolgate({ files: shopInstance(), env: { SHOP_URL: shop.url, CROWDED_URL: crowded.url } });
  await addOrdersApi(gate, 'api', 100, await startOrdersApi(bench));
  const emails = await addUsers(gate, MANY_USERS, { levels: { shop: 'Basic' }, attributes: { after: '0' } });
  const allKeys = await addApiKeys(gate, emails);
  const keys = allKeys.slice(0, users);
  const tokens = await signInAll(gate, emails.slice(0, users), ORDERS_MCP);
  await eventually(() => gate.mcp('api', keys[0]).listTools());

  const tools = ordersTools();
  const query = (name: string, credentials: McpCredential[]): Case => ({
    name,
    ...endpointOf(gate, ORDERS_MCP),
    exchange: (sequence) => callOrders({ tools, credentials, revision: CURRENT_REVISION }, sequence),
  });
  const casesOf = (mcpKey: string, calls: Call[]): Case[] =>
    calls.map((call) => ({ name: call.name, ...endpointOf(gate, mcpKey), exchange: calling(call, keys) }));
  const crowd = query('Query, 10,000 users with API keys', allKeys);

  // Warms the engine, and shows it each user once.
  await measure(bench, crowd, { connections }, { requests: MANY_USERS });
  const cases = [
    query(QUERY, tokens),
    query('Query, with API keys', keys),
    crowd,
    ...casesOf('features', SHOP_CALLS),
    { name: 'Confirmed write, each of its two requests', ...endpointOf(gate, 'features'), exchange: confirming(keys) },
    ...casesOf('api', API_CALLS),
  ];
  const results = new Map(await compare(bench, cases, { seconds: seconds / 2 }));

  const firstSeen = 'Query, with a token seen for the first time';
  if (bench.wants(firstSeen)) {
    const unseen = await unseenTokens(gate, emails[0] ?? '', 200 * rounds);
    results.set(
      firstSeen,
      await measure(bench, query(firstSeen, unseen), { connections }, { requests: unseen.length }),
    );
  }
  const sections = [costsTable(results)];
  if (bench.wants('slow'))
    sections.push(await besideSlowQuery(bench, gate, query(QUERY, tokens), keys[0] as McpCredential));
  await publish(bench, 'features', sections.join('\n\n'));
}
