/** V8's defaults suit one large process with cores to spare. These suit a replica whose requests die young. */
const FLAGS = [
  // The young generation would otherwise grow to 192 MB, and the old to four times what is alive.
  '--max-semi-space-size=16',
  '--heap-growing-percent=25',
  // A heap that shrinks in each quiet spell makes the next burst pay to grow it again.
  '--min-semi-space-size=16',
  '--no-memory-reducer',
  // V8 takes the requests under way at start-up for long-lived, and would put all later ones in the old generation.
  '--no-allocation-site-pretenuring',
  // So little survives that waking helper threads costs more than they save.
  '--no-parallel-scavenge',
  // Optimising undici's HTTP parser takes tens of megabytes, which are never given back.
  '--no-wasm-tier-up',
  '--no-wasm-dynamic-tiering',
];

/**
 * Replaces this process with one that has the flags, since V8 reads them only as it starts. The process id stays, and
 * a flag that the operator gave to Node wins.
 */
export function restartWithEngineFlags(): void {
  const { execPath, execArgv, argv, env } = process;
  const given = [...execArgv, env.NODE_OPTIONS].join(' ').replaceAll('_', '-');
  const missing = FLAGS.filter((flag) => !given.includes(flag.replace(/^--(no-)?|=.*/g, '')));
  if (missing.length > 0) process.execve?.(execPath, [execPath, ...missing, ...execArgv, ...argv.slice(1)], env);
}
