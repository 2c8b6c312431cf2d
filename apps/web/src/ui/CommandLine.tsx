import { CopyButton } from './CopyButton.tsx';

export function CommandLine({ command }: { command: string }) {
  return (
    <div className="flex items-start rounded-md bg-sunken pl-2.5 text-left">
      <code className="min-w-0 grow py-1.75 text-xs wrap-anywhere text-ink">{command}</code>
      <CopyButton text={command} label="Copy the command" />
    </div>
  );
}
