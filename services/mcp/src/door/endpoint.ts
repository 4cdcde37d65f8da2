import type { ServerResponse } from 'node:http';
import { checkDeclaredSize, type Logger, type PublicUrls, readBoundedBody } from '@toolgate/runtime';
import type { Middleware, ParameterizedContext } from 'koa';
import { createAuthenticator } from '../credentials/authenticate.ts';
import { challengeFor } from '../credentials/challenge.ts';
import type { Reply } from '../protocol/messages.ts';
import { readMessage } from '../protocol/read-message.ts';
import { createServers } from '../protocol/servers.ts';
import type { StatusWatch } from '../status-watch.ts';
import { createCapacity } from './capacity.ts';
import { type Dispatcher, type Hop, hopFor } from './hop.ts';
import { answerPreflight, checkOrigin, isPreflight } from './origin.ts';
import { keyInEndpointPath } from './paths.ts';
import { disabled, Refusal, tooLarge } from './refusals.ts';

type Context = ParameterizedContext<{ requestId: string }>;

interface EndpointOptions {
  urls: PublicUrls;
  status: StatusWatch;
  dispatch: Dispatcher;
  logger: Logger;
}

/** The method is judged after the credential, which only core-data can vouch for, and before the key. */
async function refuseMethod(hop: Hop): Promise<never> {
  await hop({ type: 'admit' }).catch((error: unknown) => {
    if (!(error instanceof Refusal && error.code === 'mcp_not_found')) throw error;
  });
  throw new Refusal('method_not_allowed', 'This endpoint takes POST only.', { Allow: 'POST' });
}

/** Past Koa, which would join the parts, look the type up and measure the body twice. */
function send(response: ServerResponse, { status, json }: Reply): void {
  const length = json.reduce((sum, part) => sum + Buffer.byteLength(part), 0);
  response.writeHead(status, { 'Content-Type': 'application/json', 'Content-Length': length }).cork();
  for (const part of json) response.write(part);
  response.end();
}

/** `/api/mcp/{mcpKey}`: Origin, size, off switch, credential, method and key, in that order. */
export function serveEndpoint({ urls, status, dispatch, logger }: EndpointOptions): Middleware<Context['state']> {
  const authenticate = createAuthenticator(urls, status);
  const servers = createServers(logger);
  const capacity = createCapacity();

  async function serve(ctx: Context, mcpKey: string): Promise<void> {
    const { allowedOrigins, limits } = status.latest() ?? (await status.reread());
    checkOrigin(ctx, urls.origin, allowedOrigins);
    if (isPreflight(ctx)) return answerPreflight(ctx, 'POST');
    checkDeclaredSize(ctx.req, limits.requestBytes, tooLarge);

    const current = status.fresh() ?? (await status.reread());
    if (current.disabled.instance || current.disabled.mcpKeys.includes(mcpKey)) throw disabled();
    capacity.check();

    const credential = await authenticate(ctx.headers, mcpKey, current);
    const hop = hopFor({ requestId: ctx.state.requestId, mcpKey, credential }, dispatch, logger);
    const body = ctx.method === 'POST' ? await readBoundedBody(ctx.req, limits.requestBytes, tooLarge) : undefined;

    capacity.enter(body?.length ?? 0);
    try {
      if (!body) return await refuseMethod(hop);
      const server = current.servers.find(({ key }) => key === mcpKey);
      const reply = await servers.answer(server, readMessage(ctx.headers, body, limits.jsonDepth), hop);
      ctx.respond = false;
      send(ctx.res, reply);
    } finally {
      capacity.leave(body?.length ?? 0);
    }
  }

  return (ctx, next) => {
    const mcpKey = keyInEndpointPath(ctx.path);
    if (mcpKey === undefined) return next();
    return serve(ctx, mcpKey).catch((error: unknown) => {
      const challenge = error instanceof Refusal && challengeFor(error, ctx.headers, urls.mcpResourceMetadata(mcpKey));
      if (challenge) ctx.set('WWW-Authenticate', challenge);
      throw error;
    });
  };
}
