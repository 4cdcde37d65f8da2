import type { Status } from '@toolgate/contract';
import type { AccessChanges } from '../access/access-changes.ts';
import type { Queryable } from '../database/database.ts';
import { listOff, type Switch } from './switches.ts';

/** Where every switch stands at one moment. */
export interface Positions {
  readonly disabled: Status['disabled'];
  isServerOff(mcpKey: string): boolean;
  isToolOff(mcpKey: string, tool: string): boolean;
}

/** Under a second old. Rejects with `UnavailableError` when it cannot know, and never guesses "on". */
export type ReadPositions = () => Positions | Promise<Positions>;

function positionsOf(off: readonly Switch[]): Positions {
  const instance = off.some(({ mcpKey }) => mcpKey === null);
  const mcpKeys = off.flatMap(({ mcpKey, tool }) => (mcpKey !== null && tool === null ? [mcpKey] : []));
  const byServer = Map.groupBy(off, ({ mcpKey }) => mcpKey);
  return {
    disabled: { instance, mcpKeys },
    isServerOff: (mcpKey) => instance || mcpKeys.includes(mcpKey),
    isToolOff: (mcpKey, name) => byServer.get(mcpKey)?.some(({ tool }) => tool === name) ?? false,
  };
}

export async function readPositions(database: Queryable): Promise<Positions> {
  return positionsOf(await listOff(database));
}

export function watchSwitches(database: Queryable, changes: AccessChanges): ReadPositions {
  const read = changes.cached(() => readPositions(database));
  return () => read('all') as ReturnType<ReadPositions>;
}
