import { secretsMatch } from '@toolgate/runtime';
import type { Middleware } from 'koa';
import getRawBody from 'raw-body';
import { answerBatch } from './batch-server.ts';
import { type Calls, type RouteTable, routePath } from './route.ts';

type Handler = (input: unknown) => Promise<unknown>;

/** Serves one service's routes to the holder of that service's credential. */
export function serveRoutes<Table extends RouteTable>(table: Table, token: string, calls: Calls<Table>): Middleware {
  const handlers = calls as Record<string, Handler>;
  const routes = new Map(
    Object.entries(table.routes).map(([name, { input, isBatched }]) => [
      routePath(table, name),
      { input, isBatched, handle: handlers[name] },
    ]),
  );

  return async (ctx, next) => {
    const route = routes.get(ctx.path);
    if (!route?.handle || ctx.method !== 'POST') {
      await next();
      return;
    }
    if (!secretsMatch(ctx.get('authorization'), `Bearer ${token}`)) {
      ctx.throw(401, `This route needs the ${table.caller} service's credential`);
    }
    const { input, isBatched, handle } = route;
    const call: Handler = (sent) => handle(input.parse(sent));
    if (isBatched) {
      ctx.respond = false;
      answerBatch(ctx.req, ctx.res, call, (error) => ctx.app.emit('error', error, ctx));
      return;
    }
    const answer = await call(JSON.parse((await getRawBody(ctx.req)).toString()));
    // Serialised here because Koa turns a null body into a 204.
    ctx.type = 'application/json';
    ctx.body = JSON.stringify(answer);
  };
}
