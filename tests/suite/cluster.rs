//! Clusters that misbehave, played by a loopback server. `server.rs` has a real one.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{Project, http, registry::shell},
};

fn document(group: &str) -> String {
    let gvk = json!([{"group": group, "version": "v1", "kind": "Thing"}]);
    let thing = json!({"properties": {"size": {"type": "integer"}}, "x-kubernetes-group-version-kind": gvk});
    json!({"openapi": "3.0.0", "components": {"schemas": {format!("io.k8s.api.{group}.v1.Thing"): thing}}}).to_string()
}

/// A server with the groups `apps` and `shop`. The test answers for the second.
fn serve(shop: impl Fn(&str) -> Vec<u8> + Send + Sync + 'static) -> String {
    http::serve(move |request| match request.path.as_str() {
        "/openapi/v3" => {
            let listing = |group| json!({"serverRelativeURL": format!("/openapi/v3/apis/{group}/v1?hash=old")});
            let paths = json!({"apis/apps/v1": listing("apps"), "apis/shop/v1": listing("shop")});
            http::response(200, &[], json!({"paths": paths}).to_string())
        }
        path if path.contains("/apps/") => http::response(200, &[], document("apps")),
        path if path.contains("/shop/") => shop(path),
        _ => http::response(403, &[], ""),
    })
}

fn kubeconfig(address: &str, user: &Value) -> Value {
    json!({
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "test",
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "clusters": [{"name": "test", "cluster": {"server": format!("http://{address}")}}],
        "users": [{"name": "test", "user": user}],
    })
}

fn project_with(kubeconfig: impl ToString) -> Project {
    let project = Project::new();
    project.write("home/.kube/config", kubeconfig.to_string());
    project
}

/// kube-openapi, pkg/handler3/handler.go, answers a stale hash in this way.
#[test]
fn a_group_whose_hash_went_stale_is_followed_to_its_new_address() {
    let address = serve(|path| match path.ends_with("hash=new") {
        true => http::response(200, &[], document("shop")),
        false => http::response(301, &[("location", "/openapi/v3/apis/shop/v1?hash=new")], ""),
    });
    assert_has!(project_with(kubeconfig(&address, &json!({}))).ok("generate cluster: --strict").out, "2 kinds");
}

#[test]
fn a_group_is_asked_for_again_and_never_lost_in_silence() {
    let requests = AtomicUsize::new(0);
    let address = serve(move |_| match requests.fetch_add(1, Ordering::SeqCst) {
        0 => http::response(502, &[], ""),
        1 => http::response(200, &[], document("shop")),
        _ => http::response(200, &[], ""),
    });
    let project = project_with(kubeconfig(&address, &json!({})));
    assert_has!(project.ok("generate cluster: --out m").out, "2 kinds");
    let before = project.files("m");
    assert_has!(project.error("generate cluster: --out m"), "apis/shop/v1", "empty");
    assert_eq!(project.files("m"), before);
}

#[test]
fn no_error_quotes_a_token() {
    let broken =
        project_with("users:\n- name: a\n  user:\n    token: hunter2\n   oops: [\n").error("generate cluster:");
    assert!(broken.contains("kubeconfig is not valid at line 5") && !broken.contains("hunter2"), "{broken}");

    let address = serve(|_| Vec::new());
    for ending in ["exit 1", "exit 0"] {
        let exec = json!({"apiVersion": "client.authentication.k8s.io/v1", "command": "sh", "args": ["plugin"], "interactiveMode": "Never"});
        let project = project_with(kubeconfig(&address, &json!({"exec": exec})));
        shell(&project, &format!("echo 'echo {{token: hunter2; {ending}' > plugin"));
        let message = project.error("generate cluster:");
        assert!(message.contains("login plugin") && !message.contains("hunter2"), "{message}");
    }
}
