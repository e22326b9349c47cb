//! Where git, Helm and registries set the standard: retries, logins, line endings and races.

use std::{
    net::TcpListener,
    sync::{
        Arc, Barrier, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    time::{Duration, Instant},
};

use serde_json::json;

use crate::{
    assert_has,
    harness::{
        Daemon, Project, http, installed,
        registry::{Registry, shell},
        upstream::{git, git_source, package, release, serve_folder, tag},
        widget_up_to,
    },
};

#[test]
fn what_git_does_not_fetch_is_named_and_loses_no_kind() {
    if !installed(&["git"]) {
        return;
    }
    let project = Project::new();
    project.write("upstream/config/crd/big.json", widget_up_to(1).replace("idget", "hale"));
    let commit = release(&project, "v1.0.0", 1);
    project.ok(&format!("add {} --name m", git_source(&project, "v1.0.0")));
    project
        .write("upstream/config/crd/big.json", "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n");
    shell(&project, "mkdir upstream/config/crd/vendor; ln -s vendor/a.yaml upstream/config/crd/link.yaml");
    git(&project, "upstream", &format!("update-index --add --cacheinfo 160000,{commit},config/crd/vendor"));
    tag(&project, "upstream", "v1.1.0");
    let source = git_source(&project, "v1.1.0");
    // The second run reads the cache.
    for flags in ["", "--offline"] {
        assert_has!(
            project.ok(&format!("generate {source} {flags}")).err,
            "big.json: is a Git LFS pointer",
            "link.yaml, vendor"
        );
    }
    assert_has!(project.error(&format!("generate {source} --strict")), "--strict");
    assert_has!(project.error("update"), "would lose example.com/v1/Whale");
    assert_has!(project.error(&format!("generate {source}/vendor/crds")), "config/crd/vendor is a submodule");
}

#[test]
fn a_pinned_commit_comes_from_a_flaky_or_old_server_after_its_branch_has_moved_on() {
    if !installed(&["git"]) {
        return;
    }
    let project = Project::new();
    release(&project, "a", 10);
    git(&project, "upstream", "checkout -q -b trunk");
    git(&project, "upstream", "update-server-info");
    let (root, failures) = (project.path("upstream"), Arc::new(AtomicUsize::new(0)));
    let left = failures.clone();
    let server = http::serve(move |request| {
        if left.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |count| count.checked_sub(1)).is_ok() {
            return http::response(503, &[], "");
        }
        let file = std::fs::read(root.join(request.path[1..].split('?').next().unwrap()));
        file.map_or(http::response(404, &[], ""), |bytes| http::response(200, &[], bytes))
    });
    project.ok(&format!("add git+http://{server}/.git@trunk//config/crd --name flaky"));
    project.ok(&format!("add {} --name old", git_source(&project, "trunk")));
    git(&project, "upstream", "tag -d a");
    git(&project, "upstream", "branch -D master");
    release(&project, "b", 5);
    git(&project, "upstream", "update-server-info");
    project.write("home/.gitconfig", "[protocol]\nversion = 0");
    for (module, count) in [("old", 0), ("flaky", 2)] {
        shell(&project, "rm -r home/.cache");
        failures.store(count, Ordering::SeqCst);
        project.ok(&format!("sync {module} --check --locked"));
    }
    shell(&project, "rm -r home/.cache");
    failures.store(99, Ordering::SeqCst);
    let error = project.error("sync flaky");
    assert!(error.contains("503") && !error.contains("no longer has"), "{error}");
}

#[test]
fn a_clone_with_autocrlf_is_up_to_date_and_packs_to_the_same_digest() {
    if !installed(&["git"]) {
        return;
    }
    let project = Project::new();
    project.write("one/crd.json", widget_up_to(1));
    project.write("one/notes.txt", "one\ntwo\n");
    project.write("one/kcl-export.toml", "[modules.m]\nsources = ['crd.json']\nadd = ['notes.txt']\n");
    let program = crate::harness::PROGRAM;
    shell(&project, &format!("cd one; {program} sync"));
    tag(&project, "one", "v1");
    shell(&project, &format!("git clone -q -c core.autocrlf=true one two; cd two; {program} sync --check --locked"));
    assert_has!(project.read("two/modules/m/kcl.mod"), "\r\n");
    assert_eq!(project.ok("pack one/modules/m").out, project.ok("pack two/modules/m").out);
}

#[test]
fn a_silent_git_server_times_out_and_sha256_repositories_work() {
    if !installed(&["git"]) {
        return;
    }
    let mut project = Project::new();
    shell(&project, "git init -q --object-format=sha256 upstream");
    let commit = release(&project, "v1.0.0", 1);
    assert_eq!(commit.len(), 64);
    for reference in ["v1.0.0", &commit] {
        project.ok(&format!("generate {}", git_source(&project, reference)));
    }
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    project.environment.insert("KCL_EXPORT_TIMEOUT", "1".into());
    assert_has!(project.error(&format!("generate git+git://{}/a@v1", silent.local_addr().unwrap())), "timed out");
}

#[test]
fn references_in_a_git_folder_need_no_cache() {
    if !installed(&["git"]) {
        return;
    }
    let mut project = Project::new();
    project.write("upstream/config/crd/a.yaml", "definitions: {A: {properties: {b: {$ref: 'parts/b.txt#/B'}}}}");
    project.write("upstream/config/crd/parts/b.txt", "B: {type: integer}");
    tag(&project, "upstream", "v1.0.0");
    project.write("file", "");
    project.environment.insert("KCL_EXPORT_CACHE_DIR", "file/cache".into());
    project.ok(&format!("generate {}", git_source(&project, "v1.0.0")));
}

