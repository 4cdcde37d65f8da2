const NEWLINE = 0x0a;

/** Gives a function that takes bytes in pieces of any size, and hands on each line, undecoded, once it is whole. */
export function splitLines(handle: (line: Buffer) => void): (piece: Buffer) => void {
  const begun: Buffer[] = [];

  return (piece) => {
    let start = 0;
    for (let end = piece.indexOf(NEWLINE); end >= 0; end = piece.indexOf(NEWLINE, start)) {
      const ending = piece.subarray(start, end);
      handle(begun.length === 0 ? ending : Buffer.concat([...begun.splice(0), ending]));
      start = end + 1;
    }
    if (start < piece.length) begun.push(piece.subarray(start));
  };
}
