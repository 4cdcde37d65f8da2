import type { Limits } from '@toolgate/instance';
import { announceToolCall, type Logger, UnavailableError } from '@toolgate/runtime';
import type { AuditBuffer } from '../audit/audit-buffer.ts';
import { redactError } from '../audit/redaction.ts';
import type { Confirmations, Question } from '../confirmations/confirmations.ts';
import { decide } from '../policy/decide.ts';
import type { RateLimited } from '../rate-limits/rate-limits.ts';
import type { Runner } from '../runs/runner.ts';
import type { RunPlan, Tool, ToolResult, ToolView } from '../tools/tool.ts';
import { ConnectorBusyError, codeOf, refuseOversized, ToolError } from '../tools/tool-error.ts';
import { failedRunError, opaqueError, refusalError, unknownOutcomeError, writeAsOtherError } from './call-errors.ts';
import { type CallRequest, entryOf, startTrail, type Trail } from './trail.ts';

export type Answer =
  | { readonly type: 'result'; readonly result: ToolResult }
  | { readonly type: 'error'; readonly error: ToolError }
  | { readonly type: 'question'; readonly question: Question }
  | { readonly type: 'unknownTool' }
  | RateLimited
  /** The call could not be recorded, or was shed, so it did not run. */
  | { readonly type: 'unavailable' };

export type CallTool = (tool: Tool | undefined, request: CallRequest, limits: Limits) => Promise<Answer>;

interface Dependencies {
  readonly audit: AuditBuffer;
  readonly confirmations: Confirmations;
  readonly runner: Runner;
  readonly logger: Logger;
}

function announce({ tool, request, startedAt }: Trail, answer: Answer): Answer {
  announceToolCall({
    requestId: request.requestId,
    server: request.mcpKey ?? 'webhook',
    tool: tool?.name ?? '',
    outcome: answer.type === 'error' ? answer.error.code : answer.type === 'result' ? 'ok' : answer.type,
    durationMs: performance.now() - startedAt,
  });
  return answer;
}

/** The one path of every call, whichever way it came in: decide, validate, confirm, run, audit. */
export function createCallTool({ audit, confirmations, runner, logger }: Dependencies): CallTool {
  /** Logs a failure, and gives what the agent may read of it. */
  function report({ tool, request }: Trail, error: unknown): ToolError {
    const { requestId, mcpKey, caller, arguments: args } = request;
    const isExplained = error instanceof ToolError;
    const cause = isExplained ? error.cause : error;
    const err = cause === undefined ? undefined : redactError(cause, args, tool?.secretArguments ?? []);
    const fields = { requestId, mcpKey, tool: tool?.name, userId: caller.user.id, code: codeOf(error), err };
    if (isExplained) logger.warn(fields, 'a tool call was refused');
    else logger.error(fields, 'a tool call failed');
    return isExplained ? error : opaqueError(request.name, requestId);
  }

  async function confirmAndRun(trail: Trail, { listing }: ToolView, plan: RunPlan, limits: Limits): Promise<Answer> {
    const { request: call } = trail;
    const tool = listing.name;
    if (plan.asksFirst) {
      const { answering } = call;
      const question = await confirmations.require({ listing, call, answering, summary: plan.summary, limits });
      if (question) {
        audit.add(entryOf(trail, 'asked'));
        return { type: 'question', question };
      }
    }

    const outcome = await runner.run({
      tool,
      call,
      plan: { ...plan, idempotencyKey: plan.idempotencyKey ?? call.idempotencyKey },
      isReadOnly: listing.annotations.readOnlyHint,
      hasSecrets: Boolean(trail.tool?.secretArguments.length),
      entry: entryOf(trail, 'running'),
      limits,
    });
    if (outcome.type === 'repeated') audit.add(entryOf(trail, 'succeeded', 'repeated'));
    if ('result' in outcome) return { type: 'result', result: outcome.result };

    const error = report(trail, outcome.error);
    return {
      type: 'error',
      error: outcome.type === 'failed' ? failedRunError(error, outcome) : unknownOutcomeError(outcome),
    };
  }

  async function attempt(trail: Trail, limits: Limits): Promise<Answer> {
    const { tool } = trail;
    if (!audit.hasRoom()) return { type: 'unavailable' };
    if (!tool) {
      audit.add(entryOf(trail, 'refused', 'unknown_tool'));
      return { type: 'unknownTool' };
    }

    const { user } = trail.request.caller;
    const decision = decide(user, tool);
    if (!decision.allowed) throw refusalError(tool.name, decision.refusal);

    const view = tool.viewFor(user);
    if (trail.request.readsOnly && !view.listing.annotations.readOnlyHint) throw writeAsOtherError(tool.name);
    const plan = await view.plan(trail.request);
    trail.stage = 'validated';
    if (plan.kind === 'run') return confirmAndRun(trail, view, plan, limits);

    trail.stage = 'reading';
    const result = refuseOversized(await plan.read(), limits);
    audit.add(entryOf(trail, result.isError ? 'failed' : 'succeeded', undefined, result.rows));
    return { type: 'result', result };
  }

  function answerFailure(trail: Trail, failure: unknown): Answer {
    if (failure instanceof UnavailableError || failure instanceof ConnectorBusyError) {
      audit.add(entryOf(trail, 'refused', 'mcp_unavailable'));
      return { type: 'unavailable' };
    }
    const error = report(trail, failure);
    audit.add(entryOf(trail, trail.stage === 'reading' ? 'failed' : 'refused', error.code));
    return { type: 'error', error };
  }

  return (tool, request, limits) => {
    const trail = startTrail(tool, request);
    return attempt(trail, limits).then(
      (answer) => announce(trail, answer),
      (failure: unknown) => announce(trail, answerFailure(trail, failure)),
    );
  };
}
