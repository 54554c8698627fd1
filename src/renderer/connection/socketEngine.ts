import { SOCKET_PROTOCOL } from '../../api/desktop.ts';
import { createEventHub, type Engine } from '../../api/engine.ts';
import { connectEngine } from '../../api/wire.ts';

/** Moves the token out of the address bar, where it would be bookmarked and shared, to where a reload finds it. */
function takeToken(): string | null {
  const given = /^#token=([\w-]+)$/.exec(location.hash)?.[1];
  if (given) {
    sessionStorage.setItem('token', given);
    history.replaceState(null, '', location.pathname);
  }
  return sessionStorage.getItem('token');
}

/** The engine behind `precedent serve`. If the socket closes, its calls fail and the next call opens another. */
export function socketEngine(): Engine {
  const { emit, onEvent } = createEventHub();
  const token = takeToken() ?? 'none';
  let connected: Engine | undefined;
  // The address of a restarted server differs only in its fragment, for which a browser loads nothing.
  addEventListener('hashchange', () => location.reload());

  function connect(): Engine {
    const socket = new WebSocket(`ws://${location.host}/`, [SOCKET_PROTOCOL, token]);
    let hasOpened = false;
    const opened = new Promise((resolve) => socket.addEventListener('open', () => resolve((hasOpened = true))));
    const engine = connectEngine({
      post: (message) => void opened.then(() => socket.send(JSON.stringify(message))),
      on: (listener) => socket.addEventListener('message', ({ data }) => listener(JSON.parse(data))),
    });
    engine.onEvent(emit);
    socket.addEventListener('close', () => {
      connected = undefined;
      const reason = hasOpened
        ? 'The connection to the server was lost.'
        : 'The server is not running, or refused this page. Open the address that “precedent serve” printed.';
      engine.disconnect(reason);
      if (hasOpened) emit({ type: 'engine-stopped', reason });
    });
    return engine;
  }

  return { call: (name, input) => (connected ??= connect()).call(name, input), onEvent };
}
