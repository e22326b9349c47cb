//! Kubeconfig files, merged as kubectl merges them. What may quote a secret stays out of the errors.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use crate::{
    base::error::{Error, ErrorKind, Result},
    document,
    io::{files, variable},
};

const SERVICE_ACCOUNT: &str = "/var/run/secrets/kubernetes.io/serviceaccount";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Cluster {
    pub server: String,
    pub tls_server_name: Option<String>,
    pub insecure_skip_tls_verify: bool,
    pub certificate_authority: Option<PathBuf>,
    pub certificate_authority_data: Option<String>,
    pub proxy_url: Option<String>,
    pub extensions: Vec<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct User {
    pub client_certificate: Option<PathBuf>,
    pub client_certificate_data: Option<String>,
    pub client_key: Option<PathBuf>,
    pub client_key_data: Option<String>,
    pub token: Option<String>,
    #[serde(rename = "tokenFile")]
    pub token_file: Option<PathBuf>,
    pub username: Option<String>,
    pub password: Option<String>,
    #[serde(rename = "as")]
    pub as_user: Option<String>,
    pub as_uid: Option<String>,
    pub as_groups: Vec<String>,
    pub auth_provider: Value,
    pub exec: Option<Exec>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Exec {
    pub api_version: String,
    pub command: PathBuf,
    pub args: Option<Vec<String>>,
    pub env: Option<Vec<Variable>>,
    pub install_hint: Option<String>,
    pub provide_cluster_info: bool,
    pub interactive_mode: Option<InteractiveMode>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Variable {
    pub name: String,
    pub value: String,
}

#[derive(PartialEq, Deserialize)]
pub enum InteractiveMode {
    Never,
    IfAvailable,
    Always,
}

/// Each file that is there, with its contents. The first to say something wins.
struct Files(Vec<(PathBuf, Value)>);

pub fn load(place: &str, context: Option<&str>) -> Result<(Cluster, User)> {
    let listed = variable("KUBECONFIG").map(|list| std::env::split_paths(&list).collect());
    let paths: Vec<PathBuf> =
        listed.unwrap_or_else(|| dirs::home_dir().into_iter().map(|home| home.join(".kube/config")).collect());
    let read = paths.into_iter().filter(|path| path.exists()).map(|path| Ok((path.clone(), parse(place, &path)?)));
    let files = Files(read.collect::<Result<_>>()?);
    let current = files.0.iter().find_map(|(_, file)| file["current-context"].as_str().filter(|name| !name.is_empty()));
    let Some(name) = context.or(current) else {
        return in_pod().filter(|_| files.0.is_empty()).ok_or_else(|| files.unusable(place, "no context is chosen"));
    };
    let entry = |sort: &str, name: &str| {
        files.entry(sort, name).ok_or_else(|| files.unusable(place, &format!("the kubeconfig has no {sort} {name:?}")))
    };
    let (_, chosen) = entry("context", name)?;
    let invalid = |sort: &str| files.unusable(place, &format!("a field of the {sort} of {name:?} has the wrong type"));
    let (folder, stated) = entry("cluster", chosen["cluster"].as_str().unwrap_or_default())?;
    let mut cluster = Cluster::deserialize(stated).map_err(|_| invalid("cluster"))?;
    cluster.certificate_authority = cluster.certificate_authority.map(|path| folder.join(path));
    let (folder, stated) = match chosen["user"].as_str() {
        Some(user) => entry("user", user)?,
        None => return Ok((cluster, User::default())),
    };
    let mut user = User::deserialize(stated).map_err(|_| invalid("user"))?;
    let program = user.exec.as_mut().map(|exec| &mut exec.command).filter(|path| path.components().count() > 1);
    let paths = [&mut user.client_certificate, &mut user.client_key, &mut user.token_file].into_iter().flatten();
    paths.chain(program).for_each(|path| *path = folder.join(&*path));
    Ok((cluster, user))
}

fn parse(place: &str, path: &Path) -> Result<Value> {
    let (name, text) = (path.to_string_lossy().into(), files::read_text(path)?);
    document::parse_first(&name, &text).map_err(|error| {
        let at = error.position().map(|at| format!(" at line {}, column {}", at.line, at.column)).unwrap_or_default();
        let cause = format!("the kubeconfig is not valid{at} of {}", path.display());
        ErrorKind::Syntax.error(place, cause, "fix it, and check it with `kubectl config view`")
    })
}

fn in_pod() -> Option<(Cluster, User)> {
    let (host, port) = (variable("KUBERNETES_SERVICE_HOST")?, variable("KUBERNETES_SERVICE_PORT")?);
    let server = if host.contains(':') { format!("https://[{host}]:{port}") } else { format!("https://{host}:{port}") };
    let file = |name| Some(Path::new(SERVICE_ACCOUNT).join(name));
    let cluster = Cluster { server, certificate_authority: file("ca.crt"), ..Cluster::default() };
    Some((cluster, User { token_file: file("token"), ..User::default() }))
}

impl Files {
    fn all(&self, sort: &str) -> impl Iterator<Item = (&Path, &Value)> {
        let list = format!("{sort}s");
        self.0
            .iter()
            .flat_map(move |(path, file)| file[&list].as_array().into_iter().flatten().map(|one| (&**path, one)))
    }

    /// The folder that its paths are relative to, and its fields. To Go, an empty field is one that is not set.
    fn entry(&self, sort: &str, name: &str) -> Option<(&Path, Value)> {
        let (path, named) = self.all(sort).find(|(_, one)| one["name"] == name)?;
        let mut fields = named[sort].as_object().cloned().unwrap_or_default();
        fields.retain(|_, value| !value.is_null() && value != "");
        Some((path.parent()?, fields.into()))
    }

    fn unusable(&self, place: &str, cause: &str) -> Error {
        let advice = match Vec::from_iter(self.all("context").filter_map(|(_, one)| one["name"].as_str())) {
            names if names.is_empty() => "set KUBECONFIG, and check it with `kubectl version`".to_owned(),
            names => format!("name one of these contexts: {}", names.join(", ")),
        };
        ErrorKind::Usage.error(place, cause, advice)
    }
}
