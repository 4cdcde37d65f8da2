import { chmod, cp, readFile, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { CHECKOUT, createInstance, type InstanceFolder, startChild } from '@toolgate/testkit';

/** Makes this Node look like version 20, which has no `execve` either. */
const AS_NODE_20 = `data:text/javascript,
  Object.defineProperty(process, 'version', { value: 'v20.20.2' });
  Object.defineProperty(process.versions, 'node', { value: '20.20.2' });
  delete process.execve;`;

/** Stands in for npm and micromamba: notes each call, and leaves behind what the real one would. */
const INSTALLER = `#!/bin/sh
[ "$1" = --version ] && echo 1 && exit
PATH=/usr/bin:/bin
echo "$(basename "$0") $1" >> "$HOME/calls"
echo chatter
for prefix; do :; done
case "$*" in
  *nodejs=24*) mkdir -p "$prefix/bin" && ln -s "$REAL_NODE" "$prefix/bin/node" ;;
  *node@24*) mkdir -p "$prefix/node_modules/node/bin" && ln -s "$REAL_NODE" "$prefix/node_modules/node/bin/node" ;;
  run*) [ -z "$BREAK_BUILD" ] && mkdir -p packages/cli/dist && cp packages/cli/src/main.js packages/cli/dist ;;
  *) mkdir -p node_modules ;;
esac
`;

let checkout: InstanceFolder;

async function addInstaller(name: string) {
  await checkout.writeFile(`bin/${name}`, INSTALLER);
  await chmod(join(checkout.dir, 'bin', name), 0o755);
}

beforeEach(async () => {
  const { scripts } = JSON.parse(await readFile(join(CHECKOUT, 'package.json'), 'utf8'));
  checkout = await createInstance({
    'package.json': { type: 'module', scripts },
    'package-lock.json': {},
    'turbo.json': {},
    'tsconfig.base.json': {},
    'packages/cli/package.json': { type: 'module', scripts: { build: 'tsc' } },
    'packages/cli/src/main.js': 'console.log(process.cwd(), ...process.argv.slice(2))',
    'services/notes.txt': '',
    'my instance/toolgate.json': {},
    calls: '',
  });
  await cp(join(CHECKOUT, 'scripts'), join(checkout.dir, 'scripts'), { recursive: true });
  await addInstaller('npm');
});

afterEach(() => checkout.remove());

function launch(args: string[], { nodeArgs = [] as string[], env = {} } = {}) {
  return startChild(process.execPath, [...nodeArgs, 'scripts/node.js', ...args], {
    cwd: checkout.dir,
    env: { PATH: join(checkout.dir, 'bin'), HOME: checkout.dir, REAL_NODE: process.execPath, ...env },
  });
}

const launchOnNode20 = (args: string[], env = {}) => launch(args, { nodeArgs: ['--import', AS_NODE_20], env });

async function takeCalls() {
  const calls = await readFile(join(checkout.dir, 'calls'), 'utf8');
  await checkout.writeFile('calls', '');
  return calls.split('\n').filter(Boolean);
}

/** First on the PATH, and with no npm beside it. */
const addModernNode = () => symlink(process.execPath, join(checkout.dir, 'bin/node'));

test('installs and builds once, again after a change, and keeps standard output for the command', async () => {
  await addModernNode();
  expect(await launchOnNode20(['--print', '6 * 7']).exited).toMatchObject({ code: 0, stdout: '42\n' });
  expect(await takeCalls()).toEqual(['npm ci', 'npm run']);

  expect(await launchOnNode20(['--print', '1']).exited).toEqual({ code: 0, stdout: '1\n', stderr: '' });
  expect(await takeCalls()).toEqual([]);

  await checkout.writeFile('packages/cli/src/new.js', '');
  await launchOnNode20(['--version']).exited;
  expect(await takeCalls()).toEqual(['npm run']);

  await checkout.writeFile('package-lock.json', { changed: true });
  await launchOnNode20(['--version']).exited;
  expect(await takeCalls()).toEqual(['npm install', 'npm run']);
});

test('a failed build is shown, stops the command, and is tried again', async () => {
  await addModernNode();
  const failed = await launchOnNode20(['--print', '1'], { BREAK_BUILD: 'yes' }).exited;
  expect(failed).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('chatter') });
  expect((await launchOnNode20(['--print', '1']).exited).stdout).toBe('1\n');
  expect(await takeCalls()).toEqual(['npm ci', 'npm run', 'npm run']);
});

test.each([
  ['conda-forge', 'micromamba', 'micromamba create'],
  ['npm', 'npm', 'npm install'],
])('on Node 20 it says so, and fetches Node 24 from %s once', async (source, program, call) => {
  await addInstaller(program);
  const first = await launchOnNode20(['--print', '1']).exited;
  expect(first.stdout).toBe('1\n');
  expect(first.stderr).toContain('needs Node 22.22 or later, and this is 20.20.2');
  expect(first.stderr).toContain(`Fetching Node 24 from ${source}`);

  expect((await launchOnNode20(['--print', '1']).exited).stderr).toBe('');
  expect(await takeCalls()).toEqual([call, 'npm ci', 'npm run']);
});

test('on Node 20 it passes signals on, and ends as the command does', async () => {
  await addModernNode();
  const waiter = "process.on('SIGTERM', () => process.exit(7)); setTimeout(() => {}, 60_000); console.log('waiting')";
  const launcher = launchOnNode20(['--eval', waiter]);
  await launcher.until(() => expect(launcher.output()).toContain('waiting'));
  expect((await launcher.stop('SIGTERM')).code).toBe(7);
});

test("npm run toolgate keeps the caller's folder and arguments", async () => {
  await addModernNode();
  await launchOnNode20(['--version']).exited;
  const cwd = join(checkout.dir, 'my instance');
  const { stdout } = await startChild('npm', ['run', '-s', 'toolgate', '--', 'a  b', '$HOME'], { cwd }).exited;
  expect(stdout).toMatch(/\/my instance a {2}b \$HOME\n$/);
});
