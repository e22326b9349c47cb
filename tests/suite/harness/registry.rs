//! A real registry on loopback, and a proxy in front of it that a test makes fail.

use std::{net::TcpStream, process::Stdio, time::Duration};

use super::{
    Daemon, Project, finish,
    http::{self, Request},
};

pub const PASSWORD: &str = "s3cret-pass";
/// The user `ci` with that password.
const HTPASSWD: &str = "ci:$2y$05$y29d7DTqVo.viGuXPo5yXONKhGzWD.SmO8B56rRMzx1L8LhVd/.v.";

pub struct Registry {
    pub address: String,
    _daemon: Daemon,
}

pub fn shell(project: &Project, script: &str) -> String {
    let run = finish(project.command("sh").args(["-ec", script]), b"");
    assert_eq!(run.code, 0, "{script}: {}", run.err);
    run.out
}

impl Registry {
    pub fn anonymous(project: &Project) -> Self {
        Self::start(project, "", "")
    }

    /// With the user `ci`, and a certificate signed by `ca.pem`.
    pub fn secured(project: &Project) -> Self {
        let request = "openssl req -x509 -newkey rsa:2048 -nodes -days 2";
        let extensions = "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
        project.write("htpasswd", HTPASSWD);
        shell(project, &format!("{request} -subj /CN=test-ca -keyout ca.key -out ca.pem"));
        shell(
            project,
            &format!("{request} -subj /CN=registry -CA ca.pem -CAkey ca.key {extensions} -keyout tls.key -out tls.pem"),
        );
        Self::start(
            project,
            ", tls: {certificate: tls.pem, key: tls.key}",
            "auth: {htpasswd: {realm: test, path: htpasswd}}",
        )
    }

    /// With a certificate that is its own authority, in `tls.pem`.
    pub fn self_signed(project: &Project) -> Self {
        shell(
            project,
            "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=registry -addext subjectAltName=IP:127.0.0.1 -keyout tls.key -out tls.pem",
        );
        Self::start(project, ", tls: {certificate: tls.pem, key: tls.key}", "")
    }

    fn start(project: &Project, tls: &str, auth: &str) -> Self {
        let address = format!("127.0.0.1:{}", http::free_port());
        let storage = format!("storage: {{filesystem: {{rootdirectory: {}}}}}", project.path("registry").display());
        project.write(
            "registry.yml",
            format!("version: 0.1\n{storage}\nhttp: {{addr: '{address}', relativeurls: true{tls}}}\n{auth}"),
        );
        let mut command = project.command("docker-registry");
        let daemon = Daemon(
            command.args(["serve", "registry.yml"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap(),
        );
        let mut attempts = (0..300).inspect(|_| std::thread::sleep(Duration::from_millis(50)));
        assert!(attempts.any(|_| TcpStream::connect(&address).is_ok()), "the registry did not start");
        Self { address, _daemon: daemon }
    }

    /// `intercept` answers in the registry's place, or lets the request through.
    pub fn behind_proxy(&self, intercept: impl Fn(&Request) -> Option<Vec<u8>> + Send + Sync + 'static) -> String {
        let upstream = self.address.clone();
        http::serve(move |request| intercept(&request).unwrap_or_else(|| forward(&upstream, request)))
    }

    pub fn tags(&self, repository: &str) -> serde_json::Value {
        tags(&self.address, repository)
    }
}

pub fn tags(address: &str, repository: &str) -> serde_json::Value {
    let answer = client().get(format!("http://{address}/v2/{repository}/tags/list")).send().unwrap().text().unwrap();
    serde_json::from_str::<serde_json::Value>(&answer).unwrap()["tags"].clone()
}

fn client() -> reqwest::blocking::Client {
    reqwest::blocking::Client::builder().no_proxy().build().unwrap()
}

pub fn forward(upstream: &str, request: Request) -> Vec<u8> {
    let mut outgoing = client().request(request.method.parse().unwrap(), format!("http://{upstream}{}", request.path));
    for (name, value) in request.headers.iter().filter(|(name, _)| ["accept", "content-type"].contains(&name.as_str()))
    {
        outgoing = outgoing.header(name, value);
    }
    let response = outgoing.body(request.body).send().unwrap();
    let (status, headers) = (response.status().as_u16(), response.headers().clone());
    let kept = ["location", "content-type", "docker-content-digest"].into_iter();
    let kept: Vec<_> = kept.filter_map(|name| Some((name, headers.get(name)?.to_str().ok()?))).collect();
    http::response(status, &kept, response.bytes().unwrap())
}
