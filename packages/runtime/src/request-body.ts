import type { IncomingMessage } from 'node:http';
import getRawBody from 'raw-body';

/** Makes a service's own error of a message that is safe to send back. */
type TooLarge = (message: string) => Error;

const messageFor = (maxBytes: number): string => `The request body is larger than ${maxBytes} bytes.`;

/** For a caller that refuses by size before it is ready to read. */
export function checkDeclaredSize(request: IncomingMessage, maxBytes: number, tooLarge: TooLarge): void {
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge(messageFor(maxBytes));
}

/** Also rejects if the client leaves before it has sent all, when nobody is there to read why. */
export function readBoundedBody(request: IncomingMessage, maxBytes: number, tooLarge: TooLarge): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    getRawBody(request, { limit: maxBytes, length: request.headers['content-length'] }, (error, body) => {
      if (!error) return resolve(body);
      // The rest is discarded, not cut off: a client that is still sending would see a reset instead of the answer.
      request.resume();
      reject(tooLarge(error.type === 'entity.too.large' ? messageFor(maxBytes) : 'The request body was cut short.'));
    });
  });
}