#[test]
fn a_chart_repository_gets_its_login_and_no_other_host_does() {
    if !installed(&["helm"]) {
        return;
    }
    let project = Project::new();
    package(&project, "1.0.0", 1);
    let folder = project.path("repository");
    let guarded = http::serve(move |request| match request.header("authorization") {
        "Basic Y2k6cEBzcw==" => http::response(200, &[], std::fs::read(folder.join(&request.path[1..])).unwrap()),
        _ => http::response(401, &[], ""),
    });
    shell(&project, &format!("helm repo index repository --url http://{guarded}"));
    project.ok(&format!("generate helm+http://ci:p%40ss@{guarded}/operator"));
    shell(&project, "rm -r home/.cache");
    assert_has!(project.error(&format!("generate helm+http://{guarded}/operator")), "401", "helm repo add");
    shell(&project, &format!("helm repo add mine http://{guarded} --username ci --password p@ss"));
    project.ok(&format!("generate helm+http://{guarded}/operator"));

    shell(&project, "rm -r home/.cache");
    let (other, _) = serve_folder(&project.path("repository"));
    assert_has!(project.error(&format!("generate helm+http://ci:p%40ss@{other}/operator")), "401");
}

#[test]
fn a_download_trusts_the_authority_that_is_given() {
    if !installed(&["helm", "openssl"]) {
        return;
    }
    let project = Project::new();
    package(&project, "1.0.0", 1);
    let address = format!("127.0.0.1:{}", http::free_port());
    shell(
        &project,
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=charts -addext subjectAltName=IP:127.0.0.1 -keyout tls.key -out tls.pem",
    );
    let mut server = project.command("openssl");
    server.args(["s_server", "-quiet", "-WWW", "-key", "../tls.key", "-cert", "../tls.pem", "-accept", &address]);
    let _server =
        Daemon(server.current_dir(project.path("repository")).stderr(std::process::Stdio::null()).spawn().unwrap());
    assert!(
        (0..300)
            .inspect(|_| std::thread::sleep(Duration::from_millis(50)))
            .any(|_| std::net::TcpStream::connect(&address).is_ok())
    );
    let generate = format!("generate helm+https://{address}/operator");
    assert_has!(project.error(&generate), "certificate is not trusted", "--ca-file");
    project.ok(&format!("{generate} --ca-file tls.pem"));
}

#[test]
fn a_charts_schema_on_another_host_is_fetched_on_request() {
    let project = Project::new();
    project.write("served/schema.json", json!({"properties": {"replicas": {"type": "integer"}}}).to_string());
    let (host, requests) = serve_folder(&project.path("served"));
    project.write("chart/Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0");
    project.write("chart/values.schema.json", json!({"$ref": format!("http://{host}/schema.json")}).to_string());
    project.write("mine.yaml", "replicas: many");
    assert_has!(project.ok("vet mine.yaml --against chart --values").out, "Not judged", "--fetch-refs");
    assert_eq!(requests.load(Ordering::SeqCst), 0);
    assert_has!(project.run("vet mine.yaml --against chart --values --fetch-refs").out, "replicas: must be");
}

#[test]
fn a_date_in_retry_after_is_waited_for_and_an_altered_release_is_fetched_again() {
    let mut project = Project::new();
    let asked = Arc::new(Mutex::new(Vec::new()));
    let times = asked.clone();
    let mirror = http::serve(move |_| {
        let mut times = times.lock().unwrap();
        times.push(Instant::now());
        let later = jiff::Timestamp::now() + Duration::from_secs(3);
        let date = jiff::fmt::rfc2822::DateTimePrinter::new().timestamp_to_rfc9110_string(&later).unwrap();
        http::response(if times.len() == 1 { 429 } else { 200 }, &[("retry-after", &date)], widget_up_to(7))
    });
    project.environment.insert("KCL_EXPORT_K8S_MIRROR", format!("http://{mirror}"));
    project.ok("generate k8s:1.36 --out m");
    let cached = "home/.cache/kcl-export/k8s/v1.36.0/swagger.json";
    project.write(cached, widget_up_to(8));
    project.ok("generate k8s:1.36 --out m --check");
    let times = asked.lock().unwrap();
    assert!(times.len() == 3 && times[1] - times[0] > Duration::from_secs(1), "{times:?}");
}

#[test]
fn of_two_runs_that_publish_one_tag_at_once_one_is_told_that_it_lost() {
    if !installed(&["docker-registry"]) {
        return;
    }
    let project = Project::new();
    let registry = Registry::anonymous(&project);
    let (both, turn, upstream) = (Barrier::new(2), Mutex::new(()), registry.address.clone());
    let proxy = registry.behind_proxy(move |request| {
        if request.method != "PUT" || !request.path.contains("/manifests/") {
            return None;
        }
        // Both have found the tag free, and neither hears back before both have written it.
        both.wait();
        let answer = turn.lock().map(|_turn| crate::harness::registry::forward(&upstream, request.clone())).ok();
        both.wait();
        answer
    });
    let mut runs = std::thread::scope(|scope| {
        let publish = |maximum| {
            project.write("crd.json", widget_up_to(maximum));
            project.ok(&format!("generate crd.json --name m --out m{maximum}"));
            let (project, proxy) = (&project, &proxy);
            scope.spawn(move || project.run(&format!("publish m{maximum} oci://{proxy}/m --plain-http")))
        };
        [1, 2].map(publish).map(|run| run.join().unwrap())
    });
    runs.sort_by_key(|run| run.code);
    assert_eq!([runs[0].code, runs[1].code], [0, 2], "{runs:?}");
    assert_has!(runs[1].err, "another run published other content");
}
