import { readFile } from 'node:fs/promises';
import { extname, join, sep } from 'node:path';
import { protocol } from 'electron';
import { SECURITY_HEADERS } from '../host/securityHeaders.ts';

const SCHEME = 'precedent';
export const PAGE_URL = `${SCHEME}://workbench/`;

const CONTENT_TYPES: Record<string, string> = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.ttf': 'font/ttf',
  '.woff2': 'font/woff2',
};

/** Must be called before the app is ready. A page on file: could read every file of the user's. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

export function servePageFiles(folder: string): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const { pathname } = new URL(url);
    const file = join(folder, pathname === '/' ? 'index.html' : pathname);
    const contentType = CONTENT_TYPES[extname(file)];
    const isOurs = url.startsWith(PAGE_URL) && file.startsWith(folder + sep);
    const body = isOurs && contentType ? await readFile(file).catch(() => undefined) : undefined;
    return body && contentType
      ? new Response(body, { headers: { ...SECURITY_HEADERS, 'Content-Type': contentType } })
      : new Response('Not found', { status: 404, headers: SECURITY_HEADERS });
  });
}
