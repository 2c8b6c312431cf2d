import { Check, Copy, X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { Button } from './Button.tsx';

const SHOWN_MS = 2000;

export function useCopy() {
  const [outcome, setOutcome] = useState<'copied' | 'the browser refused to copy'>();
  useEffect(() => {
    const timer = outcome && setTimeout(() => setOutcome(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [outcome]);

  async function write(text: string) {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome('copied');
    } catch {
      setOutcome('the browser refused to copy');
    }
  }
  return { outcome, copy: (text: string) => void write(text) };
}

export function CopyButton({ text, label }: { text: string; label: string }) {
  const { outcome, copy } = useCopy();
  const icon = outcome === undefined ? Copy : outcome === 'copied' ? Check : X;
  return (
    <>
      <Button variant="quiet" icon={icon} aria-label={label} title={outcome ?? label} onClick={() => copy(text)} />
      <output className="sr-only">{outcome}</output>
    </>
  );
}
