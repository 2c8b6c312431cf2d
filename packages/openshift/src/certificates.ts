import 'reflect-metadata';
import {
  createPrivateKey,
  createPublicKey,
  generateKeyPair,
  randomBytes,
  webcrypto,
  X509Certificate,
} from 'node:crypto';
import { promisify } from 'node:util';
import type { CertificateDetails } from '@davit/api';
import * as x509 from '@peculiar/x509';
import { canonical } from './config/addresses.ts';

/** As PEM, the key in PKCS #1 form. */
export interface KeyPair {
  certificate: string;
  key: string;
}

export interface SubjectName {
  type: 'dns' | 'ip';
  value: string;
}

const RSA = { name: 'RSASSA-PKCS1-v1_5', hash: 'SHA-256' };
const LIFETIME_MS = 3650 * 86_400_000;

export async function createRoot(): Promise<KeyPair> {
  const { digitalSignature, keyEncipherment, keyCertSign } = x509.KeyUsageFlags;
  const key = await newKey();
  const subject = 'OU=openshift, CN=root-ca';
  return sign({ subject, key, issuer: subject, issuerKey: key, notBefore: new Date() }, [
    new x509.KeyUsagesExtension(digitalSignature | keyEncipherment | keyCertSign, true),
    new x509.BasicConstraintsExtension(true, undefined, true),
  ]);
}

/** The earlier certificate if it still fits the root and the names, else a new one for the same key. */
export async function ensureLeaf(
  root: KeyPair,
  commonName: string,
  names: SubjectName[],
  earlier?: KeyPair,
): Promise<KeyPair> {
  const listed = (values: string[]) => [...new Set(values)].sort().join();
  const isSigned = earlier && new X509Certificate(earlier.certificate).verify(createPublicKey(root.key));
  if (isSigned && listed(namesOf(earlier)) === listed(names.map(({ value }) => value))) return earlier;
  const { subjectName: issuer, notBefore, publicKey, extensions } = new x509.X509Certificate(root.certificate);
  const keyId = extensions.find((extension) => extension instanceof x509.SubjectKeyIdentifierExtension)?.keyId;
  const key = earlier?.key ?? (await newKey());
  return sign({ subject: `CN=${commonName}`, key, issuer, issuerKey: root.key, notBefore }, [
    new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
    new x509.BasicConstraintsExtension(false, undefined, true),
    keyId
      ? new x509.AuthorityKeyIdentifierExtension(keyId)
      : await x509.AuthorityKeyIdentifierExtension.create(publicKey),
    new x509.SubjectAlternativeNameExtension(names),
  ]);
}

export function isKeyPair({ certificate, key }: KeyPair): boolean {
  try {
    return new X509Certificate(certificate).checkPrivateKey(createPrivateKey(key));
  } catch {
    return false;
  }
}

export function describeCertificate(pair: KeyPair): Omit<CertificateDetails, 'asset'> {
  const { subject, issuer, serialNumber, notBefore, notAfter } = new x509.X509Certificate(pair.certificate);
  const inSeconds = (date: Date) => date.toISOString().replace(/\.\d+Z$/, 'Z');
  return {
    subject,
    issuer,
    names: [...new Set(namesOf(pair))].sort(),
    serial: serialNumber,
    notBefore: inSeconds(notBefore),
    notAfter: inSeconds(notAfter),
    fingerprint: new X509Certificate(pair.certificate).fingerprint256,
  };
}

function namesOf({ certificate }: KeyPair): string[] {
  const listed = new X509Certificate(certificate).subjectAltName?.split(', ') ?? [];
  return listed.map((name) => canonical(name.slice(name.indexOf(':') + 1)));
}

async function newKey(): Promise<string> {
  const { privateKey } = await promisify(generateKeyPair)('rsa', { modulusLength: 2048 });
  return privateKey.export({ type: 'pkcs1', format: 'pem' }).toString();
}

interface Request {
  subject: string;
  key: string;
  issuer: string | x509.Name;
  issuerKey: string;
  notBefore: Date;
}

async function sign({ key, issuerKey, ...fields }: Request, extensions: x509.Extension[]): Promise<KeyPair> {
  const publicKey = new x509.PublicKey(createPublicKey(key).export({ type: 'spki', format: 'der' }));
  const signingKey = createPrivateKey(issuerKey).export({ type: 'pkcs8', format: 'der' });
  const certificate = await x509.X509CertificateGenerator.create({
    ...fields,
    serialNumber: (randomBytes(8).readBigUInt64BE() >> 1n).toString(16).padStart(16, '0'),
    notAfter: new Date(Date.now() + LIFETIME_MS),
    publicKey,
    signingKey: await webcrypto.subtle.importKey('pkcs8', signingKey, RSA, false, ['sign']),
    signingAlgorithm: RSA,
    extensions: [...extensions, await x509.SubjectKeyIdentifierExtension.create(publicKey)],
  });
  return { certificate: `${certificate.toString('pem')}\n`, key };
}
