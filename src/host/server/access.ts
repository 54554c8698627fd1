import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

export const LOOPBACK = '127.0.0.1';

export const createSecret = (): string => randomBytes(24).toString('base64url');

// Digests have one length, which timingSafeEqual needs.
const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

export const isSecret = (given: string, secret: string): boolean => timingSafeEqual(digest(given), digest(secret));

/** A site that points its own name at loopback still sends that name. The port is free, for a forwarded one. */
export const isOwnHost = ({ headers }: IncomingMessage): boolean =>
  /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(headers.host ?? '');

export const isOwnOrigin = ({ headers }: IncomingMessage): boolean => headers.origin === `http://${headers.host}`;

export function hasToken({ headers }: IncomingMessage, token: string): boolean {
  const [, given = ''] = (headers['sec-websocket-protocol'] ?? '').split(',');
  return isSecret(given.trim(), token);
}
