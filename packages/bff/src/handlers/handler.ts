import type { PathParameters, RouteInput, RouteName, RouteOutput } from '@davit/api';
import type { Fleet } from '@davit/fleet';

export type Handler<Name extends RouteName> = (
  fleet: Fleet,
  parameters: PathParameters<Name>,
  input: RouteInput<Name>,
) => RouteOutput<Name> | Promise<RouteOutput<Name>>;

export type Handlers = { [Name in RouteName]: Handler<Name> };
