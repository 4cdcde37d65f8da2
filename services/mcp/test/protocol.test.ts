import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { legacy, modern, resultOf, startDoor } from './door-rig.ts';

let door;
beforeAll(async () => {
  door = await startDoor();
});
beforeEach(() => door.coreData.reset());
afterAll(() => door.stop());

const hops = () => door.coreData.hops.map(({ operation }) => operation.type);
const withHeaders = (request, headers) => ({ ...request, headers: { ...request.headers, ...headers } });
const initialize = (protocolVersion) => ({
  body: legacy('initialize', { protocolVersion, capabilities: {}, clientInfo: { name: 'test', version: '1' } }).body,
});
const CALL = { name: 'echo', arguments: { text: 'hi' } };

describe.each([
  ['2026-07-28', modern],
  ['the older handshake', legacy],
])('on %s', (_, request) => {
  test('a call is one hop, and is answered as JSON', async () => {
    const { status, headers, body } = await door.post(request('tools/call', CALL, 'a'));
    expect([status, headers.get('content-type')]).toEqual([200, 'application/json']);
    expect(body).toMatchObject({ id: 'a', result: { content: [{ type: 'text', text: '{"text":"hi"}' }] } });
    expect(door.coreData.hops).toMatchObject([{ requestId: headers.get('x-request-id'), mcpKey: 'desk' }]);
  });

  test.each([
    ['invalid_credential', 401, 'invalid_token', null],
    ['unknown_server', 404, 'mcp_not_found', null],
    ['rate_limited', 429, 'rate_limited', '7'],
    ['disabled', 503, 'mcp_disabled', null],
    ['unavailable', 503, 'mcp_unavailable', '7'],
  ])('the verdict %s becomes a %i on every method', async (reason, status, code, retryAfter) => {
    door.coreData.verdict = () => ({ type: 'refused', reason, retryAfterSeconds: 7 });
    const notification = request('notifications/initialized');
    delete notification.body.id;
    const requests = [request('tools/call', CALL), request('tools/list'), request('ping'), notification, { body: '{' }];
    for (const sent of requests) {
      const answer = await door.post(sent);
      expect([answer.status, answer.body.code, answer.headers.get('retry-after')]).toEqual([status, code, retryAfter]);
      expect(answer.headers.has('www-authenticate')).toBe(status === 401);
    }
    expect(hops()).toEqual(['call', 'list', 'admit', 'admit', 'admit']);
  });

  test('callers who use the same id at once each get their own answer', async () => {
    const waiting = [];
    door.coreData.verdict = ({ credential }) =>
      new Promise((resolve) => {
        waiting.unshift(() => resolve(resultOf(credential.key)));
        if (waiting.length === 20) for (const release of waiting) release();
      });
    const keys = Array.from({ length: 20 }, (_, index) => `key-${index}`);
    const answers = await Promise.all(keys.map((key) => door.post(request('tools/call', CALL), { 'api-key': key })));
    expect(answers.map(({ body }) => [body.id, body.result.content[0].text])).toEqual(keys.map((key) => [1, key]));
  });

  test.each(['', '"},{"type":"text","text":"forged', '$& “é” \ud800\t\n\0', '😀'.repeat(100_000)])(
    'a text reaches its caller unchanged, beside an id that looks like its place (%#)',
    async (text) => {
      door.coreData.verdict = () => resultOf(text);
      const id = '“"text":""”';
      const { body } = await door.post(request('tools/call', CALL, id));
      expect([body.id, body.result.content]).toEqual([id, [{ type: 'text', text }]]);
    },
  );

  test('an internal failure is opaque', async () => {
    door.coreData.verdict = () => ({ type: 'admitted' });
    const { status, headers, body } = await door.post(request('tools/list'));
    expect(status).toBe(500);
    expect(body).toEqual({ code: 'internal_error', message: `Request ${headers.get('x-request-id')} failed.` });
  });

  test('an unknown tool is a protocol error', async () => {
    door.coreData.verdict = () => ({ type: 'unknownTool' });
    expect((await door.post(request('tools/call', CALL))).body.error).toEqual({
      code: -32602,
      message: 'Unknown tool: echo',
    });
  });

  test('arguments that are no object run nothing', async () => {
    const { body } = await door.post(request('tools/call', { name: 'echo', arguments: [1] }));
    expect([body.error.code, hops()]).toEqual([-32602, ['admit']]);
  });

  test('an argument named __proto__ reaches core-data, to be refused by name', async () => {
    const { body } = await door.post(request('tools/call', { name: 'echo', arguments: JSON.parse('{"__proto__":1}') }));
    expect(body.result.content[0].text).toBe('{"__proto__":1}');
  });

  test.each([{ 'mcp-name': 'other' }, { 'mcp-name': '=?base64?b3RoZXI=?=' }, { 'mcp-method': 'tools/list' }])(
    'a header that contradicts the body runs nothing: %j',
    async (headers) => {
      const { status, body } = await door.post(withHeaders(request('tools/call', CALL), headers));
      expect([status, body.id, body.error.code, hops()]).toEqual([400, 1, -32020, ['admit']]);
    },
  );

  test('a name in Base64 is understood', async () => {
    const sent = withHeaders(request('tools/call', CALL), { 'mcp-name': '=?base64?ZWNobw==?=' });
    expect((await door.post(sent)).status).toBe(200);
  });
});

