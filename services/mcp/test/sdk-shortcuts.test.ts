import { expect, test } from '@jest/globals';
import { isJSONRPCErrorResponse, isJSONRPCResultResponse, Server } from '@modelcontextprotocol/server';
import * as fc from 'fast-check';
import { forgetRequests, shortenResponseGuards } from '../src/protocol/sdk-shortcuts.ts';

const fields = {
  jsonrpc: fc.constant('2.0'),
  id: fc.nat(),
  method: fc.constantFrom('ping', null),
  result: fc.constant({}),
  error: fc.constant({ code: 1, message: 'No' }),
};
const messages = await fc.sample(fc.oneof(fc.record(fields, { requiredKeys: ['jsonrpc'] }), fc.jsonValue()), {
  seed: 1,
  numRuns: 500,
});
const verdicts = () => messages.map((message) => [isJSONRPCResultResponse(message), isJSONRPCErrorResponse(message)]);
const before = verdicts();
shortenResponseGuards();

test('the SDK takes the same messages for responses as before', () => {
  expect(before).toEqual(
    expect.arrayContaining([
      [true, false],
      [false, true],
    ]),
  );
  expect(verdicts()).toEqual(before);
});

test('the SDK still asks in the way that is shortened', () => {
  const request = {
    method: 'ping',
    get id() {
      throw new Error('It was parsed');
    },
  };
  expect([isJSONRPCResultResponse(request), isJSONRPCErrorResponse(request)]).toEqual([false, false]);
});

test('the SDK still keeps requests in the field that is replaced', () => {
  const server = new Server({ name: 'desk', version: '1.0.0' });
  const fields = Object.keys(server);
  forgetRequests(server);
  expect(Object.keys(server)).toEqual(fields);
});
