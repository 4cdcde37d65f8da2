import type { Payload } from '@toolgate/contract';

/** The SDK makes and checks a result that has an empty value where the payload belongs. */
export interface Blank {
  readonly key: string;
  readonly empty: string;
}

export const BLANK_TEXT: Blank = { key: '"text":', empty: '""' };
export const BLANK_TOOLS: Blank = { key: '"tools":', empty: '[]' };

/** Finds the blank by its key, whose bare quotes no string in the response can hold. */
export function fillBlank(response: string, { key, empty }: Blank, { json }: Payload): (string | Buffer)[] {
  const keyAt = response.indexOf(key + empty);
  if (keyAt < 0) throw new Error(`The SDK's response has no ${key}${empty}`);
  const at = keyAt + key.length;
  return [response.slice(0, at), json, response.slice(at + empty.length)];
}
