import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Payload } from '@toolgate/contract';
import { legacy, modern, startDoor } from './door-rig.ts';

let door;
beforeAll(async () => {
  door = await startDoor();
});
afterAll(() => door.stop());

const toolsOf = (key) => [
  {
    name: key,
    title: `“$& ${key}”`,
    inputSchema: { type: 'object' },
    annotations: { readOnlyHint: true, destructiveHint: false },
  },
];

test.each([modern, legacy])('each caller gets their own list, whether it was held or sent (%p)', async (request) => {
  let spared = 0;
  door.coreData.verdict = ({ credential: { key }, operation }) => {
    if (!operation.heldDigests.includes(key)) return { type: 'tools', digest: key, payload: Payload.of(toolsOf(key)) };
    spared++;
    return { type: 'heldTools', digest: key };
  };

  // More lists than are kept, so that some are dropped while a request that offered them is under way.
  const keys = Array.from({ length: 12 }, (_, index) => `tool_${index}`);
  for (let round = 0; round < 3; round++) {
    const id = '"tools":[]';
    const answers = await Promise.all(keys.map((key) => door.post(request('tools/list', {}, id), { 'api-key': key })));
    expect(answers.map(({ body }) => [body.id, body.result.tools])).toEqual(keys.map((key) => [id, toolsOf(key)]));
  }
  expect(spared).toBeGreaterThan(0);
});
