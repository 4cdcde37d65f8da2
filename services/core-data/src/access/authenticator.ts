import type { Credential } from '@toolgate/contract';
import { ADMIN_SERVER } from '@toolgate/instance';
import { digest } from '@toolgate/runtime';
import type { Queryable } from '../database/database.ts';
import { ACCOUNT_COLUMNS, type Account, toUser } from '../directory/account.ts';
import { LIVE_GRANTS } from '../directory/grants.ts';
import type { AccessChanges } from './access-changes.ts';
import type { Caller } from './caller.ts';

interface CredentialRow extends Account, Omit<Caller, 'user' | 'mcpKey'> {
  mcpKey: string | null;
  isManagement: boolean;
  expiresAt: Date;
}

interface Admission {
  readonly caller: Caller;
  readonly isManagement: boolean;
  readonly expiresAt: number;
}

const BY_GRANT = `
  select ${ACCOUNT_COLUMNS}, grants.id as "grantId", client_id as "clientId", mcp_key as "mcpKey",
    mcp_key is null as "isManagement", expires_at as "expiresAt"
  from ${LIVE_GRANTS} where grants.id = $1`;

const BY_KEY_DIGEST = `
  select ${ACCOUNT_COLUMNS}, api_keys.id as "apiKeyId", mcp_key as "mcpKey",
    is_management as "isManagement", expires_at as "expiresAt"
  from toolgate.api_keys join toolgate.users on users.id = user_id
  where digest = $1 and revoked_at is null and not is_disabled`;

/** Turns a credential into a caller. Each method rejects with `UnavailableError` when it cannot know. */
export interface Authenticator {
  /** Refuses a management credential, and one made for another MCP server. The admin server must be named. */
  forMcp(credential: Credential, mcpKey: string): Promise<Caller | undefined>;
  /** Takes only an API key that is tied to no MCP server. */
  forWebhook(key: string): Promise<Caller | undefined>;
  /** Refuses every credential meant for MCP. */
  forManagement(credential: Credential): Promise<Caller | undefined>;
}

function admit(found: Admission | undefined, audience: 'tools' | 'management'): Caller | undefined {
  if (!found || found.expiresAt <= Date.now()) return undefined;
  return found.isManagement === (audience === 'management') ? found.caller : undefined;
}

export function createAuthenticator(database: Queryable, changes: AccessChanges): Authenticator {
  async function load(sql: string, id: string): Promise<Admission | undefined> {
    const [row] = await database.query<CredentialRow>(sql, [id]);
    if (!row) return undefined;
    const { clientId, grantId, apiKeyId, mcpKey, isManagement, expiresAt } = row;
    const caller = { user: toUser(row), clientId, grantId, apiKeyId, mcpKey: mcpKey ?? undefined };
    return { caller, isManagement, expiresAt: expiresAt.getTime() };
  }

  const byGrant = changes.cached((grantId) => load(BY_GRANT, grantId));
  const byKeyDigest = changes.cached((keyDigest) => load(BY_KEY_DIGEST, keyDigest));

  const find = (credential: Credential) =>
    credential.type === 'grant' ? byGrant(credential.grantId) : byKeyDigest(digest(credential.key));

  return {
    async forMcp(credential, mcpKey) {
      const caller = admit(await find(credential), 'tools');
      if (caller?.mcpKey === mcpKey) return caller;
      return caller?.mcpKey === undefined && mcpKey !== ADMIN_SERVER.key ? caller : undefined;
    },
    async forWebhook(key) {
      const caller = admit(await find({ type: 'apiKey', key }), 'tools');
      return caller?.mcpKey === undefined ? caller : undefined;
    },
    forManagement: async (credential) => admit(await find(credential), 'management'),
  };
}
