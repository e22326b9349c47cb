//! TLS as Go's clients have it, which take some certificates that rustls alone does not.

use std::{path::Path, sync::Arc};

use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    client::{
        WebPkiServerVerifier,
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_name,
    },
    crypto::{self, CryptoProvider, aws_lc_rs},
    pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime, pem::PemObject},
    server::ParsedCertificate,
    sign::{CertifiedKey, SingleCertAndKey},
};

use super::files;
use crate::base::error::{self, ErrorKind};

/// Whom to trust, and who we are. Certificates and the key are PEM.
#[derive(Default)]
pub struct Tls {
    pub authorities: Vec<u8>,
    /// Whether the system's authorities are not trusted beside them.
    pub is_exclusive: bool,
    /// A kubeconfig's `insecure-skip-tls-verify`.
    pub trusts_anyone: bool,
    /// The name that the server must prove, if it is not the host's.
    pub server_name: Option<String>,
    /// A certificate chain and its key.
    pub identity: Option<[Vec<u8>; 2]>,
}

#[derive(Debug)]
struct Verifier {
    /// `None` on a system without authorities, which can still use plain HTTP.
    chains: Option<Arc<dyn ServerCertVerifier>>,
    given: Vec<CertificateDer<'static>>,
    trusts_anyone: bool,
    server_name: Option<ServerName<'static>>,
    provider: Arc<CryptoProvider>,
}

impl Tls {
    /// Trusts the system's authorities, and those in a PEM file.
    pub fn trusting(ca_file: Option<&Path>) -> error::Result<Self> {
        let Some(path) = ca_file else { return Ok(Self::default()) };
        let pem = files::read_text(path)?;
        if !pem.contains("BEGIN CERTIFICATE") {
            let advice = "pass a PEM file, with a BEGIN CERTIFICATE line";
            return Err(ErrorKind::Usage.error(path.display(), "holds no certificate", advice));
        }
        Ok(Self { authorities: pem.into(), ..Self::default() })
    }

    pub fn config(&self) -> Result<ClientConfig, Box<dyn std::error::Error + Send + Sync>> {
        let provider = Arc::new(aws_lc_rs::default_provider());
        let given = CertificateDer::pem_slice_iter(&self.authorities).collect::<Result<Vec<_>, _>>()?;
        let chains: Option<Arc<dyn ServerCertVerifier>> = if self.is_exclusive {
            let mut roots = RootCertStore::empty();
            given.iter().try_for_each(|one| roots.add(one.clone()))?;
            Some(WebPkiServerVerifier::builder_with_provider(roots.into(), provider.clone()).build()?)
        } else {
            match rustls_platform_verifier::Verifier::new_with_extra_roots(given.clone(), provider.clone()) {
                Err(_) if given.is_empty() => None,
                system => Some(Arc::new(system?)),
            }
        };
        let server_name = self.server_name.clone().map(ServerName::try_from).transpose()?;
        let verifier =
            Verifier { chains, given, trusts_anyone: self.trusts_anyone, server_name, provider: provider.clone() };
        let builder = ClientConfig::builder_with_provider(provider.clone())
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier));
        let Some([chain, key]) = &self.identity else { return Ok(builder.with_no_client_auth()) };
        let chain = CertificateDer::pem_slice_iter(chain).collect::<Result<_, _>>()?;
        // Its error may quote a line of the key.
        let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| "the client's key is no unencrypted PEM key")?;
        // The usual way parses the certificate, and refuses the X.509 v1 ones that MicroK8s issues.
        let identity = CertifiedKey::new(chain, provider.key_provider.load_private_key(key)?);
        Ok(builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(identity))))
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.trusts_anyone {
            return Ok(ServerCertVerified::assertion());
        }
        let (chains, name) =
            (self.chains.as_ref().ok_or(CertificateError::UnknownIssuer)?, self.server_name.as_ref().unwrap_or(host));
        match chains.verify_server_cert(leaf, intermediates, name, ocsp, now) {
            // The user trusts this very certificate, so it needs no issuer. Its dates were checked before these.
            Err(Error::InvalidCertificate(CertificateError::UnknownIssuer | CertificateError::Other(_)))
                if self.given.contains(leaf) =>
            {
                verify_server_name(&ParsedCertificate::try_from(leaf)?, name).map(|()| ServerCertVerified::assertion())
            }
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls12_signature(message, leaf, signature, &self.provider.signature_verification_algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls13_signature(message, leaf, signature, &self.provider.signature_verification_algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}
