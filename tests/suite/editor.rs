//! Our JSON Schemas in the programs that people read them with.

use std::{
    io::{BufRead, BufReader, Read, Write},
    process::{ChildStdin, Stdio},
    sync::mpsc::{self, Receiver},
    time::Duration,
};

use serde_json::{Value, json};

use crate::{
    assert_has,
    harness::{Daemon, Project, Run, finish, installed, yaml},
    schemas::with_both_kinds,
};

/// Runs kubeconform with the schemas in the project's folder `schemas`, as the guide says to.
pub fn kubeconform(project: &Project, path: &str) -> Run {
    let locations = ["{{.Group}}", "core"].map(|group| {
        format!("-schema-location=schemas/{group}/{{{{.ResourceKind}}}}_{{{{.ResourceAPIVersion}}}}.json")
    });
    finish(project.command("kubeconform").args(locations).args(["-summary", path]), b"")
}

/// An editor's side of the Language Server Protocol.
struct Editor {
    input: ChildStdin,
    messages: Receiver<Value>,
    /// The section `yaml` of its settings.
    settings: Value,
    _server: Daemon,
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let headers = Vec::from_iter(output.lines().map_while(Result::ok).take_while(|line| !line.is_empty()));
    let length = headers.iter().find_map(|line| line.strip_prefix("Content-Length: "))?.parse().ok()?;
    serde_json::from_reader(output.take(length)).ok()
}

impl Editor {
    fn open(project: &Project, settings: Value) -> Self {
        let mut command = project.command("yaml-language-server");
        let mut server = command.arg("--stdio").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output)).try_for_each(|one| sender.send(one))
        });
        let mut editor = Self { input: server.stdin.take().unwrap(), messages, settings, _server: Daemon(server) };
        let root = format!("file://{}", project.path("").display());
        let capabilities = json!({"workspace": {"configuration": true, "workspaceFolders": true}});
        editor.ask("initialize", &json!({"rootUri": root, "workspaceFolders": [{"uri": root, "name": "root"}], "capabilities": capabilities}));
        editor.send(json!({"method": "initialized", "params": {}}));
        editor
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let text = message.to_string();
        write!(self.input, "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
    }

    /// Answers the server's requests meanwhile.
    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.messages.recv_timeout(Duration::from_secs(120)).expect("the server is silent");
            if is_wanted(&message) {
                return message;
            }
            if message["method"].is_string() && !message["id"].is_null() {
                let section = |item: &Value| if item["section"] == "yaml" { self.settings.clone() } else { json!({}) };
                let result =
                    message["params"]["items"].as_array().map(|items| Value::from_iter(items.iter().map(section)));
                self.send(json!({"id": message["id"], "result": result}));
            }
        }
    }

    fn ask(&mut self, method: &str, params: &Value) -> String {
        self.send(json!({"id": "asked", "method": method, "params": params}));
        self.wait_for(|message| message["id"] == "asked")["result"].to_string()
    }
}

const MANIFESTS: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: many
  
---
apiVersion: example.com/v1
kind: Backup
metadata: {name: orders}
spec:
  volume: orders
  keep: 0
  
---
apiVersion: elsewhere.io/v1
kind: Unknown
spec: {keep: 0}
";

#[test]
fn yaml_language_server_completes_explains_and_refuses() {
    if !installed(&["yaml-language-server"]) {
        return;
    }
    let project = with_both_kinds();
    let printed = project.ok("schemas swagger.yaml crd.yaml --out schemas").out;
    let setting = yaml(printed.lines().last().unwrap())["yaml.schemas"].clone();
    // The last two would have the server download schemas.
    let settings = json!({"schemas": setting, "validate": true, "hover": true, "completion": true, "schemaStore": {"enable": false}, "kubernetesCRDStore": {"enable": false}});
    let mut editor = Editor::open(&project, settings);
    // The server's globs match nothing inside a folder whose name starts with a dot, as the project's does.
    let uri = "file:///apps/web/all.yaml";
    editor.send(json!({"method": "textDocument/didOpen", "params": {"textDocument": {"uri": uri, "languageId": "yaml", "version": 1, "text": MANIFESTS}}}));

    let published = editor.wait_for(|message| message["params"]["diagnostics"][0].is_object());
    let found = published["params"]["diagnostics"].as_array().unwrap().iter();
    let found = Vec::from_iter(
        found.map(|one| format!("{}: {}", one["range"]["start"]["line"], one["message"].as_str().unwrap())),
    );
    assert_eq!(found.len(), 2, "{found:?}");
    assert_has!(found[0], "4: ", "integer");
    assert_has!(found[1], "12: ", "minimum of 1");

    let mut ask = |method: &str, line: u32| {
        editor.ask(
            &format!("textDocument/{method}"),
            &json!({"textDocument": {"uri": uri}, "position": {"line": line, "character": 2}}),
        )
    };
    assert_has!(ask("hover", 4), "How many pods run");
    assert_has!(ask("hover", 12), "How many copies stay");
    let (of_deployment, of_backup) = (ask("completion", 5), ask("completion", 13));
    assert!(
        of_deployment.contains(r#""label":"paused""#) && !of_deployment.contains(r#""label":"every""#),
        "{of_deployment}"
    );
    assert!(of_backup.contains(r#""label":"every""#) && !of_backup.contains(r#""label":"paused""#), "{of_backup}");
}

#[test]
fn kubeconform_finds_each_kind() {
    if installed(&["kubeconform"]) {
        let project = with_both_kinds();
        project.ok("schemas swagger.yaml crd.yaml --out schemas");
        project.write(
            "all.yaml",
            MANIFESTS.rsplit_once("---").unwrap().0.to_owned()
                + "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}",
        );
        assert_has!(
            kubeconform(&project, "all.yaml").out,
            "/spec/replicas",
            "/spec/keep",
            "Valid: 1, Invalid: 2, Errors: 0"
        );
    }
}
