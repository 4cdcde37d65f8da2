import { z } from 'zod';
import { Payload } from './payload.ts';
import type { RouteTable } from './route.ts';
import { statusRoute } from './status.ts';

/** Passed on as it is: `z.record` would copy it, and drop a `__proto__` key that must be refused by name. */
const jsonObjectSchema = z.custom<Record<string, unknown>>(
  (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
);

/** An access token stops at the MCP service. Core-data derives the user from the grant or the key. */
const credentialSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('grant'), grantId: z.string() }),
  z.object({ type: z.literal('apiKey'), key: z.string() }),
]);

const confirmationSchema = z.object({
  /** Whether this client can be asked, or why not. */
  channel: z.enum(['form', 'no_elicitation', 'legacy_protocol']),
  /** On a retry: the state of our question, and the person's answer if one could be read. */
  state: z.string().optional(),
  answer: z.enum(['accept', 'decline', 'cancel']).optional(),
});

const operationSchema = z.discriminatedUnion('type', [
  /** Only checks the credential and the key, for requests that the MCP service answers by itself. */
  z.object({ type: z.literal('admit') }),
  z.object({ type: z.literal('list'), heldDigests: z.array(z.string()) }),
  z.object({
    type: z.literal('call'),
    name: z.string(),
    arguments: jsonObjectSchema,
    confirmation: confirmationSchema,
  }),
]);

const dispatchSchema = z.object({
  requestId: z.string(),
  mcpKey: z.string(),
  credential: credentialSchema,
  operation: operationSchema,
});

const payloadSchema = z.custom<Payload>((value) => value instanceof Payload);

const verdictSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('admitted') }),
  /** The payload is an array of `ToolListing`. */
  z.object({ type: z.literal('tools'), payload: payloadSchema, digest: z.string() }),
  /** The list is the one among `heldDigests` that has this digest. */
  z.object({ type: z.literal('heldTools'), digest: z.string() }),
  /** The payload is the result's text. */
  z.object({ type: z.literal('result'), payload: payloadSchema, isError: z.boolean() }),
  z.object({ type: z.literal('confirm'), message: z.string(), state: z.string() }),
  z.object({ type: z.literal('unknownTool') }),
  z.object({ type: z.literal('invalidParams'), code: z.string(), message: z.string() }),
  /** Becomes an HTTP status, whatever the protocol layer had begun to answer. Nothing ran. */
  z.object({
    type: z.literal('refused'),
    reason: z.enum(['invalid_credential', 'unknown_server', 'disabled', 'unavailable', 'rate_limited']),
    retryAfterSeconds: z.int().optional(),
  }),
]);

export type Credential = z.output<typeof credentialSchema>;
export type Confirmation = z.output<typeof confirmationSchema>;
export type Operation = z.output<typeof operationSchema>;
export type Dispatch = z.output<typeof dispatchSchema>;
export type Verdict = z.output<typeof verdictSchema>;

export interface ToolListing {
  name: string;
  title: string;
  description?: string;
  inputSchema: { type: 'object'; [keyword: string]: unknown };
  annotations: { readOnlyHint: boolean; destructiveHint: boolean };
}

export const mcpRoutes = {
  caller: 'mcp',
  routes: {
    status: statusRoute,
    /** The one hop of an MCP request. */
    dispatch: { input: dispatchSchema, output: verdictSchema, deadlineMs: 65_000, isBatched: true },
  },
} satisfies RouteTable;
