/**
 * JSON that crosses the MCP service unread: a result's text, or a list of tools. It is most of an answer, and to decode,
 * parse and serialise it again would be most of the work on a large one.
 */
export class Payload {
  /** Compact, and so free of tabs and line breaks. */
  readonly json: string | Buffer;

  private constructor(json: string | Buffer) {
    this.json = json;
  }

  static of(value: string | object): Payload {
    return new Payload(JSON.stringify(value));
  }

  /** For the bytes of a payload that was made with `of`. */
  static received(bytes: Buffer): Payload {
    return new Payload(bytes);
  }
}
