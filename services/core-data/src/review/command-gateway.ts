import type { Database } from '../database/database.ts';
import { type Gateway, type GatewayOptions, openGateway } from '../gateway/gateway.ts';
import { readPositions } from '../switches/positions.ts';

export type CommandOptions = Omit<
  GatewayOptions,
  'database' | 'readSwitches' | 'rateLimits' | 'followsFiles' | 'development'
>;

/** The server's own gateway, for the length of one command. */
export async function withGateway<Result>(
  database: Database,
  options: CommandOptions,
  work: (gateway: Gateway) => Promise<Result>,
): Promise<Result> {
  const positions = await readPositions(database);
  const gateway = await openGateway({
    ...options,
    database,
    readSwitches: () => positions,
    // Whoever runs the command holds the database's own credentials.
    rateLimits: { run: (_spender, _limits, call) => call() },
    followsFiles: false,
    development: false,
  });
  try {
    return await work(gateway);
  } finally {
    await gateway.close();
  }
}
