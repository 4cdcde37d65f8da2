import type { Payload } from '@toolgate/contract';
import type { Hop } from '../door/hop.ts';

/** People with the same levels share a list, so a server has few. */
const KEPT_LISTS = 8;

export type ToolLister = (hop: Hop) => Promise<Payload>;

/**
 * Core-data decides every list, and names it by a digest when it is one that we hold. Serialising and
 * sending a list anew for each request would cost several times all the rest.
 */
export function createToolLister(): ToolLister {
  let kept: readonly { digest: string; payload: Payload }[] = [];

  return async (hop) => {
    const offered = kept;
    const verdict = await hop({ type: 'list', heldDigests: offered.map(({ digest }) => digest) });
    const held = verdict.type === 'heldTools' && offered.find(({ digest }) => digest === verdict.digest);
    if (held) return held.payload;
    if (verdict.type !== 'tools') throw new Error(`Core-data answered a list with ${verdict.type}`);

    kept = [verdict, ...kept.filter(({ digest }) => digest !== verdict.digest)].slice(0, KEPT_LISTS);
    return verdict.payload;
  };
}
