//! Clusters that misbehave, played by a loopback server. `server.rs` has a real one.

use std::{
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{
        Project,
        http::{self, Request},
        registry::shell,
    },
};

fn document(group: &str) -> String {
    let gvk = json!([{"group": group, "version": "v1", "kind": "Thing"}]);
    let thing = json!({"properties": {"size": {"type": "integer"}}, "x-kubernetes-group-version-kind": gvk});
    json!({"openapi": "3.0.0", "components": {"schemas": {format!("io.k8s.api.{group}.v1.Thing"): thing}}}).to_string()
}

/// A server with the groups `apps` and `shop`. The test answers for the second.
fn serve(shop: impl Fn(&str) -> Vec<u8> + Send + Sync + 'static) -> String {
    http::serve(answers(false, shop))
}

fn answers(is_aggregated: bool, shop: impl Fn(&str) -> Vec<u8>) -> impl Fn(Request) -> Vec<u8> {
    move |request| match request.path.as_str() {
        "/openapi/v3" => {
            let listing = |group| json!({"serverRelativeURL": format!("/openapi/v3/apis/{group}/v1?hash=old")});
            let paths = json!({"apis/apps/v1": listing("apps"), "apis/shop/v1": listing("shop")});
            http::response(200, &[], json!({"paths": paths}).to_string())
        }
        path if path.contains("/apps/") => http::response(200, &[], document("apps")),
        path if path.contains("/shop/") => shop(path),
        path if path.ends_with("/apiservices") && is_aggregated => {
            let spec = json!({"group": "shop", "version": "v1", "service": {"name": "shop"}});
            http::response(200, &[], json!({"items": [{"spec": spec}]}).to_string())
        }
        _ => http::response(403, &[], ""),
    }
}

fn healthy(_: &str) -> Vec<u8> {
    http::response(200, &[], document("shop"))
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

#[test]
fn a_group_that_is_slow_or_down_is_an_error_that_says_which() {
    let slow = serve(|path| {
        std::thread::sleep(Duration::from_secs(10));
        healthy(path)
    });
    let mut project = project_with(kubeconfig(&slow, &json!({})));
    project.environment.insert("KCL_EXPORT_TIMEOUT", "2".into());
    assert_has!(project.error("generate cluster:"), "apis/shop/v1", "timed out", "--exclude 'shop/v1/*'");
    let project = project_with(kubeconfig(&serve(|_| http::response(502, &[], "no upstream")), &json!({})));
    assert_has!(project.error("generate cluster:"), "502: no upstream");
    assert_has!(project.ok("generate cluster: --exclude shop/*").out, "1 kind");
}

/// The dangling reference is that of kubevirt/kubevirt#16842.
#[test]
fn a_faulty_aggregated_api_stops_no_run_and_takes_no_kind_from_a_module() {
    let answer = Arc::new(Mutex::new(healthy("")));
    let current = answer.clone();
    let project =
        project_with(kubeconfig(&http::serve(answers(true, move |_| current.lock().unwrap().clone())), &json!({})));
    project.ok("add cluster: --name m");
    let (before, dangling) = (
        project.files("modules"),
        document("shop").replace(r#""type":"integer""#, r##""$ref":"#/components/schemas/Gone""##),
    );
    for fault in [http::response(503, &[], ""), http::response(403, &[], ""), http::response(200, &[], dangling)] {
        *answer.lock().unwrap() = fault;
        assert_has!(project.ok("generate cluster: --out fresh").err, "left out shop/v1");
        for command in ["generate cluster: --name m --out modules/m", "sync", "update"] {
            assert_has!(project.error(command), "would lose shop/v1/Thing", "--force");
        }
        assert_eq!(project.files("modules"), before);
    }
    project.ok("sync --force");
}

#[test]
fn a_login_plugin_runs_once_and_is_told_that_there_is_no_terminal() {
    let inner = answers(false, healthy);
    let address = http::serve(move |request| {
        if request.header("authorization") == "Bearer t" { inner(request) } else { http::response(401, &[], "") }
    });
    let exec = json!({"apiVersion": "client.authentication.k8s.io/v1", "command": "sh", "args": ["plugin"], "interactiveMode": "IfAvailable"});
    let project = project_with(kubeconfig(&address, &json!({"exec": exec})));
    project.write("plugin", r#"echo "$KUBERNETES_EXEC_INFO" >> calls; echo '{"status": {"token": "t"}}'"#);
    project.ok("generate cluster:");
    assert_eq!(serde_json::from_str::<Value>(&project.read("calls")).unwrap()["spec"]["interactive"], false);

    let expired =
        project_with(kubeconfig(&address, &json!({"auth-provider": {"name": "oidc", "config": {"id-token": "old"}}})));
    assert_has!(expired.error("generate cluster:"), "401", "kubectl version", "renews");
}

#[test]
fn in_a_pod_a_broken_kubeconfig_is_not_passed_over() {
    let mut project = project_with("current-context: gone");
    project.environment.extend([
        ("KUBERNETES_SERVICE_HOST", "127.0.0.1".into()),
        ("KUBERNETES_SERVICE_PORT", http::free_port().to_string()),
    ]);
    assert_has!(project.error("generate cluster:"), "no context \"gone\"");
}

/// A SOCKS 5 proxy that leads to one server, whichever is asked for.
fn socks_to(server: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            for reply in [&[5, 0][..], &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]] {
                assert!(client.read(&mut [0; 300]).unwrap() > 0);
                client.write_all(reply).unwrap();
            }
            let upstream = TcpStream::connect(&server).unwrap();
            for (from, to) in [(&client, &upstream), (&upstream, &client)] {
                let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
                std::thread::spawn(move || std::io::copy(&mut from, &mut to));
            }
        }
    });
    address
}

#[test]
fn proxies_are_chosen_as_kubectl_chooses_them() {
    let (server, closed) = (serve(healthy), format!("127.0.0.1:{}", http::free_port()));
    let run = |config: &Value, variables: &[(&'static str, &str)], source: &str| {
        let mut project = project_with(config);
        project.environment.extend(variables.iter().map(|(name, value)| (*name, value.to_string())));
        project.ok(&format!("generate {source}"));
    };
    run(&kubeconfig(&server, &json!({})), &[("HTTP_PROXY", &closed), ("NO_PROXY", "example.com,<local>,")], "cluster:");
    let (mut stated, socks) = (kubeconfig(&closed, &json!({})), format!("socks5://{}", socks_to(server.clone())));
    stated["clusters"][0]["cluster"]["proxy-url"] = socks.clone().into();
    run(&stated, &[("NO_PROXY", "127.0.0.1")], "cluster:");
    for proxy in [&socks, &server] {
        run(
            &stated,
            &[("HTTP_PROXY", proxy), ("NO_PROXY", "example.com,<local>,")],
            &format!("http://{closed}/apps/v1"),
        );
    }
}
