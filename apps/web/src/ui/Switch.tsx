import type { ComponentProps } from 'react';
import { Spinner } from './Spinner.tsx';

interface SwitchProps extends ComponentProps<'button'> {
  on: boolean;
  busy?: boolean;
}

export function Switch({ on, busy, onClick, ...rest }: SwitchProps) {
  return (
    <button
      type="button"
      role="switch"
      aria-checked={on}
      aria-busy={busy}
      onClick={busy ? undefined : onClick}
      className="group relative flex h-6 w-9 shrink-0 items-center rounded-full disabled:cursor-not-allowed disabled:opacity-50"
      {...rest}
    >
      <span className={`flex h-5 w-9 items-center rounded-full px-0.5 ${on ? 'bg-accent' : 'bg-edge'}`}>
        <span
          className={`grid size-4 place-items-center rounded-full bg-surface text-accent *:size-3! motion-safe:transition-transform ${on ? 'translate-x-4' : ''}`}
        >
          {busy && <Spinner />}
        </span>
      </span>
    </button>
  );
}
