//! A real kube-apiserver, started on loopback by `../shared/tools/apiserver`.

use std::{
    fs,
    process::Command,
    time::{Duration, Instant},
};

use reqwest::blocking::Client;
use serde_json::Value;

use super::{Project, finish, http::free_port, yaml};
use crate::conformance::shared;

pub struct Server {
    pub project: Project,
    pub url: String,
    pub token: String,
    pub client: Client,
}

impl Server {
    pub fn start() -> Self {
        let project = Project::new();
        let mut command = Command::new(shared("tools/apiserver"));
        let run = finish(command.arg("start").arg(project.path("server")).arg(free_port().to_string()), b"");
        if run.code != 0 {
            stop(&project);
            let logs = ["server/etcd.log", "server/apiserver.log"].map(|log| fs::read_to_string(project.path(log)));
            panic!("{}{}", run.err, logs.into_iter().flatten().collect::<String>());
        }
        let config = yaml(&project.read("server/kubeconfig"));
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let client = Client::builder().tls_danger_accept_invalid_certs(true).no_proxy().build().unwrap();
        Self {
            url: text(&config["clusters"][0]["cluster"]["server"]),
            token: text(&config["users"][0]["user"]["token"]),
            project,
            client,
        }
    }

    pub fn kubeconfig(&self) -> String {
        self.project.path("server/kubeconfig").display().to_string()
    }

    /// A project whose `cluster:` is this server.
    pub fn client_project(&self) -> Project {
        let mut project = Project::new();
        project.environment.insert("KUBECONFIG", self.kubeconfig());
        project
    }

    pub fn post(&self, path: &str, object: &Value) -> (u16, Value) {
        let request = self.client.post(format!("{}{path}", self.url)).bearer_auth(&self.token);
        let response = request.header("content-type", "application/json").body(object.to_string()).send().unwrap();
        (response.status().as_u16(), serde_json::from_str(&response.text().unwrap()).unwrap_or_default())
    }

    /// Where the objects of this one's kind are, in its namespace. `None` if the server does not have the kind.
    pub fn collection(&self, object: &Value) -> Option<String> {
        let api_version = object["apiVersion"].as_str()?;
        let base = if api_version == "v1" { "/api/v1".to_owned() } else { format!("/apis/{api_version}") };
        let listing =
            self.client.get(format!("{}{base}", self.url)).bearer_auth(&self.token).send().unwrap().text().unwrap();
        let listing: Value = serde_json::from_str(&listing).ok()?;
        let resource = listing["resources"]
            .as_array()?
            .iter()
            .find(|one| one["kind"] == object["kind"] && !one["name"].to_string().contains('/'))?;
        let namespace = format!("/namespaces/{}", object["metadata"]["namespace"].as_str().unwrap_or("default"));
        Some(format!(
            "{base}{}/{}",
            if resource["namespaced"] == true { &namespace } else { "" },
            resource["name"].as_str()?
        ))
    }

    /// A server-side apply. Returns the object as it is stored, or why it is not.
    pub fn apply(&self, collection: &str, object: &Value, is_dry: bool) -> Result<Value, String> {
        let (name, dry) = (object["metadata"]["name"].as_str().unwrap(), if is_dry { "&dryRun=All" } else { "" });
        let url = format!("{}{collection}/{name}?fieldManager=test&force=true&fieldValidation=Strict{dry}", self.url);
        let request =
            self.client.patch(url).bearer_auth(&self.token).header("content-type", "application/apply-patch+yaml");
        // The server drops the connection on a few invalid objects.
        let response = request.body(object.to_string()).send().map_err(|error| error.to_string())?;
        let (is_taken, answer) = (
            response.status().is_success(),
            serde_json::from_str::<Value>(&response.text().unwrap()).unwrap_or_default(),
        );
        if is_taken { Ok(answer) } else { Err(answer["message"].to_string()) }
    }

    /// The objects as the server would store them. Those that it refuses are left out.
    pub fn dry_run(&self, objects: &[Value]) -> Vec<Value> {
        let mut kubectl = self.project.command("kubectl");
        kubectl.args(["--kubeconfig", &self.kubeconfig(), "create", "--dry-run=server", "--show-managed-fields"]);
        self.project.write("objects.json", objects.iter().map(Value::to_string).collect::<String>());
        let run = finish(kubectl.args(["--output=json", "--filename=objects.json"]), b"");
        print!("{}", run.err);
        serde_json::Deserializer::from_str(&run.out).into_iter().map(Result::unwrap).collect()
    }

    pub fn install(&self, crd: &Value) -> Result<(), Value> {
        let (status, answer) = self.post("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", crd);
        if status == 201 { Ok(()) } else { Err(answer["message"].clone()) }
    }

    /// The object as the server would store it, or why it would not.
    pub fn verdict(&self, object: &Value) -> Result<Value, String> {
        let path =
            format!("/apis/{}/samples?dryRun=All&fieldValidation=Strict", object["apiVersion"].as_str().unwrap());
        eventually(|| match self.post(&path, object) {
            (201, stored) => Some(Ok(stored)),
            (400 | 422 | 500, refusal) => Some(Err(refusal["message"].to_string())),
            _ => None,
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        stop(&self.project);
    }
}

fn stop(project: &Project) {
    finish(Command::new(shared("tools/apiserver")).arg("stop").arg(project.path("server")), b"");
}

pub fn eventually<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(start.elapsed().as_secs() < 60, "the server did not get there in a minute");
        std::thread::sleep(Duration::from_millis(200));
    }
}
