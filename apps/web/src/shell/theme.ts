import { Monitor, Moon, Sun } from 'lucide-react';
import { useSyncExternalStore } from 'react';

export const themes = [
  { id: 'system', label: 'System', icon: Monitor },
  { id: 'light', label: 'Light', icon: Sun },
  { id: 'dark', label: 'Dark', icon: Moon },
] as const;

const root = document.documentElement;

/** `public/theme.js` restores the choice at the next load. */
export function chooseTheme(id: (typeof themes)[number]['id']) {
  root.dataset.theme = id;
  localStorage.setItem('davit-theme', id);
}

function subscribe(listener: () => void) {
  const observer = new MutationObserver(listener);
  observer.observe(root, { attributeFilter: ['data-theme'] });
  return () => observer.disconnect();
}

export function useTheme() {
  return useSyncExternalStore(subscribe, () => themes.find(({ id }) => id === root.dataset.theme) ?? themes[0]);
}
