import { Payload, type ToolListing, type Verdict } from '@toolgate/contract';
import { digest } from '@toolgate/runtime';

/** A snapshot hands out the same listing objects until it is replaced, so each is serialised once. */
const digests = new WeakMap<ToolListing, string>();

function digestOf(listing: ToolListing): string {
  const known = digests.get(listing);
  if (known) return known;
  const made = digest(JSON.stringify(listing));
  digests.set(listing, made);
  return made;
}

/**
 * Names a list by its content, alike on every replica. The list is still decided on each request, but need not cross
 * the hop to an MCP service that holds it already, which would be most of its cost.
 */
export function listVerdict(tools: ToolListing[], heldDigests: readonly string[]): Verdict {
  const name = digest(tools.map(digestOf).join(''));
  return heldDigests.includes(name)
    ? { type: 'heldTools', digest: name }
    : { type: 'tools', payload: Payload.of(tools), digest: name };
}
