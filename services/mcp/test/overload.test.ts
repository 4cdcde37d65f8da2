import { connect } from 'node:net';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { eventually } from '@toolgate/testkit';
import { modern, resultOf, startDoor } from './door-rig.ts';

const MIB = 1024 * 1024;

let door;
beforeAll(async () => {
  door = await startDoor({ requestBytes: 2 * MIB });
});
afterAll(() => door.stop());

test.each([
  ['requests', 1000, ''],
  ['bytes', 32, 'x'.repeat(MIB)],
])('a replica that is full of %s sheds the next at once, and recovers', async (_, places, text) => {
  const held = Promise.withResolvers();
  door.coreData.reset();
  door.coreData.verdict = () => held.promise;
  const waiting = [];
  while (waiting.length < places) {
    const calls = Array.from({ length: places / 8 }, () =>
      door.post(modern('tools/call', { name: 'echo', arguments: { text } })),
    );
    waiting.push(...calls);
    await eventually(() => expect(door.coreData.hops.length).toBe(waiting.length));
  }

  const { status, headers, body } = await door.post(modern('tools/list'));
  expect([status, body.code, headers.get('retry-after')]).toEqual([503, 'mcp_unavailable', '1']);
  expect(door.coreData.hops.length).toBe(places);

  door.coreData.reset();
  held.resolve(resultOf('done'));
  expect(new Set((await Promise.all(waiting)).map((answer) => answer.status))).toEqual(new Set([200]));
  expect((await door.post(modern('tools/list'))).status).toBe(200);
});

test('senders that never finish their bodies take no place', async () => {
  const head = `POST /api/mcp/desk HTTP/1.1\r\nHost: x\r\nApi-Key: any\r\nContent-Length: ${2 * MIB}\r\n\r\n{`;
  const sockets = Array.from({ length: 20 }, () => connect(Number(new URL(door.origin).port), '127.0.0.1'));
  await Promise.all(sockets.map((socket) => new Promise((resolve) => socket.write(head, resolve))));
  expect((await door.post(modern('tools/list'))).status).toBe(200);
  for (const socket of sockets) socket.destroy();
});
