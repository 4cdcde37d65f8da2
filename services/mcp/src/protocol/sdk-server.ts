import {
  type Implementation,
  type JSONRPCRequest,
  METHOD_NOT_FOUND,
  ProtocolError,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Payload } from '@toolgate/contract';
import type { Logger } from '@toolgate/runtime';
import type { Hop } from '../door/hop.ts';
import { BLANK_TEXT, BLANK_TOOLS, type Blank, fillBlank } from './blanks.ts';
import { callResult } from './call-result.ts';
import { confirmationIn } from './confirmation.ts';
import { type Era, MODERN_REVISION, type Reply } from './messages.ts';
import { forgetRequests } from './sdk-shortcuts.ts';
import { createSharedTransport } from './shared-transport.ts';
import { createToolLister } from './tool-lists.ts';

const OPTIONS = { capabilities: { tools: {} }, inputRequired: { legacyShim: false } };

/** A server speaks one era, and a subclass is how the SDK lets a transport other than its own choose the newer. */
class ModernServer extends Server {
  protected override _negotiatedProtocolVersion = MODERN_REVISION;
}

interface Exchange {
  readonly request: JSONRPCRequest;
  readonly hop: Hop;
  hopped?: true;
  failure?: unknown;
  filling?: { blank: Blank; payload: Payload };
}

export interface Identity {
  readonly info: Implementation;
  readonly instructions?: string;
}

export type SdkServer = (request: JSONRPCRequest, hop: Hop) => Promise<Reply>;

/** An SDK server with two handlers that forward to core-data. It keeps nothing of a caller between requests. */
export async function startSdkServer({ info, instructions }: Identity, era: Era, logger: Logger): Promise<SdkServer> {
  const shared = createSharedTransport<Exchange>();
  const listTools = createToolLister();
  const server =
    era === 'modern'
      ? new ModernServer(info, { ...OPTIONS, instructions, supportedProtocolVersions: [MODERN_REVISION] })
      : new Server(info, { ...OPTIONS, instructions });

  /** The SDK would send a thrown message to the client under a 200, so the failure is kept for the door to answer. */
  async function forward<Result>(
    context: ServerContext,
    handle: (exchange: Exchange) => Promise<Result>,
  ): Promise<Result> {
    const exchange = shared.exchangeOf(context.mcpReq.id);
    exchange.hopped = true;
    try {
      return await handle(exchange);
    } catch (error) {
      if (!(error instanceof ProtocolError)) exchange.failure = error;
      throw error;
    }
  }

  server.setRequestHandler('tools/list', (_, context) =>
    forward(context, async (exchange) => {
      exchange.filling = { blank: BLANK_TOOLS, payload: await listTools(exchange.hop) };
      return { tools: [] };
    }),
  );
  server.setRequestHandler('tools/call', ({ params: { name } }, context) =>
    forward(context, async (exchange) => {
      // As sent: the SDK's validated copy silently drops an argument named `__proto__`.
      const sent = (exchange.request.params?.arguments ?? {}) as Record<string, unknown>;
      const confirmation = confirmationIn(context, era);
      const verdict = await exchange.hop({ type: 'call', name, arguments: sent, confirmation });
      if (verdict.type === 'result') exchange.filling = { blank: BLANK_TEXT, payload: verdict.payload };
      return callResult(verdict, name);
    }),
  );
  forgetRequests(server);
  server.onerror = (err) => logger.error({ err }, 'the MCP SDK failed');
  await server.connect(shared.transport);

  return async (request, hop) => {
    const exchange: Exchange = { request, hop };
    const response = await shared.exchange(request, exchange);
    if (exchange.failure) throw exchange.failure;
    if (!exchange.hopped) await hop({ type: 'admit' });
    const isUnknownMethod = 'error' in response && response.error.code === METHOD_NOT_FOUND;
    const json = JSON.stringify(response);
    const { filling } = exchange;
    return {
      status: era === 'modern' && isUnknownMethod ? 404 : 200,
      json: filling && 'result' in response ? fillBlank(json, filling.blank, filling.payload) : [json],
    };
  };
}
