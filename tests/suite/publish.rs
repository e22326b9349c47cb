//! Packing, and publishing to a real registry.

use std::{
    os::unix::fs::symlink,
    sync::{Arc, Mutex},
};

use base64::prelude::*;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{
    assert_has,
    harness::{
        Project, SHOP,
        http::{self, Request},
        installed,
        registry::{PASSWORD, Registry, shell},
    },
};

pub fn shop() -> Project {
    let project = Project::new();
    project.write("shop.yaml", SHOP);
    project.ok("generate shop.yaml --out m --description Orders");
    project
}

fn json_of(project: &Project, arguments: &str) -> Value {
    serde_json::from_str(&project.ok(&format!("{arguments} --format json")).out).unwrap()
}

/// Pulls with oras into KCL's cache, and runs the example through KCL's own dependency resolution.
fn pull_and_run(project: &mut Project, address: &str, oras_flags: &str) {
    shell(project, &format!("oras pull {oras_flags} {address}/kcl/shop:1.0.0 -o pulled; mkdir -p cache/shop_1.0.0"));
    shell(project, "tar -xf pulled/shop_1.0.0.tar -C cache/shop_1.0.0");
    project.write(
        "app/kcl.mod",
        format!("[dependencies]\nshop = {{ oci = \"oci://{address}/kcl/shop\", tag = \"1.0.0\" }}\n"),
    );
    project.write("app/main.k", include_str!("../../examples/order.k"));
    project.environment.insert("KCL_PKG_PATH", project.path("cache").display().to_string());
    project.environment.insert("KCL_SRC_URL", format!("{address}/none"));
    assert_eq!(project.compiler(&["resolve", "app"]).unwrap()["order"]["shipping"], "standard");
}

#[test]
fn an_archive_depends_on_names_and_contents_alone() {
    let (first, second) = (shop(), shop());
    second.write("m/.git/config", "");
    shell(&second, "chmod 600 m/kcl.mod; touch -t 200101010000 m/README.md");
    for flags in ["", "--gzip"] {
        assert_eq!(json_of(&first, &format!("pack m {flags}")), json_of(&second, &format!("pack m {flags}")));
    }
    let listing =
        ".kcl-export.api\nREADME.md\ncommon/money.k\ndocs/common.md\ndocs/sales/v1.md\nkcl.mod\nsales/v1/order.k\n";
    assert_eq!([shell(&first, "tar -tf shop_1.0.0.tar"), shell(&first, "tar -tzf shop_1.0.0.tgz")], [listing; 2]);
}

#[test]
fn the_checksum_walks_folder_by_folder_as_kpm_does() {
    let (project, manifest) = (Project::new(), "[package]\nname = 'm'\nversion = '1.0'\nexclude = ['notes']\n");
    for (path, contents) in
        [("kcl.mod", manifest), ("v1.k", "3"), ("v1-x/a.k", "2"), ("v1/a.k", "1"), ("notes/private", "4")]
    {
        project.write(&format!("m/{path}"), contents);
    }
    assert_eq!(json_of(&project, "pack m")["sum"], BASE64_STANDARD.encode(Sha256::digest(format!("{manifest}123"))));
}

#[test]
fn what_would_break_consumers_is_refused_before_anything_is_sent() {
    let requests = Arc::new(Mutex::new(0));
    let counter = requests.clone();
    let address = http::serve(move |_| {
        *counter.lock().unwrap() += 1;
        Vec::new()
    });
    let publish = format!("publish m oci://{address}/shop --plain-http");
    for (path, contents, says) in [
        ("m/kcl.mod", "[package", "kcl.mod"),
        ("m/kcl.mod", "[package]\nname = 'a'", "no version"),
        ("m/kcl.mod", "[package]\nname = 'a'\nversion = '1.0+b'", "as a tag"),
        ("m/kcl.mod", "[package]\nname = 'a'\nversion = '1'\n[dependencies]\nb = {path = '../b'}", "b is a path"),
        ("m/elb.target.k", "", "silently"),
    ] {
        let project = shop();
        project.write(path, contents);
        assert_has!(project.error(&publish), says);
    }
    let project = shop();
    assert_has!(project.error(&publish.replace(" m ", " m/docs ")), "no kcl.mod");
    assert_has!(project.error(&format!("publish m oci://{address}/shop:1 --plain-http")), "--tag");
    assert!(!project.error(&format!("publish m oci://me:hunter2@{address}/shop")).contains("hunter2"));
    symlink("kcl.mod", project.path("m/link.k")).unwrap();
    assert_has!(project.error(&publish), "link.k", "is a link");
    assert_eq!(*requests.lock().unwrap(), 0);
}

