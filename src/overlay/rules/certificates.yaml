format: 1
package: io.k8s.api.certificates.v1
definitions:
  CertificateSigningRequest:
    metadata.name: segment
    metadata.finalizers: finalizers-have-domains
  CertificateSigningRequestSpec:
    request: filled
    signerName: {pattern: "^[^/.]+([.][^/.]+)+/[^/]+$"}
    usages: [some, distinct]
    usages[]:
      enum: [any, cert sign, client auth, code signing, content commitment, crl sign, data encipherment, decipher only,
        digital signature, email protection, encipher only, ipsec end system, ipsec tunnel, ipsec user, key agreement,
        key encipherment, microsoft sgc, netscape sgc, ocsp signing, s/mime, server auth, signing, timestamping]
    expirationSeconds: {minimum: 600}
