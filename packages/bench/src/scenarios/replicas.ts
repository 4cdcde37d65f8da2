import { setTimeout as sleep } from 'node:timers/promises';
import { CURRENT_REVISION, type Toolgate } from '@toolgate/testkit';
import { type Bench, progress } from '../kit/bench.ts';
import { sendLoad } from '../kit/load.ts';
import { endpointOf } from '../kit/mcp-cases.ts';
import { type Case, compare, startCpuMeters } from '../kit/measure.ts';
import { publish } from '../kit/publish.ts';
import { figure, table } from '../kit/table.ts';
import { callOrders, ORDERS_SQL, ordersTools } from '../peers/orders.ts';
import { ORDERS_MCP, startOrdersToolgate } from '../peers/start-toolgate.ts';

const COUNTS = [1, 2, 4];
const WARM_UP_CALLS_EACH = 15_000;
/** Long, because CPU time is counted in ticks of 10 ms. */
const IDLE_SECONDS = 10;

function endpointsOf(gate: Toolgate, count: number): Pick<Case, 'url' | 'otherUrls' | 'pids'> {
  const endpoints = Array.from({ length: count }, (_, replica) => endpointOf(gate, ORDERS_MCP, replica));
  const [url = '', ...otherUrls] = endpoints.map((endpoint) => endpoint.url);
  return { url, otherUrls, pids: endpoints.flatMap(({ pids }) => pids) };
}

/** The CPU milliseconds a second of the servers, of Postgres and of Redis, while no request comes. */
async function idleCpu(bench: Bench, pids: readonly number[]): Promise<number[]> {
  const cpuUsed = startCpuMeters(bench, pids);
  const seconds = IDLE_SECONDS * bench.options.seconds;
  await sleep(seconds * 1000);
  return cpuUsed().map((ms) => ms / seconds);
}

/** One cluster at a time, so that the stores' CPU is that cluster's alone. */
export async function run(bench: Bench): Promise<void> {
  const { connections, seconds } = bench.options;
  const shop = await bench.database(ORDERS_SQL);
  const tools = ordersTools();
  const rows: string[][] = [];

  for (const replicas of COUNTS) {
    progress(`${replicas} of each service`);
    const { gate, credentials } = await startOrdersToolgate(bench, shop.url, tools, { layout: 'separate', replicas });
    const subject: Case = {
      name: `${replicas}`,
      ...endpointsOf(gate, replicas),
      exchange: (sequence) => callOrders({ tools, credentials, revision: CURRENT_REVISION }, sequence),
    };
    const pace = { connections: connections * replicas };
    await sendLoad(subject, pace, { requests: WARM_UP_CALLS_EACH * replicas, seconds: 8 * seconds * replicas });
    const results = await compare(bench, [subject], { pace, seconds: 2 * seconds });
    const [open] = await shop.query("select count(*) from pg_stat_activity where application_name = 'toolgate'");
    const idle = await idleCpu(bench, subject.pids);
    for (const [name, { serverCpu, postgresCpu, redisCpu }] of results) {
      const perCall = [serverCpu, postgresCpu, redisCpu].map((ms) => ms.toFixed(3));
      rows.push([name, ...perCall, String(open?.count), idle.map(figure).join('; ')]);
    }
    await gate.stop();
  }

  const heads = ['Replicas', 'Server CPU ms', 'Postgres CPU ms', 'Redis CPU ms', 'Postgres connections'];
  await publish(bench, 'replicas', table([...heads, 'Idle CPU ms a second: servers; Postgres; Redis'], rows));
}
