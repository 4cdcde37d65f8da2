import type { Status } from '@toolgate/contract';
import { errors, importJWK, type JWTHeaderParameters, jwtVerify } from 'jose';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { Refusal } from '../door/refusals.ts';
import type { StatusWatch } from '../status-watch.ts';

const ALGORITHM = 'ES256';
const REMEMBERED_TOKENS = 20_000;
const KEY_LENGTH = 24;

const claimsSchema = z.object({
  aud: z.string(),
  exp: z.number(),
  grant_id: z.string(),
  scope: z.string().default(''),
});

interface AccessToken {
  readonly token: string;
  readonly audience: string;
  readonly scopes: readonly string[];
  readonly grantId: string;
  readonly expiresAtMs: number;
  readonly keyId: string | undefined;
}

type TokenVerifier = (token: string, status: Status) => AccessToken | Promise<AccessToken>;

function publishedKey({ jwks }: Status, keyId: string | undefined): Status['jwks']['keys'][number] | undefined {
  return jwks.keys.find(({ kid }) => kid === keyId);
}

/**
 * Checks signature, issuer and expiry. A signature costs about as much as all the rest of a call, so a verified
 * token is remembered until it expires or its key is withdrawn. Revocation is core-data's check, on every hop.
 */
export function createTokenVerifier(issuer: string, statusWatch: StatusWatch): TokenVerifier {
  const verified = new LRUCache<string, AccessToken>({ max: REMEMBERED_TOKENS });

  async function verify(token: string, status: Status): Promise<AccessToken> {
    async function keyFor({ kid }: JWTHeaderParameters): ReturnType<typeof importJWK> {
      // The key may be newer than our status. If we cannot find out, that is a 503, and the client keeps its token.
      const key = publishedKey(status, kid) ?? publishedKey(await statusWatch.reread(), kid);
      if (!key) throw new errors.JWKSNoMatchingKey();
      return importJWK(key, ALGORITHM);
    }

    try {
      const { payload, protectedHeader } = await jwtVerify(token, keyFor, {
        issuer,
        algorithms: [ALGORITHM],
        typ: 'at+jwt',
      });
      const { aud, exp, grant_id, scope } = claimsSchema.parse(payload);
      return {
        token,
        audience: aud,
        scopes: scope.split(' '),
        grantId: grant_id,
        expiresAtMs: exp * 1000,
        keyId: protectedHeader.kid,
      };
    } catch (error) {
      if (error instanceof errors.JWTExpired) throw new Refusal('invalid_token', 'The access token has expired.');
      if (!(error instanceof errors.JOSEError || error instanceof z.ZodError)) throw error;
      throw new Refusal('invalid_token', 'The access token is not valid.');
    }
  }

  return (token, status) => {
    // Found by the end of its signature, since hashing the whole token is slow, and then compared whole.
    const key = token.slice(-KEY_LENGTH);
    const known = verified.get(key);
    if (known?.token === token && Date.now() < known.expiresAtMs && publishedKey(status, known.keyId)) return known;
    return verify(token, status).then((accessToken) => {
      verified.set(key, accessToken);
      return accessToken;
    });
  };
}
