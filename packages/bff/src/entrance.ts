import type { ServerResponse } from 'node:http';
import type { RouteName } from '@davit/api';
import type { Fleet } from '@davit/fleet';
import type { Request, RequestHandler, Response } from 'express';

/** A request that has been let in. */
export interface Visit {
  fleet: Fleet;
  /** Throws unless the visitor may use the route. */
  authorize?: (route: RouteName) => Promise<void>;
  /** Reports that the sign-in has ended or changed, until the result is called. */
  onLapse?: (listener: () => void) => () => void;
}

/** Decides who gets in, and to which fleet. */
export interface Entrance {
  /** What answers without sign-in, besides the dashboard's files. */
  publicRoutes: RequestHandler;
  /** Throws for a request that is not signed in. */
  admit(request: Request, response: Response): Visit | Promise<Visit>;
  /** Tells the page how to sign in. */
  method: 'token' | 'oidc';
  /** The name by which a proxy in front is reached. */
  publicHost?: string;
}

const visits = new WeakMap<ServerResponse, Visit>();

export function requireSignIn(entrance: Entrance): RequestHandler {
  return async (request, response, next) => {
    response.set('www-authenticate', 'Bearer');
    visits.set(response, await entrance.admit(request, response));
    response.removeHeader('www-authenticate');
    next();
  };
}

export function visitOf(response: ServerResponse): Visit {
  const visit = visits.get(response);
  if (!visit) throw new Error('This route is not behind the sign-in.');
  return visit;
}

export function bearerOf({ headers }: Request): string | undefined {
  return /^Bearer (.+)$/i.exec(headers.authorization ?? '')?.[1];
}
