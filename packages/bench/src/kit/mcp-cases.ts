import assert from 'node:assert/strict';
import { digest, randomSecret } from '@toolgate/runtime';
import { type McpCredential, type Toolgate, type UserOptions } from '@toolgate/testkit';
import type { Case } from './measure.ts';

/** The result in an MCP answer, whether plain JSON or an event stream. Throws on any kind of error. */
export function resultIn<Result extends object>(text: string, status: number): Result {
  const message = text.startsWith('{') ? text : /^data: (.+)$/m.exec(text)?.[1];
  const { result } = JSON.parse(message ?? '{}') as { result?: Result & { isError?: boolean } };
  if (status !== 200 || !result || result.isError) assert.fail(`Answered ${status}: ${text.slice(0, 500)}`);
  return result;
}

/** The JSON in each text block of a tool's result. */
export function blocksIn(text: string, status: number): unknown[] {
  return resultIn<{ content: { text: string }[] }>(text, status).content.map((block): unknown =>
    JSON.parse(block.text),
  );
}

export function pick<Item>(items: readonly Item[], sequence: number): Item {
  return items[sequence % items.length] as Item;
}

/** The MCP service's own port, since no peer has a balancer before it either, and every process of the product. */
export function endpointOf(gate: Toolgate, mcpKey: string, replica = 0): Pick<Case, 'url' | 'pids'> {
  const pids = new Set((['mcp', 'core-data', 'auth'] as const).map((name) => gate.service(name, replica).pid()));
  return { url: `${gate.service('mcp', replica).url}/api/mcp/${mcpKey}`, pids: [...pids] };
}

/** Adds one user with the CLI and copies the row, which saves starting the CLI for each. Gives their emails. */
export async function addUsers(gate: Toolgate, count: number, options: UserOptions): Promise<string[]> {
  const { email } = await gate.addUser('user-0@bench.test', options);
  await gate.sql(
    `insert into toolgate.users (email, password_hash, is_administrator, levels, attributes)
     select 'user-' || n || '@bench.test', password_hash, is_administrator, levels, attributes
     from toolgate.users, generate_series(1, $2 - 1) n where email = $1`,
    [email, count],
  );
  return Array.from({ length: count }, (_, index) => `user-${index}@bench.test`);
}

/** Stores an API key for each user, as `toolgate api-key create` would. */
export async function addApiKeys(gate: Toolgate, emails: string[]): Promise<McpCredential[]> {
  const keys = emails.map(() => randomSecret());
  await gate.sql(
    `insert into toolgate.api_keys (digest, user_id, is_management, expires_at)
     select digest, id, false, now() + interval '1 day'
     from unnest($1::text[], $2::text[]) as given (email, digest) join toolgate.users using (email)`,
    [emails, keys.map(digest)],
  );
  return keys.map((apiKey) => ({ apiKey }));
}

/** Takes each user through sign-in and consent. The tokens last 15 minutes. */
export async function signInAll(gate: Toolgate, emails: string[], mcpKey: string): Promise<McpCredential[]> {
  const tokens: McpCredential[] = [];
  for (const email of emails) tokens.push(await gate.signIn(email, mcpKey));
  return tokens;
}