#[test]
fn a_module_is_published_once_and_another_client_can_use_it() {
    if !installed(&["docker-registry", "oras"]) {
        return;
    }
    let mut project = shop();
    let registry = Registry::anonymous(&project);
    let address = &registry.address;
    let publish = format!("publish m oci://{address}/kcl/shop --plain-http");
    assert_eq!(json_of(&project, &format!("{publish} --dry-run"))["status"], "would-publish");
    assert_eq!(registry.tags("kcl/shop"), Value::Null);

    let packed = json_of(&project, "pack m");
    assert_has!(
        project.ok(&publish).out,
        packed["digest"].as_str().unwrap(),
        format!("kcl mod add oci://{address}/kcl/shop --tag 1.0.0\n")
    );
    let manifest = shell(&project, &format!("oras manifest fetch --plain-http {address}/kcl/shop:1.0.0"));
    let annotations = serde_json::from_str::<Value>(&manifest).unwrap()["annotations"].clone();
    let stated =
        ["name", "version", "description", "sum"].map(|key| annotations[format!("org.kcllang.package.{key}")].clone());
    assert_eq!(json!(stated), json!(["shop", "1.0.0", "Orders", packed["sum"]]));
    pull_and_run(&mut project, address, "--plain-http");

    assert_has!(project.ok(&publish).out, "Nothing changed");
    assert_eq!(json_of(&project, &format!("{publish} --gzip"))["digest"], packed["digest"]);
    project.write("m/common/money.k", "x = 1");
    assert_has!(project.error(&publish), "common/money.k (changed)", "raise the version");
    assert_eq!(json_of(&project, &format!("{publish} --force"))["status"], "published");
    project.environment.insert("OCI_REG_PLAIN_HTTP", "on".into());
    assert_has!(
        project.ok(&format!("publish m oci://{address}/kcl/k8s --tag main")).err,
        "public k8s module",
        "no version"
    );
}

