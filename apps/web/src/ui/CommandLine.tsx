import { Fragment } from 'react';
import { CopyButton } from './CopyButton.tsx';

export function CommandLine({ command }: { command: string }) {
  return (
    <div className="flex items-start rounded-md bg-sunken pl-2.5 text-left">
      <code className="min-w-0 grow py-1.75 text-xs wrap-anywhere text-ink">
        {/* A line would otherwise break between a flag's dashes and its name. */}
        {command.split(' ').map((word, index) => (
          <Fragment key={index}>
            <span className="inline-block">{word}</span>{' '}
          </Fragment>
        ))}
      </code>
      <CopyButton text={command} label="Copy the command" />
    </div>
  );
}
