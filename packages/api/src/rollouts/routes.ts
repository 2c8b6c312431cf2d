export const rolloutRoutes = {
  getMatrix: { method: 'GET', path: '/fleet/matrix' },
  compareAddon: { method: 'GET', path: '/fleet/comparison' },
  checkUpgrade: { method: 'GET', path: '/fleet/upgrade-check' },
  createFleetReview: { method: 'POST', path: '/fleet/reviews' },
  getFleetReview: { method: 'GET', path: '/fleet/reviews/:review' },
  reviseFleetReview: { method: 'POST', path: '/fleet/reviews/:review/revisions' },
  approveFleetReview: { method: 'POST', path: '/fleet/reviews/:review/approval' },
  listRollouts: { method: 'GET', path: '/rollouts' },
  getRollout: { method: 'GET', path: '/rollouts/:rollout' },
  steerRollout: { method: 'POST', path: '/rollouts/:rollout/steering' },
  reviewRollout: { method: 'POST', path: '/rollouts/:rollout/reviews' },
} as const;
