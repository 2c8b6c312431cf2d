export { type FollowOptions, follow, type Outcome } from './addons/follow.ts';
export { renderOffline } from './addons/rendering.ts';
export type { Review } from './addons/review.ts';
export { mergeValues } from './addons/settings.ts';
export type { ManagedCluster } from './clusters/managed-cluster.ts';
export { Fleet, SANDBOX_CLUSTERS } from './fleet.ts';
export { launchToken } from './launch-token.ts';
export { examplePath, sandboxFolder } from './locations.ts';
export { resumeBackgroundWork } from './background-work.ts';
