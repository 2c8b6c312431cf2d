import { createHash, generateKeyPair, randomBytes, sign, X509Certificate } from 'node:crypto';
import { promisify } from 'node:util';
// Not @peculiar/x509: once two parts of the bundle share it, it loads ahead of the polyfill that it needs.
import { AsnConvert, OctetString } from '@peculiar/asn1-schema';
import * as asn1 from '@peculiar/asn1-x509';

const SHA256_WITH_RSA = '1.2.840.113549.1.1.11';
const COMMON_NAME = '2.5.4.3';
const DAY_MS = 86_400_000;

const bytesOf = (buffer: Buffer) => Uint8Array.from(buffer).buffer;
const extension = (extnID: string, critical: boolean, value: unknown) =>
  new asn1.Extension({ extnID, critical, extnValue: new OctetString(AsnConvert.serialize(value)) });

/** A self-signed CA of the shape that kOps makes, as PEM. */
export async function createAddonAuthority(name: string): Promise<{ certificate: string; key: string }> {
  const { publicKey, privateKey } = await promisify(generateKeyPair)('rsa', { modulusLength: 2048 });
  const signature = new asn1.AlgorithmIdentifier({ algorithm: SHA256_WITH_RSA, parameters: null });
  const commonName = new asn1.AttributeTypeAndValue({
    type: COMMON_NAME,
    value: new asn1.AttributeValue({ utf8String: name }),
  });
  const subject = new asn1.Name([new asn1.RelativeDistinguishedName([commonName])]);
  const keyId = createHash('sha1')
    .update(publicKey.export({ type: 'pkcs1', format: 'der' }))
    .digest();
  const tbsCertificate = new asn1.TBSCertificate({
    version: asn1.Version.v3,
    // The first byte keeps the number positive, and free of leading zeros.
    serialNumber: bytesOf(Buffer.concat([Buffer.of(1), randomBytes(16)])),
    signature,
    issuer: subject,
    subject,
    validity: new asn1.Validity({
      notBefore: new Date(Date.now() - 2 * DAY_MS),
      notAfter: new Date(Date.now() + 3650 * DAY_MS),
    }),
    subjectPublicKeyInfo: AsnConvert.parse(
      publicKey.export({ type: 'spki', format: 'der' }),
      asn1.SubjectPublicKeyInfo,
    ),
    extensions: new asn1.Extensions([
      extension(asn1.id_ce_basicConstraints, true, new asn1.BasicConstraints({ cA: true })),
      extension(
        asn1.id_ce_keyUsage,
        true,
        new asn1.KeyUsage(asn1.KeyUsageFlags.keyCertSign | asn1.KeyUsageFlags.cRLSign),
      ),
      extension(
        asn1.id_ce_subjectAltName,
        false,
        new asn1.SubjectAlternativeName([new asn1.GeneralName({ dNSName: name })]),
      ),
      extension(asn1.id_ce_subjectKeyIdentifier, false, new asn1.SubjectKeyIdentifier(keyId)),
    ]),
  });
  const signatureValue = bytesOf(sign('sha256', Buffer.from(AsnConvert.serialize(tbsCertificate)), privateKey));
  const certificate = new asn1.Certificate({ tbsCertificate, signatureAlgorithm: signature, signatureValue });
  return {
    certificate: new X509Certificate(Buffer.from(AsnConvert.serialize(certificate))).toString(),
    key: privateKey.export({ type: 'pkcs1', format: 'pem' }).toString(),
  };
}
