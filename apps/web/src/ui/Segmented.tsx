interface SegmentedProps<Id extends string> {
  label: string;
  choices: readonly { id: Id; label: string; count?: number }[];
  chosen: Id;
  onChoose: (id: Id) => void;
}

export function Segmented<Id extends string>({ label, choices, chosen, onChoose }: SegmentedProps<Id>) {
  return (
    <fieldset aria-label={label} className="flex max-w-full shrink-0 flex-wrap rounded-md border bg-sunken p-0.5">
      {choices.map((choice) => (
        <button
          key={choice.id}
          type="button"
          aria-pressed={choice.id === chosen}
          onClick={() => onChoose(choice.id)}
          className="h-6.5 grow rounded px-2.5 font-medium max-sm:px-1.5 whitespace-nowrap text-muted hover:text-ink aria-pressed:bg-surface aria-pressed:text-ink aria-pressed:ring aria-pressed:ring-edge/50"
        >
          {choice.label} {choice.count !== undefined && <span className="text-xs text-muted">{choice.count}</span>}
        </button>
      ))}
    </fieldset>
  );
}
