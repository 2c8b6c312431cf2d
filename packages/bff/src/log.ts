import { messageOf } from '@davit/api';
import pino from 'pino';

const jsonLines = () => pino({ base: undefined, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);

/** Who did what on a team server. */
export function auditLog(): (message: string, facts: object) => void {
  const logger = jsonLines();
  return (message, facts) => logger.info(facts, message);
}

/** Only an error's message and stack are logged: its other fields may hold a request. */
export function errorLog(): (doing: string, error: unknown) => void {
  const logger = jsonLines();
  return (doing, error) =>
    logger.error(
      { doing, stack: error instanceof Error && error.name !== 'DavitError' ? error.stack : undefined },
      messageOf(error),
    );
}
