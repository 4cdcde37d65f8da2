import { type Dispatcher, errors } from 'undici';

export interface Exchanged {
  /** Whether no HTTP proxy stood between. Node's server sends `Keep-Alive`, which a proxy must remove (RFC 9110 §7.6.1). */
  readonly wasDirect: boolean;
}

/**
 * Hands on the body of a 200 piece by piece, as it comes, and rejects with a `ResponseError` for any other status.
 * undici's own `request` makes a stream for each answer, which costs as much as the rest of the exchange.
 */
export function exchange(
  dispatcher: Dispatcher,
  options: Dispatcher.DispatchOptions,
  onBytes: (piece: Buffer) => void,
): Promise<Exchanged> {
  return new Promise((resolve, reject) => {
    let hasConnected = false;
    let status = 0;
    let wasDirect = false;
    let refusal = '';
    dispatcher.dispatch(options, {
      onRequestStart() {
        hasConnected = true;
      },
      onResponseStart(_controller, statusCode, headers) {
        status = statusCode;
        wasDirect = 'keep-alive' in headers;
      },
      onResponseData(_controller, bytes) {
        if (status === 200) onBytes(bytes);
        else refusal += bytes.toString();
      },
      onResponseEnd() {
        if (status === 200) resolve({ wasDirect });
        else reject(new errors.ResponseError(`${options.path} answered ${status}: ${refusal}`, status, {}));
      },
      // Without its code, since one such as EHOSTUNREACH would be taken to mean that nothing was sent.
      onResponseError: (_controller, error) =>
        reject(hasConnected ? new Error(error.message, { cause: error }) : error),
    });
  });
}
