//! Pod Security admission: <https://kubernetes.io/docs/concepts/security/pod-security-standards/>

use serde_json::Value;

use super::{
    pods::Pod,
    remark::{At, Level, Remark},
};
use crate::model::Release;

const LABEL: &str = "pod-security.kubernetes.io/";
const LATEST: Release = Release(u32::MAX);

const CAPABILITIES: [&str; 13] = [
    "AUDIT_WRITE",
    "CHOWN",
    "DAC_OVERRIDE",
    "FOWNER",
    "FSETID",
    "KILL",
    "MKNOD",
    "NET_BIND_SERVICE",
    "SETFCAP",
    "SETGID",
    "SETPCAP",
    "SETUID",
    "SYS_CHROOT",
];
const VOLUMES: [&str; 10] = [
    "name",
    "configMap",
    "csi",
    "downwardAPI",
    "emptyDir",
    "ephemeral",
    "image",
    "persistentVolumeClaim",
    "projected",
    "secret",
];
/// Each with the first version that allows it.
const SYSCTLS: [(&str, u32); 12] = [
    ("kernel.shm_rmid_forced", 0),
    ("net.ipv4.ip_local_port_range", 0),
    ("net.ipv4.tcp_syncookies", 0),
    ("net.ipv4.ping_group_range", 0),
    ("net.ipv4.ip_unprivileged_port_start", 0),
    ("net.ipv4.ip_local_reserved_ports", 27),
    ("net.ipv4.tcp_keepalive_time", 29),
    ("net.ipv4.tcp_fin_timeout", 29),
    ("net.ipv4.tcp_keepalive_intvl", 29),
    ("net.ipv4.tcp_keepalive_probes", 29),
    ("net.ipv4.tcp_rmem", 32),
    ("net.ipv4.tcp_wmem", 32),
];

/// A level of the Pod Security Standards.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    strum::EnumString,
    strum::Display,
    serde::Serialize,
    serde::Deserialize,
)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[strum(serialize_all = "lowercase")]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum PodSecurity {
    /// Anything is allowed
    Privileged,
    /// Known ways to gain privileges are refused
    Baseline,
    /// Pods must also be hardened
    Restricted,
}

/// A level as one version of Kubernetes defined it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Standard {
    level: PodSecurity,
    version: Release,
}

fn version(text: &str) -> Option<Release> {
    let minor = text
        .strip_prefix("v1.")
        .filter(|minor| *minor == "0" || !minor.starts_with(['0', '+']))
        .and_then(|minor| minor.parse().ok());
    minor.map(Release).or((text == "latest").then_some(LATEST))
}

/// `labels` are those of the pod's namespace. The server refuses only Pods, and warns of a workload whose pods it will refuse.
pub fn of_pod(pod: &Pod, labels: &Value, release: Option<Release>) -> Vec<Remark> {
    let standard = |mode: &str| {
        // A level that the server cannot read is taken for the strictest.
        let level = labels[format!("{LABEL}{mode}")].as_str()?.parse().unwrap_or(PodSecurity::Restricted);
        let stated = labels[format!("{LABEL}{mode}-version")].as_str().and_then(version).unwrap_or(LATEST);
        Some(Standard { level, version: stated.min(release.unwrap_or(LATEST)) })
    };
    let mut remarks: Vec<Remark> = Vec::new();
    for (mode, standard) in ["enforce", "warn"].into_iter().filter_map(|mode| Some((mode, standard(mode)?))) {
        let level = if mode == "enforce" && !pod.is_template() { Level::Refusal } else { Level::Warning };
        let advice = match (mode, level) {
            ("enforce", Level::Warning) => {
                format!("the namespace enforces {}, so these pods will not be created", standard.level)
            }
            ("enforce", _) => format!("the namespace enforces {}", standard.level),
            _ => format!("the namespace warns of what is not {}", standard.level),
        };
        for (at, demand) in standard.violations(pod, release) {
            if !remarks.iter().any(|known| known.path == at.path) {
                remarks.push(
                    at.remark(level, "pod-security", format!("{demand} at the level {}", standard.level))
                        .advising(&advice),
                );
            }
        }
    }
    remarks
}

