//! Hosted registries and their logins, played by a proxy in front of a real one.

use std::sync::atomic::{AtomicUsize, Ordering};

use base64::prelude::*;
use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{
        Project,
        http::{self, Request},
        installed,
        registry::{Registry, forward, shell},
    },
    publish::shop,
};

struct Setting {
    project: Project,
    registry: Registry,
}

impl Setting {
    fn new() -> Option<Self> {
        let project = shop();
        installed(&["docker-registry"]).then(|| Self { registry: Registry::anonymous(&project), project })
    }

    /// Stores the login `ci:pw` for the proxy that it starts, and returns the command that publishes there.
    fn behind(&self, intercept: impl Fn(&Request) -> Option<Vec<u8>> + Send + Sync + 'static) -> String {
        let proxy = self.registry.behind_proxy(intercept);
        self.store(&json!({"auths": {&proxy: {"auth": BASE64_STANDARD.encode("ci:pw")}}}));
        format!("publish m oci://{proxy}/shop --plain-http")
    }

    fn store(&self, config: &Value) {
        self.project.write("home/.docker/config.json", config.to_string());
    }
}

fn has_password(request: &Request) -> bool {
    request.header("authorization") == format!("Basic {}", BASE64_STANDARD.encode("ci:pw"))
}

/// Lets in the token `good`. `issue` answers for the token server.
fn bearer(request: &Request, issue: impl Fn() -> Vec<u8>) -> Option<Vec<u8>> {
    let challenge = format!("Bearer realm=\"http://{}/token\",service=\"test\"", request.header("host"));
    match request.path.starts_with("/token") {
        true => Some(issue()),
        false => (request.header("authorization") != "Bearer good")
            .then(|| http::response(401, &[("www-authenticate", &challenge)], "")),
    }
}

fn token(is_good: bool) -> Vec<u8> {
    http::response(200, &[], json!({"access_token": if is_good { "good" } else { "useless" }}).to_string())
}

/// quay/quay#1054: a repository that is not there yet exists only for a token that may push.
#[test]
fn a_first_publish_to_quay() {
    let Some(setting) = Setting::new() else { return };
    let publish =
        setting.behind(|request| bearer(request, || token(has_password(request) && request.path.contains("push"))));
    setting.project.ok(&format!("{publish} --semver --dry-run"));
    assert_has!(setting.project.ok(&publish).out, "Published");
}

/// google/go-containerregistry#1691.
#[test]
fn artifactory_denies_a_tag_that_is_not_there() {
    let Some(setting) = Setting::new() else { return };
    let publish = setting.behind(|request| {
        (request.method == "GET" && request.path.contains("/manifests/")).then(|| http::response(403, &[], ""))
    });
    assert_has!(setting.project.ok(&publish).out, "Published");
    assert!(!setting.project.error(&publish).contains("login was refused"));
    setting.project.ok(&format!("{publish} --force"));
}

/// `openssl req -x509` marks it as an authority, which Go takes for a server and webpki does not.
#[test]
fn a_self_signed_certificate_is_trusted_with_ca_file() {
    if !installed(&["docker-registry", "openssl", "oras"]) {
        return;
    }
    let project = shop();
    let registry = Registry::self_signed(&project);
    let publish = format!("publish m oci://{}/shop", registry.address);
    assert_has!(project.error(&publish), "--ca-file");
    project.ok(&format!("{publish} --ca-file tls.pem"));
    assert_has!(shell(&project, &format!("oras repo tags --ca-file tls.pem {}/shop", registry.address)), "1.0.0");
    assert_has!(
        project.error(&format!("{publish} --ca-file tls.pem").replace("127.0.0.1", "localhost")),
        "certificate"
    );
}

/// oras-go, registry/remote/retry/policy.go, waits for these too.
#[test]
fn a_busy_token_server_is_asked_again_and_the_login_is_not_blamed() {
    let Some(setting) = Setting::new() else { return };
    let requests = AtomicUsize::new(0);
    let publish = setting.behind(move |request| {
        bearer(request, || match requests.fetch_add(1, Ordering::SeqCst) {
            0 => http::response(429, &[("retry-after", "1")], ""),
            1 | 2 => http::response(503, &[], ""),
            _ => token(true),
        })
    });
    setting.project.ok(&publish);
    let message = setting.project.error(&setting.behind(|request| bearer(request, || http::response(503, &[], ""))));
    assert!(message.contains("503") && !message.contains("refused"), "{message}");
    assert_has!(
        setting.project.error(&setting.behind(|request| bearer(request, || http::response(401, &[], "")))),
        "was refused"
    );
}

/// docker/cli, cli/config/configfile/file.go, and the distribution project's docs/spec/auth/oauth.md.
#[test]
fn every_login_that_docker_stores_is_used_in_its_order() {
    let Some(mut setting) = Setting::new() else { return };
    let publish = setting.behind(|request| {
        let has_identity =
            request.method == "POST" && String::from_utf8_lossy(&request.body).contains("refresh_token=identity");
        bearer(request, || token(has_password(request) || has_identity))
    });
    let (project, host) = (&mut setting.project, publish.split('/').nth(2).unwrap());
    project.write(
        "bin/docker-credential-test",
        r#"#!/bin/sh
        cat >/dev/null; echo '{"Username": "ci", "Secret": "pw"}'"#,
    );
    shell(project, "chmod +x bin/*");
    project.environment.insert("PATH", format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap()));
    for config in [
        json!({"credsStore": "test", "auths": {host: {"auth": BASE64_STANDARD.encode("ci:stale")}}}),
        json!({"credsStore": "test", "auths": {host: {"auth": ""}}}),
        json!({"auths": {host: {"registrytoken": "good"}}}),
        json!({"auths": {host: {"auth": BASE64_STANDARD.encode("0000:"), "identitytoken": "identity"}}}),
    ] {
        setting.store(&config);
        setting.project.ok(&publish);
    }
    setting.store(&json!({"auths": {"localhost:1": {"registrytoken": "good"}}}));
    assert_has!(setting.project.error(&publish), "needs a login");
}

/// The distribution spec, "Pushing blobs": `Location` may be on another host.
#[test]
fn only_writes_need_the_login_and_an_upload_elsewhere_never_gets_it() {
    let Some(setting) = Setting::new() else { return };
    let upstream = setting.registry.address.clone();
    let address = upstream.clone();
    let store = http::serve(move |request| {
        let is_clean = request.header("authorization").is_empty();
        forward(&address, request);
        http::response(if is_clean { 201 } else { 400 }, &[], "")
    });
    let publish = setting.behind(move |request| match request.method.as_str() {
        "GET" | "HEAD" => None,
        _ if !has_password(request) => Some(http::response(401, &[("www-authenticate", "Basic realm=\"test\"")], "")),
        "POST" => Some(
            String::from_utf8(forward(&upstream, request.clone()))
                .unwrap()
                .replace("location: /", &format!("location: http://{store}/"))
                .into(),
        ),
        _ => None,
    });
    setting.project.ok(&publish);
    assert_eq!(setting.registry.tags("shop"), json!(["1.0.0"]));
}
