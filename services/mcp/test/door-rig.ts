import { mcpRoutes, Payload, serveRoutes } from '@toolgate/contract';
import { createMcp } from '@toolgate/mcp';
import { createLogger, handlerOf, listen, parsePublicUrls } from '@toolgate/runtime';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import Koa from 'koa';

export const BASE = 'https://tools.example/gate';
const LOOPBACK = { host: '127.0.0.1', port: 0, setting: 'PORT', lingerMs: 0 };

export async function makeKey(kid) {
  const { publicKey, privateKey } = await generateKeyPair('ES256');
  return { kid, privateKey, jwk: { ...(await exportJWK(publicKey)), kid, alg: 'ES256', use: 'sig' } };
}

export const resultOf = (text) => ({ type: 'result', payload: Payload.of(text), isError: false });

function usualVerdict({ operation }) {
  if (operation.type === 'admit') return { type: 'admitted' };
  if (operation.type === 'list') return { type: 'tools', digest: 'none', payload: Payload.of([]) };
  return resultOf(JSON.stringify(operation.arguments));
}

/**
 * The real service, over real HTTP, before a core-data that the test scripts. That gives what the whole product
 * never makes: tokens with any claims, any verdict, and a hop that breaks at a chosen moment.
 */
export async function startDoor({ requestBytes = 4096 } = {}) {
  const key = await makeKey('first');
  const coreData = {
    hops: [],
    verdict: usualVerdict,
    status: {
      instanceName: 'Acme',
      allowedOrigins: [],
      limits: { requestBytes, jsonDepth: 8 },
      servers: [{ key: 'desk', name: 'Desk', description: 'Tickets' }],
      disabled: { instance: false, mcpKeys: [] },
      clientDocuments: {},
      jwks: { keys: [key.jwk] },
    },
    reset() {
      coreData.hops = [];
      coreData.verdict = usualVerdict;
    },
  };
  const app = new Koa();
  app.silent = true;
  app.use(
    serveRoutes(mcpRoutes, 'token', {
      status: async () => coreData.status,
      dispatch: async (dispatch) => {
        coreData.hops.push(dispatch);
        return coreData.verdict(dispatch);
      },
    }),
  );
  const sockets = new Set();
  const handler = handlerOf(app);
  const internal = await listen((request, response) => {
    sockets.add(request.socket);
    handler(request, response);
  }, LOOPBACK);

  const service = await createMcp({
    urls: parsePublicUrls(BASE),
    coreData: { url: `http://127.0.0.1:${internal.port}`, token: 'token' },
    logger: createLogger('silent'),
  });
  const listener = await listen(service.handler, LOOPBACK);
  const origin = `http://127.0.0.1:${listener.port}`;
  let stopping;
  const stopCoreData = () => {
    stopping ??= internal.close();
    return stopping;
  };

  return {
    origin,
    service,
    coreData,
    key,
    stopCoreData,
    cutConnections: () => {
      for (const socket of sockets) socket.destroy();
    },
    token: (claims = {}, { signer = key, typ = 'at+jwt' } = {}) =>
      new SignJWT({
        iss: BASE,
        aud: `${BASE}/api/mcp/desk`,
        scope: 'mcp:tools',
        grant_id: 'grant-1',
        exp: Math.floor(Date.now() / 1000) + 900,
        ...claims,
      })
        .setProtectedHeader({ alg: 'ES256', kid: signer.kid, typ })
        .sign(signer.privateKey),
    async post({ headers, body }, credential = { 'api-key': 'key' }) {
      const response = await fetch(`${origin}/api/mcp/desk`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...credential, ...headers },
        body: typeof body === 'string' ? body : JSON.stringify(body),
      });
      const text = await response.text();
      return { status: response.status, headers: response.headers, body: text && JSON.parse(text) };
    },
    async stop() {
      await listener.close();
      await service.close();
      await stopCoreData();
    },
  };
}

export function legacy(method, params = {}, id = 1) {
  return { headers: { 'mcp-protocol-version': '2025-06-18' }, body: { jsonrpc: '2.0', id, method, params } };
}

export function modern(method, params = {}, id = 1, capabilities = {}) {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': capabilities,
  };
  return {
    headers: {
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': method,
      ...(params.name && { 'mcp-name': params.name }),
    },
    body: { jsonrpc: '2.0', id, method, params: { ...params, _meta } },
  };
}
