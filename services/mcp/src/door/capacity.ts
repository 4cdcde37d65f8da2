import { unavailable } from './refusals.ts';

const MAX_REQUESTS = 1000;
const MAX_BODY_BYTES = 32 * 1024 * 1024;

/**
 * Bounds what waits on core-data, and with it memory and delay. A request counts only once its body is in, so that
 * slow senders, who need no valid credential, cannot take the places.
 */
export interface Capacity {
  /** Refuses if the replica is full. */
  check(): void;
  /** Takes a place, or refuses. `leave` must follow. */
  enter(bodyBytes: number): void;
  leave(bodyBytes: number): void;
}

export function createCapacity(): Capacity {
  let requests = 0;
  let bytes = 0;

  function check(): void {
    if (requests >= MAX_REQUESTS || bytes >= MAX_BODY_BYTES) throw unavailable();
  }

  return {
    check,
    enter(bodyBytes) {
      check();
      requests++;
      bytes += bodyBytes;
    },
    leave(bodyBytes) {
      requests--;
      bytes -= bodyBytes;
    },
  };
}
