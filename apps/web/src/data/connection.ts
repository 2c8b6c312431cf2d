import { useSyncExternalStore } from 'react';

type Connection = { state: 'live' } | { state: 'lost'; since: number } | { state: 'signed-out' };

let connection: Connection = { state: 'live' };
const listeners = new Set<() => void>();

export function reportConnection(state: Connection['state']) {
  if (connection.state === state || connection.state === 'signed-out') return;
  connection = state === 'lost' ? { state, since: Date.now() } : { state };
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useConnection(): Connection {
  return useSyncExternalStore(subscribe, () => connection);
}
