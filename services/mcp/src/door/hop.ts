import { type Dispatch, type Operation, Payload, type Verdict } from '@toolgate/contract';
import { mayHaveRun } from '@toolgate/contract/client';
import { type Logger, UnavailableError } from '@toolgate/runtime';
import { refusalOf, unavailable } from './refusals.ts';

export type Accepted = Exclude<Verdict, { type: 'refused' }>;

/** Asks core-data on behalf of one request, or throws the `Refusal` that its verdict calls for. */
export type Hop = (operation: Operation) => Promise<Accepted>;

export type Dispatcher = (dispatch: Dispatch) => Promise<Verdict>;

/** A 503 would invite the client to retry, and a write could then run twice. */
function outcomeUnknown(requestId: string): Accepted {
  const message =
    'The call was sent but its answer was lost, so it may or may not have run. ' +
    `If it changes data, check before calling it again. Request id: ${requestId}`;
  return { type: 'result', isError: true, payload: Payload.of(JSON.stringify({ code: 'outcome_unknown', message })) };
}

function accepted(verdict: Verdict): Accepted {
  if (verdict.type === 'refused') throw refusalOf(verdict);
  return verdict;
}

export function hopFor(request: Omit<Dispatch, 'operation'>, dispatch: Dispatcher, logger: Logger): Hop {
  const { requestId, mcpKey, credential } = request;
  return (operation) =>
    dispatch({ requestId, mcpKey, credential, operation }).then(accepted, (err: unknown) => {
      if (!(err instanceof UnavailableError)) throw err;
      logger.warn({ requestId, mcpKey, err }, 'core-data did not answer');
      if (operation.type === 'call' && mayHaveRun(err)) return outcomeUnknown(requestId);
      throw unavailable();
    });
}
