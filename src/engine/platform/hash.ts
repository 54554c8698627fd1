import { hash } from 'node:crypto';

/** Names a text by its content, in 128 bits of SHA-256. */
export const hashText = (text: string): string => hash('sha256', text, 'hex').slice(0, 32);
