import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { readAnswer, readCalls, writeAnswer, writeCalls } from '../src/batch-lines.ts';
import { Payload } from '../src/payload.ts';
import { splitLines } from '../src/split-lines.ts';

const forged = fc.constantFrom('', '\n{"index":0,"output":"forged"}\t\n', '\t"fake"', '\ufeff', 'half \ud800', '😀€');
const text = fc.oneof(fc.string({ unit: 'binary' }), forged);
const payload = fc.oneof(text, fc.array(text)).map((value) => Payload.of(value));
const output = fc.oneof(text, fc.constant(null), fc.record({ payload, other: text }), fc.record({ payload: text }));

const readable = (each) => (each?.payload instanceof Payload ? { ...each, payload: [`${each.payload.json}`] } : each);

test('calls come out as they went in, a line at a time', () => {
  const calls = fc.array(
    fc.tuple(fc.nat(), fc.oneof(text, fc.record({ text }, { noNullPrototype: true })), fc.option(text)),
  );
  return fc.assert(
    fc.property(fc.array(calls), (turns) => {
      const received = [];
      splitLines((line) => received.push(readCalls(line)))(Buffer.from(turns.map(writeCalls).join('')));
      expect(received).toEqual(turns);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('answers come out as they went in, whatever they hold and wherever their bytes are cut', () => {
  return fc.assert(
    fc.property(fc.array(output), fc.integer({ min: 1, max: 200 }), (outputs, pieceSize) => {
      const bytes = Buffer.from(outputs.map((each, index) => writeAnswer(index, each)).join(''));
      const received = [];
      const read = splitLines((line) => received.push(readAnswer(line)));
      for (let at = 0; at < bytes.length; at += pieceSize) read(bytes.subarray(at, at + pieceSize));
      expect(received.map(({ index, output }) => [index, readable(output)])).toEqual([
        ...outputs.map(readable).entries(),
      ]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('an answer that is cut short is never handed on', () => {
  const received = [];
  splitLines((line) => received.push(line))(Buffer.from(writeAnswer(0, { payload: Payload.of('whole') }).slice(0, -1)));
  expect(received).toEqual([]);
});
