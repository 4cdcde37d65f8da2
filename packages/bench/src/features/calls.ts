import assert from 'node:assert/strict';
import { type McpCredential, mcpRequest } from '@toolgate/testkit';
import type { Traffic } from '../kit/load.ts';
import { blocksIn, pick, resultIn } from '../kit/mcp-cases.ts';
import { WIDE_COLUMNS } from './shop.ts';

type Row = Record<string, unknown>;

/** Whatever some tool answers. */
interface Answer {
  readonly data: Row[];
  readonly total: number;
  readonly body: Row[];
}

/** A call that varies with `n`, which is from 1 to 5,000, and whether its answer is the right one for that `n`. */
export interface Call {
  readonly name: string;
  readonly tool: string;
  arguments(n: number): object;
  isRight(answer: Answer, n: number): boolean;
}

const vary = (sequence: number): number => ((sequence * 1237) % 5000) + 1;

function documents(name: string, count: number): Call {
  return {
    name,
    tool: 'documents',
    arguments: (first) => ({ first, count: `${count}` }),
    isRight: ({ data }, first) => data.length === count && data[0]?.id === first,
  };
}

function lastPage(rows: number): Call {
  return {
    name: `Last page of ${rows.toLocaleString('en')} rows`,
    tool: 'pages',
    arguments: (n) => ({ last: rows - (n % 10), page: rows / 25 - 1 }),
    isRight: ({ data, total }, n) => total === rows - (n % 10) && data[0]?.id === rows - 24,
  };
}

function search(rows: number): Call {
  return {
    name: `Search of ${rows.toLocaleString('en')} rows, no index`,
    tool: 'pages',
    arguments: (n) => ({ last: rows, querySearch: `door ${10 + (n % 90)}` }),
    isRight: ({ data }, n) => data.length === 25 && data.every(({ note }) => String(note).includes(`${10 + (n % 90)}`)),
  };
}

function write(name: string, tool: string): Call {
  return {
    name,
    tool,
    arguments: (order) => ({ order, text: `Call back about order ${order}` }),
    isRight: ({ data }, order) => data[0]?.order_id === order,
  };
}

export const SHOP_CALLS: Call[] = [
  {
    name: `20 rows of ${WIDE_COLUMNS} columns`,
    tool: 'wide',
    arguments: (first) => ({ first }),
    isRight: ({ data }, first) => data.length === 20 && data[0]?.figure_2 === 2 * first,
  },
  documents('Result of 26 KiB', 24),
  documents('Result of 256 KiB', 243),
  lastPage(1000),
  lastPage(10_000),
  search(1000),
  search(10_000),
  {
    name: 'Entity list, with a row rule and a mask',
    tool: 'list_order',
    arguments: (customer_id) => ({ customer_id }),
    isRight: ({ data }, n) => data.length === 20 && data.every(({ customer_id }) => customer_id === n),
  },
  { name: 'Entity get', tool: 'get_order', arguments: (id) => ({ id }), isRight: ({ data }, id) => data[0]?.id === id },
  {
    name: 'Entity update',
    tool: 'update_order',
    arguments: (id) => ({ id, status: `step ${id}` }),
    isRight: ({ data }, id) => data[0]?.status === `step ${id}`,
  },
  {
    name: 'Server action that reads 20 rows',
    tool: 'customer_orders',
    arguments: (customer) => ({ customer }),
    isRight: ({ data }, n) => data.length === 20 && data.every(({ customer_id }) => customer_id === n),
  },
  write('Write', 'add_note'),
  write('Write, beside 1,000 tables', 'add_crowded_note'),
];

export const OPERATION_CALL: Call = {
  name: 'OpenAPI operation, 20 rows',
  tool: 'call_read_operation',
  arguments: (customer) => ({ operationId: `listOrders${customer % 25}`, parameters: { customer } }),
  isRight: ({ body }, customer) => body.length === 20 && body[0]?.customer_id === customer,
};

const names = (answer: Answer, n: number): boolean => JSON.stringify(answer).includes(`"getOrders${n % 25}"`);

export const API_CALLS: Call[] = [
  OPERATION_CALL,
  {
    name: 'OpenAPI search of 100 operations',
    tool: 'list_operations',
    arguments: (n) => ({ query: `get warehouse ${n % 25}` }),
    isRight: names,
  },
  {
    name: 'OpenAPI describe',
    tool: 'describe_operation',
    arguments: (n) => ({ operationId: `getOrders${n % 25}` }),
    isRight: names,
  },
];

export function calling(call: Call, credentials: readonly McpCredential[]): Traffic['exchange'] {
  return (sequence) => {
    const n = vary(sequence);
    return {
      request: mcpRequest('tools/call', { name: call.tool, arguments: call.arguments(n) }, pick(credentials, sequence)),
      check(text, status) {
        if (!call.isRight(blocksIn(text, status)[0] as Answer, n)) assert.fail(`Wrong for ${n}: ${text.slice(0, 500)}`);
      },
    };
  };
}

/** Half of the requests ask, and the other half accept what an earlier one was asked. */
export function confirming(credentials: readonly McpCredential[]): Traffic['exchange'] {
  const call = write('Confirmed write', 'add_confirmed_note');
  const asked: { sequence: number; requestState: string }[] = [];
  return (next) => {
    const { sequence, requestState } = asked.pop() ?? { sequence: next };
    const answer = requestState && { requestState, inputResponses: { confirm: { action: 'accept', content: {} } } };
    const params = { name: call.tool, arguments: call.arguments(vary(sequence)), ...answer };
    return {
      request: mcpRequest('tools/call', params, pick(credentials, sequence), { capabilities: { elicitation: {} } }),
      check(text, status) {
        if (answer) return assert(call.isRight(blocksIn(text, status)[0] as Answer, vary(sequence)), text);
        asked.push({
          sequence,
          requestState: resultIn<{ requestState?: string }>(text, status).requestState ?? assert.fail(text),
        });
      },
    };
  };
}
