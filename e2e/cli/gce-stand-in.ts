import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** Compute's instance templates on loopback, with its awkward habits: small pages, added fields, slow operations. */
export async function startCompute() {
  const state = {
    templates: new Map(),
    inUse: new Set(),
    posts: [],
    tokens: new Set(),
    rateLimits: 0,
    lostAnswers: 0,
    failing: false,
  };
  const operations = new Map();
  const refusal = (code, reason) => [code, { error: { code, message: reason, errors: [{ reason }] } }];
  const operation = (name, error?) => {
    if (!operations.has(name)) operations.set(name, { name, status: 'DONE', error });
    return [200, { name, status: 'RUNNING' }];
  };

  function answer(method, url, body) {
    const [collection, name] = url.pathname.split('/global/')[1].split('/');
    const requestId = url.searchParams.get('requestId');
    if (state.rateLimits-- > 0) return refusal(403, 'rateLimitExceeded');
    if (collection === 'operations') return [200, operations.get(name)];
    if (method === 'GET' && name) return [200, state.templates.get(name)];
    if (method === 'GET') {
      const at = Number(url.searchParams.get('pageToken'));
      const items = [...state.templates.keys()]
        .sort((a, b) => a.localeCompare(b))
        .slice(at, at + 1)
        .map((key) => state.templates.get(key));
      return [
        200,
        {
          items: items.length > 0 ? items : undefined,
          nextPageToken: at + 1 < state.templates.size ? String(at + 1) : undefined,
        },
      ];
    }
    if (operations.has(requestId)) return operation(requestId);
    if (method === 'DELETE') {
      if (state.inUse.has(name)) return refusal(400, 'resourceInUseByAnotherResource');
      state.templates.delete(name);
      return operation(requestId);
    }
    state.posts.push(JSON.parse(body));
    const template = JSON.parse(body);
    if (state.templates.has(template.name)) return refusal(409, 'alreadyExists');
    if (state.failing)
      return operation(requestId, { errors: [{ code: 'QUOTA_EXCEEDED', message: 'No quota is left.' }] });
    state.templates.set(template.name, asStored(template));
    const started = operation(requestId);
    return state.lostAnswers-- > 0 ? refusal(503, 'backendError') : started;
  }

  const server = createServer((request, response) => {
    state.tokens.add(request.headers.authorization);
    void text(request).then((body) => {
      const [status, json] = answer(request.method, new URL(request.url, 'http://127.0.0.1'), body);
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(json));
    });
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const { port } = server.address();
  const env = {
    DAVIT_GCE_ENDPOINT: `http://127.0.0.1:${port}`,
    GOOGLE_OAUTH_ACCESS_TOKEN: 'test-token',
    METADATA_SERVER_DETECTION: 'none',
    GCE_METADATA_HOST: `127.0.0.1:${port}`,
    GCE_METADATA_IP: '',
  };
  return Object.assign(state, { env });
}

function asStored(template) {
  const {
    disks,
    networkInterfaces: [card],
    metadata,
    serviceAccounts,
    scheduling,
  } = template.properties;
  Object.assign(disks[0], { kind: 'compute#attachedDisk', index: 0 });
  Object.assign(card, { name: 'nic0', stackType: card.stackType ?? 'IPV4_ONLY' });
  if (card.accessConfigs) card.accessConfigs[0].name = 'external-nat';
  for (const list of [card.aliasIpRanges, metadata?.items, serviceAccounts?.[0].scopes]) list?.reverse();
  scheduling.instanceTerminationAction = 'STOP';
  template.properties.canIpForward ||= undefined;
  template.properties.fieldOfTheFuture = { on: true };
  return { ...template, id: '18446744073709551615', creationTimestamp: new Date().toISOString() };
}
