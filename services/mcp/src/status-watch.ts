import type { Status } from '@toolgate/contract';
import { type Logger, startPoller } from '@toolgate/runtime';
import { Refusal, unavailable } from './door/refusals.ts';

const INTERVAL_MS = 250;
/** Core-data checks grants and switches on every hop, so this bounds only what the door decides alone. */
const TRUST_MS = 2000;

export interface StatusWatch {
  readonly firstPoll: Promise<void>;
  /** The last status, however old. */
  latest(): Status | undefined;
  /** The last status, while a recent poll vouches for it. */
  fresh(): Status | undefined;
  /** Polls now. Refuses unless that poll succeeds. */
  reread(): Promise<Status>;
  isFresh(): Promise<boolean>;
  stop(): Promise<void>;
}

export function watchStatus(load: () => Promise<Status>, logger: Logger): StatusWatch {
  const poller = startPoller({ name: "core-data's status", load, intervalMs: INTERVAL_MS, trustMs: TRUST_MS, logger });

  async function poll(): Promise<Status | undefined> {
    const before = poller.latest();
    await poller.refresh();
    return poller.latest() === before ? undefined : poller.fresh();
  }

  async function reread(): Promise<Status> {
    const status = await poll();
    if (status) return status;
    throw poller.latest() ? unavailable() : new Refusal('mcp_not_ready', 'Toolgate is starting. Retry shortly.');
  }

  return {
    firstPoll: poller.refresh(),
    latest: () => poller.latest(),
    fresh: () => poller.fresh(),
    reread,
    isFresh: async () => (poller.fresh() ?? (await poll())) !== undefined,
    stop: () => poller.stop(),
  };
}
