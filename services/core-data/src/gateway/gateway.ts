import type { Level, ToolListing } from '@toolgate/contract';
import type { Instance } from '@toolgate/instance';
import { deriveSecret } from '@toolgate/runtime';
import type { User } from '../access/caller.ts';
import { startAuditBuffer } from '../audit/audit-buffer.ts';
import { type Approvals, createApprovals } from '../confirmations/approvals.ts';
import { createConfirmations } from '../confirmations/confirmations.ts';
import { createIdentityAssertions, type IdentityAssertions } from '../connectors/http/identity-assertion.ts';
import type { Database } from '../database/database.ts';
import { decide } from '../policy/decide.ts';
import { levelsOf } from '../policy/levels.ts';
import type { SourceReference } from '../policy/policies.ts';
import type { Refusal } from '../policy/policy.ts';
import type { RateLimits } from '../rate-limits/rate-limits.ts';
import { createRunStore } from '../runs/run-store.ts';
import { createRunner } from '../runs/runner.ts';
import { type ConnectorLookup, startSettler } from '../runs/settler.ts';
import type { Positions, ReadPositions } from '../switches/positions.ts';
import type { Tool } from '../tools/tool.ts';
import { type Answer, createCallTool } from './call-tool.ts';
import { type LiveSnapshot, openLiveSnapshot, type SnapshotOptions } from './live-snapshot.ts';
import { createRateRefusals } from './rate-refusals.ts';
import { type Compiled, findSource } from './sources.ts';
import type { CallRequest } from './trail.ts';
import { ANY_ADMINISTRATOR } from './warnings.ts';

const SWITCHED_OFF: Refusal = { code: 'tool_disabled', reason: 'An operator has turned this tool off.' };

export interface GatewayOptions extends Omit<SnapshotOptions, 'assertions'> {
  readonly database: Database;
  readonly readSwitches: ReadPositions;
  readonly rateLimits: Pick<RateLimits, 'run'>;
  readonly secret: string;
}

/** The instance's tools, for every way in. A method rejects with `UnavailableError` if it cannot read the switches. */
export interface Gateway extends Pick<LiveSnapshot, 'problems' | 'reload' | 'close'> {
  /** Verify the assertions that connectors send. */
  readonly identityKeys: IdentityAssertions['jwks'];
  readonly approvals: Approvals;
  instance(): Instance;
  findSource(reference: SourceReference): Compiled;
  levelsOf(user: User): ReadonlyMap<string, Level>;
  /** Whether a source says by itself which arguments it takes. */
  hasDerivedSchema(source: SourceReference): boolean;
  /** Every tool of a server, whoever may call it. Give each to `decide`. */
  toolsOf(mcpKey: string): Promise<Tool[]>;
  listTools(user: User, mcpKey: string): Promise<ToolListing[]>;
  /** With no `mcpKey`, the name is an automation's. */
  call(request: CallRequest): Promise<Answer>;
}

function switched(tool: Tool, mcpKey: string, positions: Positions): Tool {
  return positions.isToolOff(mcpKey, tool.name) ? { ...tool, fault: SWITCHED_OFF } : tool;
}

export async function openGateway(options: GatewayOptions): Promise<Gateway> {
  const { database, readSwitches, rateLimits, secret, followsFiles, logger } = options;
  const assertions = createIdentityAssertions(secret, options.baseUrl);
  const live = await openLiveSnapshot({ ...options, assertions });
  const { current } = live;

  const connectorOf: ConnectorLookup = (key) =>
    current().connectors.get(key) ?? (current().instance.connectors.has(key) ? 'unreachable' : undefined);
  const runs = createRunStore(database);
  const settler = followsFiles ? startSettler(runs, connectorOf, logger) : undefined;
  const audit = startAuditBuffer(database, logger);
  const recordRateRefusal = createRateRefusals(audit);
  const approvals = createApprovals(database, deriveSecret(secret, 'approvals'));
  const callTool = createCallTool({
    audit,
    confirmations: createConfirmations(database, deriveSecret(secret, 'confirmations'), {
      approvals,
      baseUrl: options.baseUrl,
    }),
    runner: createRunner(runs, deriveSecret(secret, 'runs'), logger),
    logger,
  });

  async function toolsOf(mcpKey: string): Promise<Tool[]> {
    const positions = await readSwitches();
    return [...(current().servers.get(mcpKey)?.values() ?? [])].map((tool) => switched(tool, mcpKey, positions));
  }

  async function callAdmitted(request: CallRequest): Promise<Answer> {
    const { mcpKey, name } = request;
    const { servers, webhooks, instance } = current();
    if (mcpKey === undefined) return await callTool(webhooks.get(name), request, instance.config.limits);
    const tool = servers.get(mcpKey)?.get(name);
    return await callTool(tool && switched(tool, mcpKey, await readSwitches()), request, instance.config.limits);
  }

  return {
    identityKeys: assertions.jwks,
    approvals,
    instance: () => current().instance,
    findSource: (reference) => findSource(current().sources, reference),
    problems: live.problems,
    reload: live.reload,
    levelsOf: (user) => new Map(Object.entries(levelsOf(user, current().instance.apps))),
    toolsOf,

    hasDerivedSchema(reference) {
      const source = findSource(current().sources, reference);
      return typeof source === 'object' && source.variantFor(ANY_ADMINISTRATOR).inputSchema !== undefined;
    },

    async listTools(user, mcpKey) {
      const listings: ToolListing[] = [];
      const withheld: string[] = [];
      for (const tool of await toolsOf(mcpKey)) {
        if (decide(user, tool).allowed) listings.push(tool.viewFor(user).listing);
        else withheld.push(tool.name);
      }
      if (withheld.length > 0) logger.debug({ mcpKey, userId: user.id, withheld }, 'tools were withheld');
      return listings;
    },

    async call(request) {
      // A test in someone's name must not use up their allowance.
      const spender = request.actor ?? request.caller.user.id;
      const answer = await rateLimits.run(spender, current().instance.config.limits, () => callAdmitted(request));
      if (answer.type === 'refused') recordRateRefusal(request);
      return answer;
    },

    async close() {
      await settler?.stop();
      await Promise.all([live.close(), audit.close()]);
    },
  };
}
