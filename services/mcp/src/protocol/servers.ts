import type { Status } from '@toolgate/contract';
import type { Logger } from '@toolgate/runtime';
import { LRUCache } from 'lru-cache';
import manifest from '../../package.json' with { type: 'json' };
import type { Hop } from '../door/hop.ts';
import type { Era, Message, Reply } from './messages.ts';
import { type SdkServer, startSdkServer } from './sdk-server.ts';
import { shortenResponseGuards } from './sdk-shortcuts.ts';

shortenResponseGuards();

const KEPT_SERVERS = 1000;

type Listing = Status['servers'][number];

/** For a key that our status does not list. Core-data may know better, and gives the verdict. */
const UNLISTED: Listing = { key: 'toolgate', name: 'Toolgate' };

interface Started extends Partial<Record<Era, SdkServer>> {
  readonly listing: Listing;
}

export interface Servers {
  /** Makes exactly one hop, and holds the reply until then, so that the verdict can still become an HTTP status. */
  answer(listing: Listing | undefined, message: Message, hop: Hop): Promise<Reply>;
}

export function createServers(logger: Logger): Servers {
  const started = new LRUCache<string, Started>({ max: KEPT_SERVERS });

  function serversOf(listing: Listing): Started {
    const kept = started.get(listing.key);
    if (kept?.listing.name === listing.name && kept.listing.description === listing.description) return kept;
    const fresh = { listing };
    started.set(listing.key, fresh);
    return fresh;
  }

  async function start(listing: Listing, era: Era): Promise<SdkServer> {
    const servers = serversOf(listing);
    const info = { name: listing.key, title: listing.name, version: manifest.version };
    return (servers[era] = await startSdkServer({ info, instructions: listing.description }, era, logger));
  }

  return {
    answer(listing = UNLISTED, message, hop) {
      if ('reply' in message) return hop({ type: 'admit' }).then(() => message.reply);
      const { era, request } = message;
      return serversOf(listing)[era]?.(request, hop) ?? start(listing, era).then((server) => server(request, hop));
    },
  };
}
