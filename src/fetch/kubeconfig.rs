//! A client for the cluster that a kubeconfig names. What may quote a secret stays out of the errors.

use kube::{
    Client, Config,
    client::AuthError,
    config::{KubeConfigOptions, Kubeconfig, KubeconfigError},
};

use crate::base::error::{Error, ErrorKind, Result, with_causes};

pub async fn connect(place: &str, context: Option<&str>) -> Result<Client> {
    let options = KubeConfigOptions { context: context.map(str::to_owned), ..KubeConfigOptions::default() };
    let mut config = match Config::from_kubeconfig(&options).await {
        Ok(config) => config,
        Err(KubeconfigError::FindPath | KubeconfigError::ReadConfig(..))
            if context.is_none()
                && let Ok(config) = Config::incluster() =>
        {
            config
        }
        Err(error) => return Err(unusable(place, error)),
    };
    config.default_retry = false;
    // kube does not say which plugin it could not run.
    let plugin = config.auth_info.exec.as_ref().and_then(|exec| exec.command.clone());
    Client::try_from(config).map_err(|error| {
        let advice =
            plugin.map_or("check the user in the kubeconfig".into(), |name| format!("check that `{name}` runs"));
        ErrorKind::Login.error(place, without_secrets(&error), advice)
    })
}

fn unusable(place: &str, error: KubeconfigError) -> Error {
    if let KubeconfigError::Parse(error) = &error {
        let at = error.location().map(|at| format!(" at line {}, column {}", at.line(), at.column()));
        let cause = format!("the kubeconfig is not valid{}", at.unwrap_or_default());
        return ErrorKind::Syntax.error(place, cause, "fix it, and check it with `kubectl config view`");
    }
    let known = Kubeconfig::read().map(|file| file.contexts.into_iter().map(|one| one.name).collect::<Vec<_>>());
    let advice = match known {
        Ok(names) if !names.is_empty() => format!("name one of these contexts: {}", names.join(", ")),
        _ => "set KUBECONFIG, and check it with `kubectl version`".to_owned(),
    };
    ErrorKind::Usage.error(place, with_causes(&error), advice).caused_by(error)
}

pub fn without_secrets(error: &kube::Error) -> String {
    let mut chain = std::iter::successors(Some::<&dyn std::error::Error>(error), |error| error.source());
    match chain.find_map(|error| error.downcast_ref()) {
        Some(AuthError::AuthExecRun { out, .. }) => format!("the login plugin failed with {}", out.status),
        Some(AuthError::AuthExecParse(_) | AuthError::AuthExec(_) | AuthError::ParseTokenKey(_)) => {
            "the login plugin gave no credentials".to_owned()
        }
        _ => with_causes(error),
    }
}
