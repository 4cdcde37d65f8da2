import { once } from 'node:events';
import { request } from 'node:http';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { serveRoutes } from '@toolgate/contract';
import { connectToCoreData, mayHaveRun } from '@toolgate/contract/client';
import { currentRequestId, handlerOf, listen, underRequestId } from '@toolgate/runtime';
import * as fc from 'fast-check';
import Koa from 'koa';
import { z } from 'zod';

const table = { caller: 'test', routes: { echo: { input: z.string(), output: z.string(), isBatched: true } } };

const LOOPBACK = { host: '127.0.0.1', port: 0, setting: 'PORT', lingerMs: 0 };

const app = new Koa();
let listener;
let client;
let posts = [];
let handle;
beforeAll(async () => {
  app.silent = true;
  app.use((ctx, next) => {
    posts.push(ctx.req);
    return next();
  });
  app.use(serveRoutes(table, 'token', { echo: (text) => handle(text) }));
  listener = await listen(handlerOf(app), LOOPBACK);
  client = connectToCoreData(table, { url: `http://127.0.0.1:${listener.port}`, token: 'token' });
});
beforeEach(async () => {
  await Promise.allSettled(posts.map((post) => finished(post)));
  posts = [];
  handle = async (text) => text;
});
afterAll(async () => {
  await client.close();
  await listener.close();
});

test('calls made together share a POST, and a fast one does not wait for a slow one', async () => {
  const held = Promise.withResolvers();
  handle = async (text) => (text === 'slow' ? held.promise : text);
  const [slow, fast] = [client.calls.echo('slow'), client.calls.echo('fast')];
  expect(await fast).toBe('fast');
  held.resolve('late');
  expect([await slow, posts.length]).toEqual(['late', 1]);
});

test('a call joins the POST of an earlier one that has been answered, and that POST ends by itself', async () => {
  let calls = 0;
  // A stalled machine may let a POST's time run out between two calls.
  while (calls <= posts.length) expect(await client.calls.echo(`${++calls}`)).toBe(`${calls}`);
  await finished(posts.at(-1));
});

test('each call in a POST is served under the id of its own request', async () => {
  handle = async () => currentRequestId() ?? 'none';
  const ask = () => client.calls.echo('');
  const answers = await Promise.all([underRequestId('first', ask), ask(), underRequestId('second', ask)]);
  expect([answers, posts.map(({ headers }) => headers['x-request-id'])]).toEqual([
    ['first', 'none', 'second'],
    [undefined],
  ]);
});

/** A client whose calls pass a proxy. That drops the first piece of a body that comes once its answer has begun. */
async function throughLossyProxy({ hidesItself }) {
  const proxy = await listen((incoming, response) => {
    const { url: path, method, headers } = incoming;
    let drops = 0;
    const outgoing = request({ host: '127.0.0.1', port: listener.port, path, method, headers }, (answer) => {
      drops = 1;
      response.shouldKeepAlive = hidesItself;
      answer.pipe(response);
    });
    incoming.on('data', (piece) => drops-- > 0 || outgoing.write(piece)).on('end', () => outgoing.end());
  }, LOOPBACK);
  const proxied = connectToCoreData(table, { url: `http://127.0.0.1:${proxy.port}`, token: 'token' });
  return { echo: proxied.calls.echo, close: () => proxied.close().then(() => proxy.close()) };
}

test('through a proxy no call follows an answer, so none is lost', async () => {
  const proxied = await throughLossyProxy({ hidesItself: false });
  for (const text of 'abcdefgh') expect(await proxied.echo(text)).toBe(text);
  await proxied.close();
});

test('if a line is lost all the same, only its own call fails, and nobody gets the answer of another', async () => {
  const proxied = await throughLossyProxy({ hidesItself: true });
  const texts = ['a', 'b', 'c', 'd'];
  for (let hasLost = false; !hasLost; ) {
    const calls = texts.map((text, turn) => sleep(10 * turn).then(() => proxied.echo(text)));
    const outcomes = await Promise.allSettled(calls);
    expect(outcomes.map(({ value }, turn) => value ?? texts[turn])).toEqual(texts);
    hasLost = outcomes.slice(0, -1).some(({ status }) => status === 'rejected');
  }
  await proxied.close();
});

test('calls meant for a replica that cannot be reached go whole to the next', async () => {
  const gone = await listen(() => {}, LOOPBACK);
  await gone.close();
  const url = [gone, listener].map(({ port }) => `http://127.0.0.1:${port}`).join();
  const replicated = connectToCoreData(table, { url, token: 'token' });
  expect(await Promise.all(['a', 'b'].map(replicated.calls.echo))).toEqual(['a', 'b']);
  await replicated.close();
});

test.each(['["secret', '"secret"'])('the line %s ends its POST, and is not quoted in the log', async (line) => {
  const reported = once(app, 'error');
  const init = { method: 'POST', headers: { authorization: 'Bearer token' }, body: `${line}\n` };
  await expect(fetch(`http://127.0.0.1:${listener.port}/internal/test/echo`, init)).rejects.toThrow('fetch failed');
  expect((await reported)[0].message).toBe('A line of a batch is not an array of calls');
});

test('each caller gets their own text back, whatever it holds and in whatever order it is ready', async () => {
  handle = (text) => new Promise((resolve) => setTimeout(resolve, text.length % 3, text));
  const forgedLine = fc.constantFrom('\n{"index":0,"output":"forged"}\t\n', '\u2028\r', '\ud800', '€'.repeat(100_000));
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.oneof(fc.string({ unit: 'binary' }), forgedLine), { maxLength: 12 }),
      async (texts) => {
        expect(await Promise.all(texts.map(client.calls.echo))).toEqual(texts);
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});

test('a burst is split, and loses nothing', async () => {
  const texts = Array.from({ length: 200 }, (_, index) => `${index}`);
  expect([await Promise.all(texts.map(client.calls.echo)), posts.length]).toEqual([texts, 4]);
});

test('a call that is malformed or fails takes no other with it', async () => {
  handle = async (text) => (text === 'fail' ? Promise.reject(new Error('failed')) : text);
  const outcomes = await Promise.allSettled([7, 'fail', 'fine'].map(client.calls.echo));
  expect(outcomes.map(({ value, reason }) => value ?? reason.name)).toEqual([
    'UnavailableError',
    'UnavailableError',
    'fine',
  ]);
});

test('when the connection breaks, answers that came stand, and the rest may have run', async () => {
  handle = async (text) => (text === 'slow' ? new Promise(() => {}) : text);
  const [slow, fast] = [client.calls.echo('slow'), client.calls.echo('fast')];
  expect(await fast).toBe('fast');
  posts[0].socket.destroy();
  expect(await slow.catch(mayHaveRun)).toBe(true);
});
