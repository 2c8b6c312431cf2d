export const queueRoutes = {
  listQueue: { method: 'GET', path: '/clusters/:cluster/queue' },
  queueToggle: { method: 'POST', path: '/clusters/:cluster/queue' },
  cancelToggle: { method: 'POST', path: '/clusters/:cluster/queue/:addon/cancellation' },
  reviewToggle: { method: 'POST', path: '/clusters/:cluster/queue/:addon/plans' },
} as const;
