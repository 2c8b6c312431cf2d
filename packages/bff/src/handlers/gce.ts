import { applyGce, planGce, previewGce } from '@davit/fleet/gce';
import { Workspaces } from '@davit/fleet/workspaces';
import type { Handlers } from './handler.ts';

export const gceHandlers = {
  previewGce: (fleet, { workspace }, draft) => previewGce(fleet.services.get(Workspaces), workspace, draft),
  planGce: (fleet, { workspace }, draft) => planGce(fleet.services.get(Workspaces), workspace, draft),
  applyGce: (fleet, { workspace }, approval) => applyGce(fleet.services.get(Workspaces), workspace, approval),
} satisfies Partial<Handlers>;
