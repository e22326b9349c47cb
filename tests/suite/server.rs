//! Tests against a real kube-apiserver.

use std::{collections::HashSet, time::Duration};

use fastrand::Rng;
use serde_json::{Value, json};

use crate::{
    assert_has,
    conformance::{shared, tool},
    harness::{
        COMPILERS, PROGRAM, Project,
        apiserver::{Server, eventually},
        cases, files_under, finish, setting, snapshot, widget, yaml,
    },
};

/// A value near the given one. `pool` holds the case's other values.
pub fn mutated(value: &Value, pool: &[&Value], rng: &mut Rng) -> Value {
    let mut value = value.clone();
    match &mut value {
        Value::String(text) => {
            let mut letters: Vec<char> = text.chars().collect();
            let at = rng.usize(..=letters.len());
            let own = rng.choice(letters.clone()).filter(|_| rng.bool());
            let new = own.or(rng.choice("0159aAfxzé .-:/@+%=".chars().collect::<Vec<_>>())).filter(|_| rng.u8(..4) > 0);
            letters.splice(at..letters.len().min(at + rng.usize(..2)), new);
            *text = letters.into_iter().collect();
        }
        Value::Number(number) => match number.as_i64() {
            Some(whole) => {
                value =
                    json!(if rng.u8(..5) == 0 { whole.saturating_neg() } else { whole.saturating_add(rng.i64(-3..=3)) })
            }
            None => {
                let near = number.as_f64().unwrap() + f64::from(rng.i8(-4..=4)) / 4.0 + 0.0625;
                // The compiler's JSON reader rounds a number of 17 digits.
                value = json!(format!("{near:.10e}").parse::<f64>().unwrap());
            }
        },
        Value::Bool(on) => *on = !*on,
        Value::Array(items) if !items.is_empty() => match (rng.usize(..items.len()), rng.u8(..5)) {
            (at, 0) => drop(items.remove(at)),
            (at, 1) => items.push(items[at].clone()),
            (_, 2) => items.reverse(),
            (at, _) => items[at] = mutated(&items[at], &[], rng),
        },
        Value::Object(entries) => {
            let borrowed = rng.choice(pool).and_then(|other| rng.choice(other.as_object()?.iter().collect::<Vec<_>>()));
            match (rng.choice(entries.keys().cloned().collect::<Vec<_>>()), borrowed, rng.u8(..8)) {
                (Some(key), _, 0) => drop(entries.remove(&key)),
                (Some(key), _, 1) => entries[&key] = Value::Null,
                (_, Some((key, other)), 2..=4) => drop(entries.insert(key.clone(), other.clone())),
                (Some(key), ..) => entries[&key] = mutated(&entries[&key], &[], rng),
                _ => {}
            }
        }
        _ => {}
    }
    value
}