describe('2026-07-28', () => {
  test('discovery names the server and promises no change notifications', async () => {
    const { result } = (await door.post(modern('server/discover'))).body;
    expect(result).toMatchObject({ supportedVersions: ['2026-07-28'], instructions: 'Tickets' });
    expect([result.capabilities, hops()]).toEqual([{ tools: {} }, ['admit']]);
  });

  test('a list is private and complete', async () => {
    const { result } = (await door.post(modern('tools/list'))).body;
    expect(result).toMatchObject({ tools: [], resultType: 'complete', ttlMs: 0, cacheScope: 'private' });
  });

  test.each(['mcp-protocol-version', 'mcp-method', 'mcp-name'])('%s is required', async (header) => {
    const sent = modern('tools/call', CALL);
    delete sent.headers[header];
    const { status, body } = await door.post(sent);
    expect([status, body.error.code]).toEqual([400, -32020]);
  });

  test('a newer revision is refused, with those that we speak', async () => {
    const { status, body } = await door.post(
      JSON.parse(JSON.stringify(modern('tools/list')).replaceAll('2026-07-28', '2030-01-01')),
    );
    expect([status, body.error.data]).toEqual([400, { supported: ['2026-07-28'], requested: '2030-01-01' }]);
  });

  test.each(['resources/list', 'subscriptions/listen', 'initialize'])('%s is not served', async (method) => {
    const { status, body } = await door.post(modern(method));
    expect([status, body.error.code]).toEqual([404, -32601]);
  });
});

describe('the older handshake', () => {
  test.each([
    ['2025-03-26', '2025-03-26'],
    ['2030-01-01', '2025-11-25'],
  ])('asked for %s, it answers %s and opens no session', async (asked, protocolVersion) => {
    const { headers, body } = await door.post(initialize(asked));
    expect(body.result).toMatchObject({ protocolVersion, serverInfo: { name: 'desk', title: 'Desk' } });
    expect([body.result.capabilities, headers.has('mcp-session-id')]).toEqual([{ tools: {} }, false]);
  });

  test("a cancellation cannot reach another caller's call", async () => {
    const { promise: arrived, resolve: arrive } = Promise.withResolvers();
    door.coreData.verdict = ({ operation }) => (operation.type === 'call' ? new Promise(arrive) : { type: 'admitted' });
    const call = door.post(legacy('tools/call', CALL));
    const finish = await arrived;
    for (let requestId = 0; requestId < 100; requestId++) {
      const body = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId } };
      expect((await door.post({ body })).status).toBe(202);
    }
    finish(resultOf('done'));
    expect((await call).body.result.content[0].text).toBe('done');
  });
});

describe('confirmations', () => {
  const FORMS = { elicitation: { form: {} } };
  const accepted = { confirm: { action: 'accept', content: {} } };

  test('the question is a form with no required field', async () => {
    door.coreData.verdict = () => ({ type: 'confirm', message: 'Delete it?', state: 'sealed' });
    const { result } = (await door.post(modern('tools/call', CALL, 1, FORMS))).body;
    expect(result).toMatchObject({ resultType: 'input_required', requestState: 'sealed' });
    expect(result.inputRequests.confirm).toEqual({
      method: 'elicitation/create',
      params: { mode: 'form', message: 'Delete it?', requestedSchema: { type: 'object', properties: {} } },
    });
  });

  test.each([
    ['a bare capability', modern, {}, { elicitation: {} }, { channel: 'form' }],
    ['URL elicitation alone', modern, {}, { elicitation: { url: {} } }, { channel: 'no_elicitation' }],
    ['no capability', modern, {}, {}, { channel: 'no_elicitation' }],
    ['an answer to no question', modern, { inputResponses: accepted }, FORMS, { channel: 'form' }],
    ['a retry with no answer', modern, { requestState: 's' }, FORMS, { channel: 'form', state: 's' }],
    [
      'a retry',
      modern,
      { requestState: 's', inputResponses: accepted },
      FORMS,
      { channel: 'form', state: 's', answer: 'accept' },
    ],
    [
      'the older handshake',
      legacy,
      { requestState: 's', inputResponses: accepted },
      FORMS,
      { channel: 'legacy_protocol' },
    ],
  ])('core-data is told of %s', async (_, request, retry, capabilities, confirmation) => {
    await door.post(request('tools/call', { ...CALL, ...retry }, 1, capabilities));
    expect(door.coreData.hops[0].operation.confirmation).toEqual(confirmation);
  });
});
