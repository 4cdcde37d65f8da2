import { type Bench, progress } from './bench.ts';
import { type Extent, type Pace, sendLoad, type Traffic } from './load.ts';
import { median, percentile } from './statistics.ts';
import { figure, table } from './table.ts';
import { cpuMs, peakMb } from './usage.ts';

/** One row of a table: some traffic, and the processes that serve it. */
export interface Case extends Traffic {
  readonly name: string;
  readonly pids: readonly number[];
}

/** CPU is in milliseconds a request. */
export interface Figures {
  readonly serverCpu: number;
  readonly postgresCpu: number;
  readonly redisCpu: number;
  readonly perSecond: number;
  readonly p50: number;
  readonly p99: number;
  readonly peakMb: number;
}

export type Results = ReadonlyMap<string, Figures>;

/** A backlog then waits in the generator, where it still counts as latency, and is not shed as overload. */
export function steadily(perSecond: number): Pace {
  return { perSecond, maxConnections: 128 };
}

/** Gives a function that reads the CPU milliseconds used since: by these processes, by Postgres and by Redis. */
export function startCpuMeters(bench: Bench, serverPids: readonly number[]): () => number[] {
  const meters = [serverPids, [bench.postgresPid], [bench.redisPid]].map((pids) => ({ pids, before: cpuMs(pids) }));
  return () => meters.map(({ pids, before }) => cpuMs(pids) - before);
}

export async function measure(bench: Bench, subject: Case, pace: Pace, extent: Extent): Promise<Figures> {
  const cpuUsed = startCpuMeters(bench, subject.pids);
  const startedAt = performance.now();
  const latencies = await sendLoad(subject, pace, extent).catch((cause: unknown) => {
    throw new Error(`${subject.name} failed`, { cause });
  });
  const seconds = (performance.now() - startedAt) / 1000;
  const [serverCpu = 0, postgresCpu = 0, redisCpu = 0] = cpuUsed().map((ms) => ms / latencies.length);
  return {
    serverCpu,
    postgresCpu,
    redisCpu,
    perSecond: latencies.length / seconds,
    p50: median(latencies),
    p99: percentile(latencies, 99),
    peakMb: peakMb(subject.pids),
  };
}

function medianOf(rounds: Figures[]): Figures {
  const of = (name: keyof Figures) => median(rounds.map((round) => round[name]));
  return {
    serverCpu: of('serverCpu'),
    postgresCpu: of('postgresCpu'),
    redisCpu: of('redisCpu'),
    perSecond: of('perSecond'),
    p50: of('p50'),
    p99: of('p99'),
    peakMb: Math.max(...rounds.map((round) => round.peakMb)),
  };
}

/** Each subject's outcomes over rounds whose order alternates, so that drift hits all alike. */
export async function inTurns<Subject, Outcome>(
  rounds: number,
  subjects: readonly Subject[],
  turn: (subject: Subject) => Promise<Outcome>,
): Promise<{ subject: Subject; outcomes: Outcome[] }[]> {
  const runs = subjects.map((subject) => ({ subject, outcomes: [] as Outcome[] }));
  for (let round = 1; round <= rounds; round++) {
    progress(`Round ${round} of ${rounds}`);
    for (const { subject, outcomes } of round % 2 ? runs : runs.toReversed()) outcomes.push(await turn(subject));
  }
  return runs;
}

/** Warms each case up, then gives the medians of rounds in which they take turns. */
export async function compare(
  bench: Bench,
  cases: readonly Case[],
  { pace, seconds = bench.options.seconds }: { pace?: Pace; seconds?: number } = {},
): Promise<Results> {
  const { rounds, connections } = bench.options;
  const wanted = cases.filter(({ name }) => bench.wants(name));
  const turn = (subject: Case) => measure(bench, subject, pace ?? { connections }, { seconds });

  for (const subject of wanted) await turn(subject);
  const runs = await inTurns(rounds, wanted, turn);
  return new Map(runs.map(({ subject, outcomes }) => [subject.name, medianOf(outcomes)]));
}

export function resultsTable(results: Results): string {
  const heads = [
    'Case',
    'Server CPU ms',
    'Postgres CPU ms',
    'Redis CPU ms',
    'Requests/s',
    'p50 ms',
    'p99 ms',
    'Peak MB',
  ];
  const rows = [...results].map(([name, f]) => [
    name,
    ...[f.serverCpu, f.postgresCpu, f.redisCpu].map((ms) => ms.toFixed(3)),
    ...[f.perSecond, f.p50, f.p99, f.peakMb].map(figure),
  ]);
  return table(heads, rows);
}