#[test]
#[ignore = "needs kube-apiserver: run `make differential`"]
fn the_server_kcl_and_vet_agree() {
    let (server, mut rng) = (Server::start(), Rng::with_seed(setting("SEED", 1)));
    let cases: Vec<_> =
        cases::FILES.into_iter().flat_map(cases::load).filter(|case| !case.needs_newer_server).collect();
    let beyond_kcl = cases::load("evaluated");
    let refused = cases
        .iter()
        .chain(&beyond_kcl)
        .filter_map(|case| Some(format!("{}: {}", case.name, server.install(&case.crd()).err()?)));
    assert_eq!(refused.collect::<Vec<_>>().join("\n"), "", "the server refuses these CRDs");
    let project = cases::module(&cases, "--strict");
    let (mut faults, mut total, mut valid) = (Vec::new(), 0, 0);
    for (batch, is_for_kcl) in cases.chunks(12).map(|batch| (batch, true)).chain([(&beyond_kcl[..], false)]) {
        let validator = cases::validator(batch);
        let mut samples = Vec::new();
        for case in batch {
            let pool: Vec<&Value> = case.labelled().map(|(value, _)| value).collect();
            samples.extend(case.labelled().map(|(value, label)| (case, value.clone(), Some(label.is_none()))));
            for _ in 0..if case.root.is_some() { 0 } else { setting("OBJECTS", 40) } {
                let start = (*rng.choice(&pool).unwrap()).clone();
                samples.push((case, (0..rng.u8(1..4)).fold(start, |value, _| mutated(&value, &pool, &mut rng)), None));
            }
        }
        let mut seen = HashSet::new();
        samples.retain(|(case, value, _)| seen.insert((&case.name, value.to_string())));
        let objects: Vec<_> = samples.iter().map(|(case, value, _)| case.object(value)).collect();
        let mut outputs = is_for_kcl.then(|| project.verdicts_of(COMPILERS[0], &objects)).into_iter().flatten();
        for ((case, value, label), (_, object)) in samples.iter().zip(&objects) {
            let theirs = server.verdict(object);
            (total, valid) = (total + 1, valid + usize::from(theirs.is_ok()));
            let vetted = cases::vetted(&validator, case, object);
            if vetted.is_ok() != theirs.is_ok() {
                faults.push(format!("{}: {value}\n  vet: {vetted:?}\n  server: {theirs:?}", case.name));
            }
            let Some(ours) = outputs.next() else { continue };
            let stored = |verdict: Result<Value, String>| verdict.map(|object| object["spec"].clone());
            // What KCL puts out must lead to the same stored object as what the user wrote.
            let (ours, theirs) =
                (ours.map(|output| stored(server.verdict(&output)).unwrap_or_default()), stored(theirs));
            if ours.as_ref().ok() != theirs.as_ref().ok() || label.is_some_and(|label| label != theirs.is_ok()) {
                let ours =
                    ours.map_err(|message| message.lines().rfind(|line| line.len() > 8).unwrap_or_default().to_owned());
                faults.push(format!("{}: {value}\n    KCL: {ours:?}\n    server: {theirs:?}", case.name));
            }
        }
    }
    println!(
        "{total} objects for {} CRDs, {valid} of them valid; {} disagreements",
        cases.len() + beyond_kcl.len(),
        faults.len()
    );
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "needs kube-apiserver: run `make differential`"]
fn a_cluster_is_a_source_and_an_aggregated_api_that_is_down_is_a_warning() {
    let server = Server::start();
    server.install(&widget()).unwrap();
    let service = json!({"name": "nothing", "namespace": "default"});
    let spec = json!({"group": "down.example.com", "version": "v1", "service": service, "groupPriorityMinimum": 1, "versionPriority": 1});
    let down = json!({"apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService", "metadata": {"name": "v1.down.example.com"}, "spec": spec});
    assert_eq!(server.post("/apis/apiregistration.k8s.io/v1/apiservices", &down).0, 201);

    let project = server.client_project();
    let run = eventually(|| {
        let run = project.ok("generate cluster: --name m --out m");
        (project.path("m/example_com").exists() && run.err.contains("down.example.com")).then_some(run)
    });
    assert_has!(run.err, "warning: ");
    project.compiler(&["style", "m"]).unwrap();
    let program = |size: u8, policy: &str| {
        let pod = format!("core.Pod {{spec.containers = [{{name = 'a'}}], spec.restartPolicy = '{policy}'}}");
        project.kcl(&format!(
            "import m.api.core.v1 as core\nimport m.example_com.v1\np = {pod}\nw = v1.Widget {{spec.size = {size}}}"
        ))
    };
    assert_eq!(
        program(1, "Never").unwrap()["p"]["spec"],
        json!({"containers": [{"name": "a"}], "restartPolicy": "Never"})
    );
    assert_has!(program(0, "Never").unwrap_err(), "size: must be at least 1");
    assert_has!(program(1, "Sometimes").unwrap_err(), "Sometimes");
    assert_has!(project.error("generate cluster:elsewhere"), "elsewhere");
}

/// How many witnesses the server confirmed, and of how many breaking changes.
fn changes(server: &Server, file: &str) -> [usize; 2] {
    let run = tool("changes", &["--exporter", PROGRAM, "--kubeconfig", &server.kubeconfig(), file]);
    print!("{}", run.out);
    assert_eq!(run.code, 0, "{}{}", run.out, run.err);
    let counts = regex_lite::Regex::new(r"for (\d+) of (\d+)").unwrap().captures(&run.out).unwrap();
    [1, 2].map(|index| counts[index].parse().unwrap())
}

