import { channel } from 'node:diagnostics_channel';

/** What metrics and traces learn of a call. It holds no argument, result or person. */
export interface ToolCall {
  readonly requestId: string;
  /** Only names that the instance defines, so that a caller cannot mint time series. */
  readonly server: string;
  readonly tool: string;
  readonly outcome: string;
  readonly durationMs: number;
}

/** An internal call that shared its POST with others, as logs and traces would have seen it in a POST of its own. */
export interface BatchedCall {
  readonly requestId: string;
  readonly route: string;
  readonly status: number;
  readonly durationMs: number;
}

interface Topic<Event> {
  /** Does nothing unless someone watches. */
  readonly announce: (event: Event) => void;
  readonly watch: (listener: (event: Event) => void) => void;
}

function topic<Event>(name: string): Topic<Event> {
  const events = channel(`toolgate:${name}`);
  return {
    announce: (event) => events.publish(event),
    watch: (listener) => events.subscribe((event) => listener(event as Event)),
  };
}

export const { announce: announceToolCall, watch: watchToolCalls } = topic<ToolCall>('tool-call');
export const { announce: announceBatchedCall, watch: watchBatchedCalls } = topic<BatchedCall>('batched-call');
