import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { API_PREFIX, DavitError, EVENTS_PATH, fieldAt, messageOf } from '@davit/api';
import type { Fleet } from '@davit/fleet';
import express from 'express';
import { apiRouter } from './api-router.ts';
import { eventStream } from './event-stream.ts';
import { answerWithProblem, BODY_LIMIT } from './problems.ts';
import { jsonChangesOnly, sameSiteOnly } from './request-guards.ts';
import { acceptLaunchLink, requireToken } from './token-sign-in.ts';
import { securityHeaders, webApp } from './web-app.ts';

export interface ServerOptions {
  fleet: Fleet;
  host: string;
  /** Tried in order. 0 is any free port. */
  ports: number[];
  token: string;
  /** The built dashboard. */
  webFolder: string;
  onError: (doing: string, error: unknown) => void;
}

export interface RunningServer {
  url: string;
  close(): Promise<void>;
}

export async function startServer({
  fleet,
  host,
  ports,
  token,
  webFolder,
  onError,
}: ServerOptions): Promise<RunningServer> {
  const app = express();
  app.use(securityHeaders, sameSiteOnly(host));
  app.use(
    API_PREFIX,
    requireToken(token),
    jsonChangesOnly,
    express.json({ limit: BODY_LIMIT }),
    (_request, response, next) => {
      response.set('cache-control', 'no-store');
      next();
    },
  );
  app.get(EVENTS_PATH, eventStream(fleet));
  app.use(API_PREFIX, apiRouter(fleet));
  app.use(acceptLaunchLink(token), webApp(webFolder));
  app.use(answerWithProblem(onError));

  const server = createServer(app);
  for (const [index, port] of ports.entries()) {
    try {
      await once(server.listen(port, host), 'listening');
      break;
    } catch (error) {
      const inUse = fieldAt(error, 'code') === 'EADDRINUSE';
      if (inUse && index < ports.length - 1) continue;
      throw new DavitError(
        'blocked',
        `Cannot listen on ${host}:${port}: ${inUse ? 'the port is in use' : messageOf(error)}.`,
      );
    }
  }
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), 'close');
      // Event streams never end by themselves.
      server.closeAllConnections();
      await closed;
    },
  };
}