#[test]
#[ignore = "needs kube-apiserver: run `make differential`"]
fn the_server_confirms_every_verdict_and_witness_of_diff() {
    let server = Server::start();
    changes(&server, &shared("suites/changes.jsonl"));
    let [first, last] =
        ["v1.0.0", "v1.6.1"].map(|tag| files_under(shared(&format!("data/gateway-api-{tag}")).as_ref()));
    for (old, new) in [(&first, &last), (&last, &first)] {
        let names = first.keys().filter(|name| name.ends_with(".yaml"));
        let row = |name| format!("{}\n", json!({"name": name, "old": yaml(&old[name]), "new": yaml(&new[name])}));
        server.project.write("pairs.jsonl", names.map(row).collect::<String>());
        let [confirmed, breaking] = changes(&server, server.project.path("pairs.jsonl").to_str().unwrap());
        assert!(breaking > 0 && confirmed * 10 >= breaking * 9, "{confirmed} of {breaking} have a witness");
    }
}

#[test]
#[ignore = "needs kube-apiserver: run `make differential`"]
fn a_clusters_crds_are_out_of_scope_of_a_release_and_the_reverse() {
    let server = Server::start();
    server.install(&widget()).unwrap();
    let (project, swagger) = (server.client_project(), shared("data/k8s/swagger-1.36.json"));
    let widget_of = |size: u8| {
        format!("{{apiVersion: example.com/v1, kind: Widget, metadata: {{name: a}}, spec: {{size: {size}}}}}")
    };
    project.write("mine/widget.yaml", widget_of(1));
    project.write("mine/map.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}");
    let upgrade = format!("diff cluster: {swagger} --manifests mine");
    let report = eventually(|| Some(project.ok(&upgrade).out).filter(|report| report.contains("Out of scope")));
    assert_has!(report.lines().find(|line| line.contains("Out of scope")).unwrap(), "example.com");

    project.write("crd.json", widget().to_string().replace("\"minimum\":1", "\"minimum\":2"));
    let found = yaml(&project.run("diff cluster: crd.json --format json").out);
    assert_eq!([&found["kinds_removed"], &found["changes"][0]["witness"]["spec"]], [&json!([]), &json!({"size": 1})]);
    assert_eq!(project.run(&format!("diff cluster: {swagger},crd.json --manifests mine")).code, 1);

    project.write("mine/old.yaml", "{apiVersion: extensions/v1beta1, kind: Ingress, metadata: {name: a}}");
    assert_eq!(project.run(&upgrade).code, 1);
}

#[test]
#[ignore = "needs kube-apiserver: run `make differential`"]
fn no_read_of_a_server_whose_crds_keep_changing_loses_a_group() {
    let server = Server::start();
    let project = server.client_project();
    server.install(&widget()).unwrap();
    let command = "generate cluster: --include Widget --include Deployment --strict --compact --name m";
    eventually(|| project.run(command).out.contains("2 kinds").then_some(()));
    let is_done = std::sync::atomic::AtomicBool::new(false);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for n in (0..).take_while(|_| !is_done.load(std::sync::atomic::Ordering::SeqCst)) {
                let path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/widgets.example.com";
                let change = json!([{"op": "add", "path": "/spec/versions/0/schema/openAPIV3Schema/description", "value": format!("Edition {n}")}]);
                let request = server.client.patch(format!("{}{path}", server.url)).bearer_auth(&server.token);
                assert!(request.header("content-type", "application/json-patch+json").body(change.to_string()).send().unwrap().status().is_success());
                std::thread::sleep(Duration::from_millis(400));
            }
        });
        let runs = Vec::from_iter((0..30).map(|_| project.run(command)));
        is_done.store(true, std::sync::atomic::Ordering::SeqCst);
        runs.iter().for_each(|run| assert!(run.code == 0 && run.out.contains("2 kinds"), "{run:?}"));
    });
}

