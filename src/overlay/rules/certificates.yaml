format: 1
package: io.k8s.api.certificates.v1
definitions:
  CertificateSigningRequest:
    metadata.name: segment
    metadata.finalizers: finalizers-have-domains
  CertificateSigningRequestSpec:
    request: filled
    signerName: {pattern: "^[^/.]+([.][^/.]+)+/[^/]+$"}
    usages: distinct
    expirationSeconds: {minimum: 600}
