import { type Dispatcher, errors } from 'undici';

/**
 * Hands on the body of a 200 piece by piece, as it comes, and rejects with a `ResponseError` for any other status.
 * undici's own `request` makes a stream for each answer, which costs as much as the rest of the exchange.
 */
export function exchange(
  dispatcher: Dispatcher,
  options: Dispatcher.DispatchOptions,
  onBytes: (piece: Buffer) => void,
): Promise<void> {
  return new Promise((resolve, reject) => {
    let status = 0;
    let refusal = '';
    dispatcher.dispatch(options, {
      onRequestStart() {},
      onResponseStart(_controller, statusCode) {
        status = statusCode;
      },
      onResponseData(_controller, bytes) {
        if (status === 200) onBytes(bytes);
        else refusal += bytes.toString();
      },
      onResponseEnd() {
        if (status === 200) resolve();
        else reject(new errors.ResponseError(`${options.path} answered ${status}: ${refusal}`, status, {}));
      },
      onResponseError: (_controller, error) => reject(error),
    });
  });
}
