import {
  type CallToolResult,
  INVALID_PARAMS,
  type InputRequiredResult,
  ProtocolError,
} from '@modelcontextprotocol/server';
import type { Accepted } from '../door/hop.ts';
import { askToConfirm } from './confirmation.ts';

/** A result's text is left blank. */
export function callResult(verdict: Accepted, toolName: string): CallToolResult | InputRequiredResult {
  if (verdict.type === 'result') return { content: [{ type: 'text', text: '' }], isError: verdict.isError };
  if (verdict.type === 'confirm') return askToConfirm(verdict.message, verdict.state);
  if (verdict.type === 'unknownTool') throw new ProtocolError(INVALID_PARAMS, `Unknown tool: ${toolName}`);
  if (verdict.type === 'invalidParams')
    throw new ProtocolError(INVALID_PARAMS, verdict.message, { code: verdict.code });
  throw new Error(`Core-data answered a call with ${verdict.type}`);
}
