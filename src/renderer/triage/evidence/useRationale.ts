import { useEffect, useRef, useState } from 'react';
import type { AssessOptions, Exchange, Precedent } from '../../../api/index.ts';
import { engine, withTicket } from '../../connection/engine.ts';

export interface Rationale {
  text: string;
  /** What [1], [2] stand for. A later verdict may reorder the rating's own list. */
  precedents: Precedent[];
  /** Present once the reply is whole. */
  exchange?: Exchange;
  error?: unknown;
}

/** Streams the language model's reasons when asked, and stops it when the component goes. */
export function useRationale(key: number, options: AssessOptions, precedents: Precedent[]) {
  const [rationale, setRationale] = useState<Rationale>();
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);

  async function stream(ticket: string): Promise<void> {
    let text = '';
    const stopListening = engine.onEvent((event) => {
      if (event.type === 'text' && event.ticket === ticket) setRationale({ precedents, text: (text += event.text) });
    });
    try {
      const exchange = await engine.call('assess.rationale', { key, options, ticket });
      setRationale({ precedents, text: exchange.reply, exchange });
    } catch (error) {
      setRationale({ precedents, text, error });
    } finally {
      stopListening();
    }
  }

  function ask(): void {
    running.current = new AbortController();
    setRationale({ precedents, text: '' });
    void withTicket(running.current.signal, stream);
  }

  return { rationale, ask };
}
