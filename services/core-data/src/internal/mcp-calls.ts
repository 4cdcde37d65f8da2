import { type Calls, type Dispatch, type mcpRoutes, Payload, type Status, type Verdict } from '@toolgate/contract';
import { ADMIN_SERVER } from '@toolgate/instance';
import { UnavailableError } from '@toolgate/runtime';
import type { Authenticator } from '../access/authenticator.ts';
import { ForgedStateError } from '../confirmations/confirmations.ts';
import type { Answer } from '../gateway/call-tool.ts';
import type { Gateway } from '../gateway/gateway.ts';
import type { ReadPositions } from '../switches/positions.ts';
import { listVerdict } from './list-digest.ts';

const UNAVAILABLE: Verdict = { type: 'refused', reason: 'unavailable' };

interface Dependencies {
  authenticator: Authenticator;
  gateway: Gateway;
  readSwitches: ReadPositions;
  status: () => Promise<Status>;
}

function verdictOf(answer: Answer): Verdict {
  switch (answer.type) {
    case 'result':
      return { type: 'result', payload: Payload.of(answer.result.text), isError: answer.result.isError ?? false };
    case 'error':
      if (answer.error instanceof ForgedStateError)
        return { type: 'invalidParams', code: answer.error.code, message: answer.error.message };
      return { type: 'result', payload: Payload.of(JSON.stringify(answer.error)), isError: true };
    case 'question':
      return { type: 'confirm', ...answer.question };
    case 'unavailable':
      return UNAVAILABLE;
    case 'unknownTool':
    case 'refused':
      return answer;
  }
}

export function createMcpCalls(dependencies: Dependencies): Calls<typeof mcpRoutes> {
  const { authenticator, gateway, readSwitches, status } = dependencies;

  async function dispatch({ requestId, credential, mcpKey, operation }: Dispatch): Promise<Verdict> {
    // The door has checked the switches too, but from a status that may be older than a second.
    if ((await readSwitches()).isServerOff(mcpKey)) return { type: 'refused', reason: 'disabled' };
    const caller = await authenticator.forMcp(credential, mcpKey);
    const { mcps, config } = gateway.instance();
    const isAllowed = (list?: string[]) => caller?.clientId === undefined || list?.includes(caller.clientId) !== false;
    if (!caller || !isAllowed(config.allowedClients) || !isAllowed(mcps.get(mcpKey)?.allowedClients)) {
      return { type: 'refused', reason: 'invalid_credential' };
    }
    if (!mcps.has(mcpKey) && mcpKey !== ADMIN_SERVER.key) return { type: 'refused', reason: 'unknown_server' };

    if (operation.type === 'admit') return { type: 'admitted' };
    if (operation.type === 'list')
      return listVerdict(await gateway.listTools(caller.user, mcpKey), operation.heldDigests);
    const { name, arguments: args, confirmation: answering } = operation;
    return verdictOf(await gateway.call({ caller, requestId, mcpKey, name, arguments: args, answering, via: 'mcp' }));
  }

  return {
    status,
    dispatch: (request) =>
      dispatch(request).catch((error: unknown) => {
        if (error instanceof UnavailableError) return UNAVAILABLE;
        throw error;
      }),
  };
}
