import { useId } from 'react';

interface SelectProps {
  label: string;
  value: string;
  /** What the empty value is called. */
  none: string;
  choices: readonly string[];
  onChange: (value: string) => void;
  /** For a control whose purpose its surroundings show. */
  bare?: boolean;
}

export function Select({ label, value, none, choices, onChange, bare }: SelectProps) {
  const id = useId();
  return (
    <div className="relative flex min-w-0 flex-col gap-1">
      <label htmlFor={id} className={bare ? 'sr-only' : 'font-medium'}>
        {label}
      </label>
      <select id={id} value={value} onChange={({ target }) => onChange(target.value)} className="input">
        <option value="">{none}</option>
        {choices.map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    </div>
  );
}
