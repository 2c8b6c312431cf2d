import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

/** Its content is not mounted while folded, so nothing is fetched or drawn for it. */
export function Fold({ summary, startsOpen = false, children }: FoldProps) {
  const [open, setOpen] = useState(startsOpen);
  return (
    <div>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex w-full items-start gap-2 px-3 py-2 text-left -outline-offset-2 hover:bg-sunken"
      >
        <ChevronRight className={`mt-0.5 text-muted ${open ? 'rotate-90' : ''}`} />
        {summary}
      </button>
      {open && <div className="border-t">{children}</div>}
    </div>
  );
}

interface FoldProps {
  summary: ReactNode;
  startsOpen?: boolean;
  children: ReactNode;
}
