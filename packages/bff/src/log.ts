import { messageOf } from '@davit/api';
import pino from 'pino';

/** JSON lines on standard error. Only an error's message and stack are logged: its other fields may hold a request. */
export function errorLog(): (doing: string, error: unknown) => void {
  const logger = pino({ base: undefined, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);
  return (doing, error) =>
    logger.error(
      { doing, stack: error instanceof Error && error.name !== 'DavitError' ? error.stack : undefined },
      messageOf(error),
    );
}