#[test]
#[ignore = "needs kube-apiserver: run `make differential`"]
fn a_kubeconfig_that_kubectl_takes_is_taken() {
    let server = Server::start();
    let (mut project, token) = (Project::new(), &server.token);
    let host = server.url.trim_start_matches("https://");
    crate::harness::registry::shell(&project, &format!(
        "openssl s_client -connect {host} -showcerts </dev/null > chain.pem; openssl x509 -in chain.pem -out leaf.pem
        openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=ca -keyout ca.key -out ca.pem
        openssl req -new -newkey rsa:2048 -nodes -subj /CN=me -keyout v1.key | openssl x509 -req -CA ca.pem -CAkey ca.key -out v1.pem"
    ));
    project.write("token", format!("{token}\n"));
    project.write("first", "apiVersion: v1\nkind: Config\ncurrent-context: ''");
    project.write("plugin", format!(r#"echo '{{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {{"token": "{token}"}}}}'"#));
    project.environment.insert("KUBECONFIG", "missing:first:config".into());
    let (trust, login) = ("certificate-authority: chain.pem", &*format!("token: {token}"));
    for (cluster, user) in [
        (trust, "tokenFile: token"),
        (
            trust,
            "token: '', exec: {apiVersion: client.authentication.k8s.io/v1, command: sh, args: [plugin], interactiveMode: Never}",
        ),
        (trust, &format!("{login}, {login}")),
        ("certificate-authority-data: '', certificate-authority: chain.pem", login),
        ("certificate-authority: leaf.pem", login),
        // MicroK8s issues X.509 v1 certificates: canonical/microk8s#5596.
        (trust, &format!("{login}, client-certificate: v1.pem, client-key: v1.key")),
    ] {
        let lists = format!(
            "clusters: [{{name: a, cluster: {{server: '{}', {cluster}}}}}]\nusers: [{{name: a, user: {{{user}}}}}]",
            server.url
        );
        project.write("config", format!("apiVersion: v1\nkind: Config\ncurrent-context: a\ncontexts: [{{name: a, context: {{cluster: a, user: a}}}}]\n{lists}"));
        let theirs = finish(project.command("kubectl").args(["get", "--raw", "/apis"]), b"");
        assert_eq!(theirs.code, 0, "kubectl: {cluster}, {user}: {}", theirs.err);
        project.ok("generate cluster: --include Deployment --compact");
    }
}

#[test]
#[ignore = "needs kube-apiserver: run `make differential`"]
fn the_server_adds_again_all_that_clean_drops() {
    let (server, project) = (Server::start(), Project::new());
    let manifests = files_under(shared("cases/k8s/manifests-1.34/accept").as_ref());
    let mut given = Vec::from_iter(manifests.values().map(|text| yaml(text)));
    for object in &mut given {
        object["metadata"].as_object_mut().unwrap().remove("namespace");
    }
    let stored = server.dry_run(&given);
    assert_eq!(stored.len(), given.len());

    project.write("stored.json", json!({"apiVersion": "v1", "kind": "List", "items": stored}).to_string());
    let swagger = shared("data/k8s/swagger-1.34.json");
    project.ok(&format!("generate {swagger} --kubernetes-version 1.34 --name k8s --out k8s"));
    project.ok("convert stored.json --module k8s --clean --out app");
    let code = project.read("app/stored.k");
    for added in ["managedFields", "creationTimestamp", "default-scheduler", "/dev/termination-log", "controller-uid"] {
        assert!(!code.contains(added), "{added} is still there");
    }

    let again = server.dry_run(&project.stream(COMPILERS[0], "app", &["k8s"]).unwrap());
    assert_eq!(again.len(), stored.len());
    let lasting = |object: &Value| {
        let uid = object["metadata"]["uid"].as_str().unwrap_or("no uid");
        let mut object: Value = serde_json::from_str(&object.to_string().replace(uid, "")).unwrap();
        object["status"].take();
        object["metadata"]["managedFields"].take();
        object["metadata"]["creationTimestamp"].take();
        object
    };
    for (first, second) in stored.iter().map(lasting).zip(again.iter().map(lasting)) {
        assert!(first == second, "{first}\nbecomes\n{second}");
    }
    println!("{} stored objects are the same after --clean", stored.len());
}

#[test]
#[ignore = "needs kube-apiserver: run `make differential`"]
fn the_server_takes_what_the_built_in_steps_make() {
    let (server, project) = (Server::start(), Project::new());
    project.write("a.yaml", include_str!("../golden/inputs/old-kinds.yaml"));
    let [old, new] = ["annotated-1.18", "swagger-1.34"].map(|name| shared(&format!("data/k8s/{name}.json")));
    project.ok(&format!("migrate a.yaml --from {old} --to {new} --kubernetes-version 1.34"));
    let migrated = project.read("a.yaml");
    snapshot("old-kinds-migrated.yaml", &migrated);
    let objects = Vec::from_iter(migrated.split("\n---\n").map(yaml));
    assert_eq!(server.dry_run(&objects).len(), objects.len());
}
