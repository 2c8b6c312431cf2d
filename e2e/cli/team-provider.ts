import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';

export const PUBLIC_URL = 'http://localhost:7470';
const CLIENT = { client_id: 'davit', client_secret: 'client-secret' };

/** A real OpenID provider on loopback. It takes any password, and gives `brief` tokens that last two seconds. */
export async function startProvider(groupsByUser: Record<string, string[]>, publicUrl = PUBLIC_URL) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const life = (_context, token) => (token.accountId === 'brief' ? 2 : 600);
  const provider = new Provider(issuer, {
    clients: [
      {
        ...CLIENT,
        redirect_uris: [`${publicUrl}/auth/callback`],
        post_logout_redirect_uris: [`${publicUrl}/`],
        grant_types: ['authorization_code', 'refresh_token'],
      },
    ],
    claims: { email: ['email', 'email_verified'], groups: ['groups'] },
    conformIdTokenClaims: false,
    pkce: { required: () => true },
    issueRefreshToken: () => true,
    rotateRefreshToken: true,
    features: { revocation: { enabled: true } },
    ttl: { AccessToken: life, IdToken: 600, RefreshToken: 600, Grant: 600, Session: 600, Interaction: 600 },
    findAccount: (_context, sub) =>
      groupsByUser[sub] && {
        accountId: sub,
        claims: () => ({ sub, email: `${sub}@example.com`, email_verified: true, groups: groupsByUser[sub] }),
      },
  });
  const issued: { grant: string; idToken: string }[] = [];
  provider.on('grant.success', ({ oidc, body }) =>
    issued.push({ grant: oidc.params.grant_type, idToken: body.id_token }),
  );
  server.on('request', provider.callback());
  return {
    issuer,
    issued,
    env: {
      DAVIT_PUBLIC_URL: publicUrl,
      DAVIT_OIDC_ISSUER: issuer,
      DAVIT_OIDC_CLIENT_ID: CLIENT.client_id,
      DAVIT_OIDC_CLIENT_SECRET: CLIENT.client_secret,
    },
    stop: () => server.close().closeAllConnections(),
  };
}

/** Does what a browser does, beginning on one replica and coming back to another. */
export async function signIn(login: string, first: string, second = first, next = '/') {
  const jar = new Map<string, string>();
  const visit = async (url: string, form?: Record<string, string>) => {
    const headers = { cookie: [...jar].map((pair) => pair.join('=')).join('; ') };
    const sending = form && { method: 'POST', body: new URLSearchParams(form) };
    const response = await fetch(url, { redirect: 'manual', headers, ...sending });
    for (const cookie of response.headers.getSetCookie()) jar.set(.../^([^=]+)=([^;]*)/.exec(cookie).slice(1));
    const location = response.headers.get('location');
    if (location) return new URL(location, url).href;
    const prompt = /name="prompt" value="(\w+)"/.exec(await response.text())?.[1];
    if (!prompt) throw new Error(`${url} answered ${response.status}.`);
    return visit(url, { prompt, login, password: 'any' });
  };
  let url = await visit(`${first}/auth/sign-in?${new URLSearchParams({ next }).toString()}`);
  while (!url.includes('/auth/callback')) url = await visit(url);
  const { pathname, search } = new URL(url);
  const landing = await visit(second + pathname + search);
  return { cookie: `davit-session=${jar.get('davit-session')}`, landing };
}
