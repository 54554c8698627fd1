import { once } from 'node:events';
import { get } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { connectEngine } from '../../src/api/wire.ts';
import { LIMITS } from '../../src/domain/case.ts';
import { startServer } from '../../src/host/server/index.ts';
import { runCli, scratchFolder, startCli } from '../support/workbench.ts';

async function serve(args = ['serve', '--port', '0'], env = {}) {
  const { child, ended } = startCli(scratchFolder(), args, { env: { ...process.env, ...env } });
  const stop = (signal) => (child.kill(signal), ended);
  onTestFinished(() => stop('SIGTERM'));
  const [line] = await once(createInterface(child.stdout), 'line');
  const address = new URL(line);
  return { address, token: address.hash.replace('#token=', ''), stop };
}

/** Sends the path as it is written, which fetch would not. */
async function request({ hostname, port }, path, headers = {}) {
  const [response] = await once(get({ hostname, port, path, headers, agent: false }), 'response');
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

async function connect({ address, token }, options = {}) {
  const protocols = token ? ['precedent', token] : ['precedent'];
  const socket = new WebSocket(`ws://${address.host}/`, protocols, { origin: address.origin, ...options });
  await once(socket, 'open');
  const engine = connectEngine({
    post: (message) => socket.send(JSON.stringify(message)),
    on: (listener) => socket.on('message', (data) => listener(JSON.parse(data))),
  });
  return { socket, call: engine.call };
}

test('lets only its own page, with the token, reach the engine', async () => {
  const server = await serve();
  expect(server.address.hostname).toBe('127.0.0.1');
  expect(await (await connect(server)).call('datasets.list', {})).toEqual([]);

  await expect(connect({ ...server, token: undefined })).rejects.toThrow('401');
  await expect(connect({ ...server, token: server.token.slice(1) })).rejects.toThrow('401');
  await expect(connect(server, { origin: 'http://site.test' })).rejects.toThrow('403');
  await expect(connect(server, { origin: 'http://127.0.0.1:1' })).rejects.toThrow('403');
  await expect(connect(server, { origin: undefined })).rejects.toThrow('403');
  const host = `site.test:${server.address.port}`;
  await expect(connect(server, { origin: `http://${host}`, headers: { host } })).rejects.toThrow('403');
});

test('serves the page under a strict policy, to no other host or origin, and nothing beside it', async () => {
  const { address, token } = await serve();
  const page = await request(address, '/');
  expect(page.body).toContain('<title>Precedent</title>');
  expect(JSON.stringify(page)).not.toContain(token);
  expect(page.headers['content-security-policy']).toContain("default-src 'none'; script-src 'self';");

  expect((await request(address, '/', { host: 'localhost.site.test' })).status).toBe(403);
  expect((await request(address, '/', { origin: 'http://site.test' })).status).toBe(403);
  for (const path of [
    '/../node/cli.js',
    '/%2e%2e/node/cli.js',
    '/..%2f..%2fpackage.json',
    '/..\\node\\cli.js',
    '/%',
    '//',
  ]) {
    expect([path, (await request(address, path)).body]).toEqual([path, expect.stringMatching(/^$|<title>Precedent/)]);
  }
});

test('survives malformed and oversized messages', async () => {
  const server = await serve();
  const { socket, call } = await connect(server);
  for (const junk of [
    '{',
    'null',
    '[]',
    '{"t":"q"}',
    '{"t":"q","m":{"toString":1},"i":"1","a":[]}',
    '{"t":"q","m":"call","i":"1","a":[{"toString":1}]}',
    Buffer.from([255]),
  ]) {
    socket.send(junk);
  }
  await expect(call('cases.get', { key: -1 })).rejects.toMatchObject({ kind: 'input' });

  socket.on('error', () => {}).send('x'.repeat(LIMITS.recordBytes + 1));
  expect(await new Promise((resolve) => socket.once('close', resolve))).toBe(1009);
  expect(await (await connect(server)).call('datasets.list', {})).toEqual([]);
});

test.each(['SIGINT', 'SIGTERM'])(
  'stops cleanly on %s with a page connected, having printed the token once',
  async (signal) => {
    const server = await serve();
    await connect(server);
    const { status, stdout, stderr } = await server.stop(signal);
    expect([status, stdout]).toEqual([0, `${server.address.href}\n`]);
    expect(stderr).not.toContain(server.token);
  },
);

test('says when its port is taken', async () => {
  const { address } = await serve();
  const { status, stderr } = await runCli(scratchFolder(), ['serve', '--port', address.port]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(`Port ${address.port} is in use.`)]);
});

test('gives the token to the first visit of the launch address only', async () => {
  const server = await startServer({ engine: {}, pageFolder: scratchFolder(), port: 0 });
  onTestFinished(server.close);
  const launch = new URL(server.launchAddress);
  const { hash } = new URL(server.address);
  expect(launch.href).not.toContain(hash.replace('#token=', ''));
  expect((await request(launch, launch.pathname)).headers.location).toBe(`/${hash}`);
  expect((await request(launch, launch.pathname)).status).toBe(404);
});

test('serves instead when Electron cannot start', async () => {
  // With no PATH, no browser is found to open.
  const server = await serve([], {
    DISPLAY: ':none',
    ELECTRON_OVERRIDE_DIST_PATH: scratchFolder(),
    PATH: '',
    BROWSER: 'true',
  });
  expect(await (await connect(server)).call('datasets.list', {})).toEqual([]);
  expect((await server.stop('SIGTERM')).stderr).toMatch(/Electron could not start.*browser instead/);
});
