import { DavitError, messageOf } from '@davit/api';
import { isLoopback } from '@davit/kube';
import { createRemoteJWKSet, jwtVerify } from 'jose';
import * as oidc from 'openid-client';
import { z } from 'zod';

export interface ProviderSettings {
  issuer: URL;
  clientId: string;
  /** Absent for a public client. */
  clientSecret?: string;
  scopes: string;
}

/** What ties the provider's answer to the browser that asked. */
export const Attempt = z.object({ verifier: z.string(), state: z.string(), nonce: z.string() });
type Attempt = z.infer<typeof Attempt>;

export const Grant = z.object({
  claims: z.record(z.string(), z.unknown()),
  idToken: z.string(),
  refreshToken: z.string().optional(),
  expiresAt: z.number(),
});
export type Grant = z.infer<typeof Grant>;

const TIMEOUT_S = 8;
const DEFAULT_LIFE_S = 300;

/** The OpenID provider. It is discovered on first use, so that the server starts while the provider is away. */
export class Provider {
  readonly #settings: ProviderSettings;
  #discovered: Promise<oidc.Configuration> | undefined;
  #keys: ReturnType<typeof createRemoteJWKSet> | undefined;

  constructor(settings: ProviderSettings) {
    this.#settings = settings;
  }

  async begin(callback: URL): Promise<{ url: URL; attempt: Attempt }> {
    const attempt = { verifier: oidc.randomPKCECodeVerifier(), state: oidc.randomState(), nonce: oidc.randomNonce() };
    const url = oidc.buildAuthorizationUrl(await this.#configuration(), {
      redirect_uri: callback.href,
      scope: this.#settings.scopes,
      state: attempt.state,
      nonce: attempt.nonce,
      code_challenge: await oidc.calculatePKCECodeChallenge(attempt.verifier),
      code_challenge_method: 'S256',
    });
    return { url, attempt };
  }

  async finish(answer: URL, { verifier, state, nonce }: Attempt): Promise<Grant> {
    const checks = { pkceCodeVerifier: verifier, expectedState: state, expectedNonce: nonce, idTokenExpected: true };
    const tokens = await oidc.authorizationCodeGrant(await this.#configuration(), answer, checks).catch((error) => {
      throw new DavitError('unauthenticated', `The provider did not sign you in: ${reasonOf(error)}`);
    });
    return grantOf(tokens);
  }

  /** Undefined where the provider has ended the sign-in. Throws where it cannot be asked. */
  async renew(grant: Grant): Promise<Grant | undefined> {
    if (!grant.refreshToken) return undefined;
    const configuration = await this.#configuration();
    try {
      const renewed = grantOf(await oidc.refreshTokenGrant(configuration, grant.refreshToken), grant);
      return renewed.claims.sub === grant.claims.sub ? renewed : undefined;
    } catch (error) {
      if (error instanceof oidc.ResponseBodyError && error.status < 500) return undefined;
      throw this.#away(error);
    }
  }

  /** Revokes the grant, and returns where the browser ends its session with the provider, if there is such a page. */
  async end({ refreshToken, idToken }: Grant, returnTo: URL): Promise<URL | undefined> {
    const configuration = await this.#configuration();
    const { revocation_endpoint, end_session_endpoint } = configuration.serverMetadata();
    if (refreshToken && revocation_endpoint) await oidc.tokenRevocation(configuration, refreshToken);
    if (!end_session_endpoint) return undefined;
    return oidc.buildEndSessionUrl(configuration, { id_token_hint: idToken, post_logout_redirect_uri: returnTo.href });
  }

  /** The claims of an ID token that a script sends, checked as an API server checks them. */
  async verify(idToken: string): Promise<Grant['claims']> {
    const { issuer, jwks_uri = '' } = (await this.#configuration()).serverMetadata();
    this.#keys ??= createRemoteJWKSet(new URL(jwks_uri));
    try {
      const expected = { issuer, audience: this.#settings.clientId, requiredClaims: ['exp'] };
      return (await jwtVerify(idToken, this.#keys, expected)).payload;
    } catch (error) {
      throw new DavitError('unauthenticated', `The bearer token is not a valid ID token: ${messageOf(error)}.`);
    }
  }

  #configuration(): Promise<oidc.Configuration> {
    const { issuer, clientId, clientSecret } = this.#settings;
    const authentication = clientSecret ? oidc.ClientSecretBasic(clientSecret) : oidc.None();
    const execute = isLoopback(issuer.hostname) ? [oidc.allowInsecureRequests] : [];
    this.#discovered ??= oidc
      .discovery(issuer, clientId, undefined, authentication, { execute, timeout: TIMEOUT_S })
      .catch((error: unknown) => {
        this.#discovered = undefined;
        throw this.#away(error);
      });
    return this.#discovered;
  }

  #away(error: unknown): DavitError {
    return new DavitError('unreachable', `Cannot use the provider ${this.#settings.issuer.href}: ${reasonOf(error)}`);
  }
}

function grantOf(tokens: oidc.TokenEndpointResponse & oidc.TokenEndpointResponseHelpers, before?: Grant): Grant {
  const claims = tokens.claims();
  // Counted from now, as the provider's clock may differ from ours.
  const lives = [tokens.expires_in, claims && claims.exp - claims.iat].filter((life) => life !== undefined);
  return {
    claims: claims ?? before?.claims ?? {},
    idToken: tokens.id_token ?? before?.idToken ?? '',
    refreshToken: tokens.refresh_token ?? before?.refreshToken,
    expiresAt: Date.now() + (lives.length > 0 ? Math.min(...lives) : DEFAULT_LIFE_S) * 1000,
  };
}

function reasonOf(error: unknown): string {
  const isRefusal = error instanceof oidc.ResponseBodyError || error instanceof oidc.AuthorizationResponseError;
  return isRefusal ? (error.error_description ?? error.error) : messageOf(error);
}
