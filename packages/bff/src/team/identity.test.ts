import { expect, test } from 'vitest';
import { userOf } from './identity.ts';

const settings = {
  usernameClaim: 'email',
  groupsClaim: 'groups',
  usernamePrefix: '',
  groupsPrefix: '',
  adminGroup: 'ops',
};

test("groups that are Kubernetes' own, or that a header would alter, are dropped", () => {
  const groups = ['ops', 'system:masters', ' system:masters', 'a\nb', '', 7, 'équipe'];
  expect(userOf({ email: 'ada@example.com', groups }, settings)).toEqual({
    name: 'ada@example.com',
    groups: ['ops', 'équipe'],
    administrator: true,
  });
});

test("prefixes apply to the name and the groups, and so to the administrators' group", () => {
  const prefixed = { ...settings, usernamePrefix: 'id:', groupsPrefix: 'id:' };
  expect(userOf({ email: 'ada', groups: 'ops' }, prefixed)).toEqual({
    name: 'id:ada',
    groups: ['id:ops'],
    administrator: false,
  });
});

test.each([
  [{}, 'no "email" claim'],
  [{ email: 'ada@example.com', email_verified: false }, 'not verified'],
  [{ email: 'system:kube-controller-manager' }, 'cannot be used'],
])('%j is nobody', (claims, cause) => {
  expect(() => userOf(claims, settings)).toThrow(cause);
});

test('the prefix "-" means none, as it does to the API server', () => {
  expect(userOf({ sub: 'ada' }, { ...settings, usernameClaim: 'sub', usernamePrefix: '-' }).name).toBe('ada');
});
