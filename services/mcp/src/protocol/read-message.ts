import type { IncomingHttpHeaders } from 'node:http';
import {
  classifyInboundRequest,
  INVALID_REQUEST,
  isJsonContentType,
  type JSONRPCRequest,
  PARSE_ERROR,
  SUPPORTED_PROTOCOL_VERSIONS,
  UnsupportedProtocolVersionError,
} from '@modelcontextprotocol/server';
import { BadJsonError, parseBoundedJson } from '@toolgate/runtime';
import { z } from 'zod';
import { type Era, type Fault, type Message, MODERN_REVISION } from './messages.ts';
import { checkMirroredHeaders, type MirroredHeaders } from './mirrored-headers.ts';

/** With no session, a notification or a response has nothing to act on. */
const ACCEPTED: Message = { reply: { status: 202, json: [] } };

const idSchema = z.object({ id: z.union([z.string(), z.number()]) });

function rejected(status: number, { code, message, data }: Fault, body?: unknown): Message {
  const id = idSchema.safeParse(body).data?.id ?? null;
  return { reply: { status, json: [JSON.stringify({ jsonrpc: '2.0', id, error: { code, message, data } })] } };
}

function checkRevision(requested: string | undefined, supported: string[]): Fault | undefined {
  if (requested === undefined || supported.includes(requested)) return undefined;
  return new UnsupportedProtocolVersionError({ supported, requested });
}

function checked(era: Era, request: JSONRPCRequest, headers: MirroredHeaders, revisionFault?: Fault): Message {
  const fault = revisionFault ?? checkMirroredHeaders(headers, request, era === 'modern');
  return fault ? rejected(400, fault, request) : { era, request };
}

function classify(headers: MirroredHeaders, body: unknown): Message {
  // The older revisions allow batches, which would run many calls for one hop and one verdict.
  if (Array.isArray(body)) return rejected(400, { code: INVALID_REQUEST, message: 'Send one message, not a batch.' });

  const route = classifyInboundRequest({ httpMethod: 'POST', ...headers, body });
  switch (route.kind) {
    case 'reject':
      return rejected(route.httpStatus, route, body);
    case 'modern':
      if (route.messageKind !== 'request') return ACCEPTED;
      return checked('modern', route.message, headers, checkRevision(route.classification.revision, [MODERN_REVISION]));
    case 'legacy':
      // The SDK gives these two reasons only for a well-formed request. The handshake negotiates its own revision.
      if (route.reason === 'initialize') return checked('legacy', body as JSONRPCRequest, headers);
      if (route.reason !== 'no-claim') return ACCEPTED;
      return checked(
        'legacy',
        body as JSONRPCRequest,
        headers,
        checkRevision(route.requestedVersion, SUPPORTED_PROTOCOL_VERSIONS),
      );
  }
}

/** Reads a POST as one MCP message. `Accept` is not checked: every answer is plain JSON, which all clients read. */
export function readMessage(headers: IncomingHttpHeaders, bytes: Buffer, maxDepth: number): Message {
  if (!isJsonContentType(headers['content-type'])) {
    return rejected(415, { code: INVALID_REQUEST, message: 'Content-Type must be application/json.' });
  }
  const mirrored = {
    protocolVersionHeader: headers['mcp-protocol-version']?.toString(),
    mcpMethodHeader: headers['mcp-method']?.toString(),
    mcpNameHeader: headers['mcp-name']?.toString(),
  };
  try {
    return classify(mirrored, parseBoundedJson(bytes, maxDepth));
  } catch (error) {
    if (error instanceof BadJsonError) return rejected(400, { code: PARSE_ERROR, message: error.message });
    throw error;
  }
}
