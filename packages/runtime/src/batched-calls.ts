import { channel } from 'node:diagnostics_channel';

/** An internal call that shared its POST with others, as logs and traces would have seen it in a POST of its own. */
export interface BatchedCall {
  readonly requestId: string;
  readonly route: string;
  readonly status: number;
  readonly durationMs: number;
}

const batchedCalls = channel('toolgate:batched-call');

export function announceBatchedCall(call: BatchedCall): void {
  batchedCalls.publish(call);
}

export function watchBatchedCalls(listener: (call: BatchedCall) => void): void {
  batchedCalls.subscribe((call) => listener(call as BatchedCall));
}
