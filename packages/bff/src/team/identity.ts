import { DavitError, type TeamUser } from '@davit/api';

export interface IdentitySettings {
  usernameClaim: string;
  groupsClaim: string;
  /** As the API server's own `--oidc-username-prefix` and `--oidc-groups-prefix`. The former is `-` for none. */
  usernamePrefix: string;
  groupsPrefix: string;
  /** With its prefix. */
  adminGroup?: string;
}

/** HTTP trims a header, and `system:` names are Kubernetes' own: `system:masters` passes every check. */
const isFit = (name: string) => name === name.trim() && !/\p{Cc}/u.test(name) && !name.startsWith('system:');

/** Who an ID token's claims say that someone is. */
export function userOf(claims: Record<string, unknown>, settings: IdentitySettings): TeamUser {
  const { usernameClaim, groupsClaim, usernamePrefix, groupsPrefix, adminGroup } = settings;
  const claimed = claims[usernameClaim];
  if (typeof claimed !== 'string' || claimed === '')
    throw new DavitError('unauthenticated', `The ID token has no "${usernameClaim}" claim to name you by.`);
  if (usernameClaim === 'email' && (claims.email_verified ?? true) !== true)
    throw new DavitError('unauthenticated', 'The provider has not verified your email address.');
  const name = usernamePrefix === '-' ? claimed : usernamePrefix + claimed;
  if (!isFit(name)) throw new DavitError('unauthenticated', `${JSON.stringify(name)} cannot be used as a user name.`);
  const groups = [claims[groupsClaim]]
    .flat()
    .flatMap((group) => (typeof group === 'string' && group !== '' ? [groupsPrefix + group] : []))
    .filter(isFit)
    .sort();
  return { name, groups, administrator: adminGroup !== undefined && groups.includes(adminGroup) };
}
