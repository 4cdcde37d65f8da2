import { z } from 'zod';
import { Payload } from './payload.ts';

const TAB = 0x09;

/** The index that its answer will repeat, an input, and the id of the request that it serves. */
const callsSchema = z.array(z.tuple([z.number(), z.unknown(), z.string().nullable()]));

export type Call = z.output<typeof callsSchema>[number];

export function writeCalls(calls: readonly Call[]): string {
  return `${JSON.stringify(calls)}\n`;
}

export function readCalls(line: Buffer): Call[] {
  try {
    return callsSchema.parse(JSON.parse(line.toString()));
  } catch {
    // The parser's own message quotes the line, which may hold a key.
    throw new Error('A line of a batch is not an array of calls');
  }
}

/**
 * An answer is a line of its own: the JSON of its index and output, a tab, and the output's payload if it has one.
 * Compact JSON holds neither separator. A call that failed has no output.
 */
export function writeAnswer(index: number, output?: unknown): string {
  const payload = (output as { payload?: unknown } | null | undefined)?.payload;
  if (!(payload instanceof Payload)) return `${JSON.stringify({ index, output })}\t\n`;
  const rest = { ...(output as object), payload: null };
  return `${JSON.stringify({ index, output: rest })}\t${payload.json.toString()}\n`;
}

export interface Answer {
  readonly index: number;
  readonly output?: unknown;
}

export function readAnswer(line: Buffer): Answer {
  const tabAt = line.indexOf(TAB);
  const answer = JSON.parse(line.toString('utf8', 0, tabAt)) as { index: number; output: { payload: Payload } };
  if (tabAt + 1 < line.length) answer.output.payload = Payload.received(line.subarray(tabAt + 1));
  return answer;
}