/// The labels of a namespace that enforces a level.
pub fn enforcing(level: PodSecurity) -> Value {
    serde_json::json!({format!("{LABEL}enforce"): level})
}

type Violation<'v> = (At<'v>, &'static str);

impl Standard {
    fn violations<'v>(self, pod: &Pod<'v>, release: Option<Release>) -> Vec<Violation<'v>> {
        // Root inside a user namespace is no root on the node. Servers have known that since 1.35, at any version of a level.
        let has_own_users =
            pod.spec.value["hostUsers"] == false && release.is_none_or(|release| release >= Release(35));
        match self.level {
            PodSecurity::Privileged => Vec::new(),
            PodSecurity::Baseline => self.of_baseline(pod, has_own_users),
            PodSecurity::Restricted => {
                // The stricter checks of capabilities and seccomp take the place of the baseline's, and spare Windows.
                let is_spared = |at: &At| {
                    self.spares_windows(pod)
                        && at.path.0.iter().any(|step| matches!(step.name(), Some("capabilities" | "seccompProfile")))
                };
                let baseline = self.of_baseline(pod, false).into_iter().filter(|(at, _)| !is_spared(at));
                self.of_restricted(pod, has_own_users).into_iter().chain(baseline).collect()
            }
        }
    }

    fn spares_windows(self, pod: &Pod) -> bool {
        self.version >= Release(25) && pod.spec.value["os"]["name"] == "windows"
    }

    fn of_baseline<'v>(self, pod: &Pod<'v>, has_own_users: bool) -> Vec<Violation<'v>> {
        let (Release(minor), mut found) = (self.version, Vec::new());
        let mut forbid = |places: Vec<At<'v>>, is_bad: &dyn Fn(&At) -> bool, demand| {
            found.extend(places.into_iter().filter(is_bad).map(|at| (at, demand)))
        };
        let in_containers = |list: &[&str], inner: &[&str]| {
            Vec::from_iter(pod.containers.iter().flat_map(|one| one.items(list)).filter_map(|item| item.get(inner)))
        };
        let annotations = |prefixes: &[&str]| {
            Vec::from_iter(
                pod.annotations()
                    .filter(|(key, _)| prefixes.iter().any(|prefix| key.starts_with(prefix)))
                    .map(|(_, at)| at),
            )
        };
        let is_confined = |at: &At| {
            ["RuntimeDefault", "Localhost", "runtime/default", "docker/default", ""].contains(&at.text())
                || at.text().starts_with("localhost/")
        };

        let switches = ["hostNetwork", "hostPID", "hostIPC"].iter().filter_map(|name| pod.spec.get(&[name]));
        forbid(
            switches
                .chain(pod.security(&["privileged"]))
                .chain(pod.security(&["windowsOptions", "hostProcess"]))
                .collect(),
            &|at| *at.value == true,
            "must not be true",
        );
        forbid(
            in_containers(&["securityContext", "capabilities", "add"], &[]),
            &|at| !CAPABILITIES.contains(&at.text()),
            "is a capability that must not be added",
        );
        forbid(
            pod.spec.items(&["volumes"]).filter_map(|volume| volume.get(&["hostPath"])).collect(),
            &|_| true,
            "must not be used",
        );
        forbid(in_containers(&["ports"], &["hostPort"]), &|at| *at.value != 0, "must not be set");
        let seccomp = if minor < 19 {
            annotations(&[
                "seccomp.security.alpha.kubernetes.io/pod",
                "container.seccomp.security.alpha.kubernetes.io/",
            ])
        } else {
            pod.security(&["seccompProfile", "type"])
        };
        let profiles = [
            seccomp,
            pod.security(&["appArmorProfile", "type"]),
            annotations(&["container.apparmor.security.beta.kubernetes.io/"]),
        ];
        forbid(profiles.concat(), &|at| !is_confined(at), "must be the runtime's default or a local profile");
        let is_container_type = |at: &At| {
            ["", "container_t", "container_init_t", "container_kvm_t"].contains(&at.text())
                || minor >= 31 && at.text() == "container_engine_t"
        };
        forbid(
            pod.security(&["seLinuxOptions", "type"]),
            &|at| !is_container_type(at),
            "must be a type for containers",
        );
        forbid(
            [pod.security(&["seLinuxOptions", "user"]), pod.security(&["seLinuxOptions", "role"])].concat(),
            &|at| !at.text().is_empty(),
            "must not be set",
        );
        forbid(pod.security(&["procMount"]), &|at| at.text() != "Default" && !has_own_users, "must be Default");
        let is_safe = |at: &At| SYSCTLS.iter().any(|(name, since)| *name == at.text() && *since <= minor);
        forbid(
            pod.spec.items(&["securityContext", "sysctls"]).map(|one| one.field("name")).collect(),
            &|at| !is_safe(at),
            "is a sysctl that must not be set",
        );
        let handlers: [&[&str]; 5] = [
            &["livenessProbe"],
            &["readinessProbe"],
            &["startupProbe"],
            &["lifecycle", "postStart"],
            &["lifecycle", "preStop"],
        ];
        let handlers =
            pod.containers.iter().flat_map(|container| handlers.iter().filter_map(|names| container.get(names)));
        let hosts = handlers
            .flat_map(|handler| ["httpGet", "tcpSocket"].map(|action| handler.get(&[action, "host"])))
            .flatten();
        forbid(hosts.collect(), &|at| minor >= 34 && !at.text().is_empty(), "must not be set");
        found
    }

    fn of_restricted<'v>(self, pod: &Pod<'v>, has_own_users: bool) -> Vec<Violation<'v>> {
        let (Release(minor), mut found) = (self.version, Vec::new());
        let is_linux = !self.spares_windows(pod);
        let sources = pod.spec.items(&["volumes"]).flat_map(|volume| volume.entries(&[]));
        found.extend(sources.filter(|(name, _)| !VOLUMES.contains(name)).map(|(_, at)| (at, "must not be used")));
        if !has_own_users {
            found.extend(
                pod.security(&["runAsNonRoot"])
                    .into_iter()
                    .filter(|at| *at.value == false)
                    .map(|at| (at, "must be true")),
            );
            found.extend(
                pod.security(&["runAsUser"])
                    .into_iter()
                    .filter(|at| minor >= 23 && *at.value == 0)
                    .map(|at| (at, "must not be 0")),
            );
        }
        for context in pod.containers.iter().map(|container| container.field("securityContext")) {
            let is_unset =
                |name: &str| context.value[name].is_null() && pod.spec.value["securityContext"][name].is_null();
            let capabilities = context.field("capabilities");
            let demands = [
                (
                    !has_own_users && is_unset("runAsNonRoot"),
                    context.field("runAsNonRoot"),
                    "must be true, here or for the pod,",
                ),
                (
                    is_linux && minor >= 8 && context.value["allowPrivilegeEscalation"] != false,
                    context.field("allowPrivilegeEscalation"),
                    "must be false",
                ),
                (
                    is_linux && minor >= 19 && is_unset("seccompProfile"),
                    context.field("seccompProfile"),
                    "must be set, here or for the pod,",
                ),
                (
                    is_linux && minor >= 22 && !capabilities.items(&["drop"]).any(|at| at.text() == "ALL"),
                    capabilities.field("drop"),
                    "must hold ALL",
                ),
            ];
            found.extend(demands.into_iter().filter(|(is_broken, ..)| *is_broken).map(|(_, at, demand)| (at, demand)));
            let added =
                capabilities.items(&["add"]).filter(|at| is_linux && minor >= 22 && at.text() != "NET_BIND_SERVICE");
            found.extend(added.map(|at| (at, "is a capability that must not be added")));
        }
        found
    }
}