#[test]
fn tls_and_logins_from_every_place() {
    if !installed(&["docker-registry", "oras", "openssl"]) {
        return;
    }
    let mut project = shop();
    let registry = Registry::secured(&project);
    let address = &registry.address;
    assert_has!(project.error(&format!("publish m oci://{address}/kcl/shop")), "not trusted", "--ca-file");
    let publish = format!("publish m oci://{address}/kcl/shop --ca-file ca.pem");
    assert_has!(project.error(&publish), "needs a login");
    let with_password = format!("{publish} --username ci --password-stdin");
    let refused = project.pipe(&with_password, b"wrong-guess\n");
    assert!(
        refused.code == 2 && refused.err.contains("was refused") && !refused.err.contains("wrong-guess"),
        "{refused:?}"
    );
    assert_has!(project.pipe(&with_password, format!("{PASSWORD}\r\n").as_bytes()).out, "Published");

    // Each place is tried with a wrong password in all the places that it outranks.
    let auths = |password: &str| {
        json!({"auths": {address: {"auth": BASE64_STANDARD.encode(format!("ci:{password}"))}}}).to_string()
    };
    project.write(
        "bin/docker-credential-test",
        format!("#!/bin/sh\ncat >/dev/null\necho '{}'", json!({"Username": "ci", "Secret": PASSWORD})),
    );
    shell(&project, "chmod +x bin/*");
    project.environment.insert("PATH", format!("{}:{}", project.path("bin").display(), std::env::var("PATH").unwrap()));
    project.write("home/.docker/config.json", r#"{"credsStore": "test"}"#);
    project.ok(&publish);
    for file in ["home/.docker/config.json", "home/.kcl/kpm/.kpm/config/config.json"] {
        project.write(file, auths(PASSWORD));
        project.ok(&publish);
        project.write(file, auths("wrong"));
        assert_has!(project.error(&publish), file);
    }
    project.environment.extend([("KCL_EXPORT_USERNAME", "ci".into()), ("KCL_EXPORT_PASSWORD", PASSWORD.into())]);
    project.ok(&publish);
    pull_and_run(&mut project, address, &format!("--ca-file ca.pem -u ci -p {PASSWORD}"));
}

#[test]
fn dropped_connections_overload_and_expired_tokens_are_retried() {
    if !installed(&["docker-registry"]) {
        return;
    }
    let mut project = shop();
    let registry = Registry::anonymous(&project);
    let faults = Arc::new(Mutex::new(vec![503, 401, 429, 0]));
    let (pending, tokens) = (faults.clone(), Mutex::new(0));
    let proxy = registry.behind_proxy(move |request| {
        let challenge = format!("Bearer realm=\"http://{}/token\",service=\"test\"", request.header("host"));
        let mut newest = tokens.lock().unwrap();
        if request.path.starts_with("/token") {
            assert_eq!(request.header("authorization"), format!("Basic {}", BASE64_STANDARD.encode("ci:pw")));
            return Some(http::response(200, &[], json!({"token": format!("t{newest}")}).to_string()));
        }
        let is_current = request.header("authorization") == format!("Bearer t{newest}");
        let fault =
            if !is_current { Some(401) } else { (request.method == "PUT").then(|| pending.lock().unwrap().pop())? };
        *newest += usize::from(is_current && fault == Some(401));
        fault.map(|status| {
            if status == 0 { Vec::new() } else { http::response(status, &[("www-authenticate", &challenge)], "") }
        })
    });
    project.environment.extend([("KCL_EXPORT_USERNAME", "ci".into()), ("KCL_EXPORT_PASSWORD", "pw".into())]);
    project.ok(&format!("publish m oci://{proxy}/shop --plain-http"));
    assert!(faults.lock().unwrap().is_empty());
    assert_eq!(registry.tags("shop"), json!(["1.0.0"]));
}

#[test]
fn a_failed_run_names_its_cause_and_leaves_no_tag() {
    if !installed(&["docker-registry"]) {
        return;
    }
    let mut project = shop();
    let registry = Registry::anonymous(&project);
    project.environment.extend([("KCL_EXPORT_USERNAME", "ci".into()), ("KCL_EXPORT_PASSWORD", PASSWORD.into())]);
    let is_archive = |request: &Request| request.method == "PUT" && request.body.len() > 2;
    for (status, says) in [(503, "kept failing"), (0, "network failed"), (403, "permission"), (404, "does not exist")] {
        let answer = if status == 0 { Vec::new() } else { http::response(status, &[], format!("you sent {PASSWORD}")) };
        let proxy = registry.behind_proxy(move |request| is_archive(request).then(|| answer.clone()));
        let message = project.error(&format!("publish m oci://{proxy}/shop --plain-http"));
        assert!(message.contains(says) && !message.contains(PASSWORD), "{message}");
        assert_eq!(registry.tags("shop"), Value::Null);
    }
}

#[test]
fn a_system_without_a_store_of_authorities_can_use_its_own_or_plain_http() {
    if !installed(&["docker-registry", "openssl"]) {
        return;
    }
    for (start, flags) in
        [(Registry::anonymous as fn(&Project) -> Registry, "--plain-http"), (Registry::secured, "--ca-file ca.pem")]
    {
        let mut project = shop();
        let registry = start(&project);
        project.environment.extend([("SSL_CERT_FILE", "none".into()), ("SSL_CERT_DIR", "none".into())]);
        project.environment.extend([("KCL_EXPORT_USERNAME", "ci".into()), ("KCL_EXPORT_PASSWORD", PASSWORD.into())]);
        assert_has!(project.ok(&format!("publish m oci://{}/shop {flags}", registry.address)).out, "Published");
    }
}

/// The distribution spec allows any relative reference there.
#[test]
fn the_place_of_an_upload_may_be_relative() {
    let paths = Arc::new(Mutex::new(Vec::new()));
    let seen = paths.clone();
    let address = http::serve(move |request| match request.method.as_str() {
        "POST" => http::response(202, &[("location", "slot?state=1")], ""),
        "PUT" => {
            seen.lock().unwrap().push(request.path);
            http::response(201, &[], "")
        }
        _ => http::response(404, &[], ""),
    });
    shop().ok(&format!("publish m oci://{address}/shop --plain-http"));
    assert_has!(paths.lock().unwrap()[0], "/v2/shop/blobs/uploads/slot?state=1&digest=sha256");
}
