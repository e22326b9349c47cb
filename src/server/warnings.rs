//! What the server takes with a warning, what only `apply` refuses, and what depends on a cluster's settings.

use serde_json::Value;

use super::{
    pods::Pod,
    remark::{At, Level, Remark, items},
};
use crate::{evaluate::Quantity, model::Gvk};

/// All annotations together may have this many bytes.
const ANNOTATION_BYTES: usize = 256 << 10;
const USUAL_NODE_PORTS: std::ops::RangeInclusive<u64> = 30000..=32767;

const OLD_NODE_LABELS: [(&str, &str); 6] = [
    ("beta.kubernetes.io/arch", "kubernetes.io/arch"),
    ("beta.kubernetes.io/os", "kubernetes.io/os"),
    ("beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type"),
    ("failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"),
    ("failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"),
    ("node-role.kubernetes.io/master", "node-role.kubernetes.io/control-plane"),
];

/// A kind, the start of an annotation's key, and the field that takes its place.
const OLD_ANNOTATIONS: [(&str, &str, &str); 11] = [
    ("Pod", "scheduler.alpha.kubernetes.io/critical-pod", "priorityClassName"),
    ("Pod", "security.alpha.kubernetes.io/sysctls", "sysctls"),
    ("Pod", "security.alpha.kubernetes.io/unsafe-sysctls", "sysctls"),
    ("Pod", "seccomp.security.alpha.kubernetes.io/pod", "seccompProfile"),
    ("Pod", "container.seccomp.security.alpha.kubernetes.io/", "seccompProfile"),
    ("Pod", "container.apparmor.security.beta.kubernetes.io/", "appArmorProfile"),
    ("Ingress", "kubernetes.io/ingress.class", "ingressClassName"),
    ("Service", "service.kubernetes.io/topology-aware-hints", "trafficDistribution"),
    ("PersistentVolume", "volume.beta.kubernetes.io/storage-class", "storageClassName"),
    ("PersistentVolumeClaim", "volume.beta.kubernetes.io/storage-class", "storageClassName"),
    ("PersistentVolume", "volume.beta.kubernetes.io/mount-options", "mountOptions"),
];

#[derive(Default)]
struct Warnings(Vec<Remark>);

/// For an object of any kind.
pub fn of_size(object: &At) -> Option<Remark> {
    let message = "is too large for the annotation in which `kubectl apply` keeps it";
    (json_length(object.value) > ANNOTATION_BYTES)
        .then(|| object.remark(Level::Warning, "apply", message).advising("apply it with --server-side"))
}

/// Without the escapes in its strings, so it may be a little too low.
fn json_length(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len() + 2,
        Value::Array(all) => 1 + all.iter().map(|item| json_length(item) + 1).sum::<usize>(),
        Value::Object(fields) => {
            1 + fields.iter().map(|(key, inner)| key.len() + 4 + json_length(inner)).sum::<usize>()
        }
        Value::Number(_) => 1,
        _ => 4,
    }
}

pub fn of_built_in(gvk: &Gvk, object: &At, pod: Option<&Pod>) -> Vec<Remark> {
    let mut warnings = Warnings::default();
    if let Some(pod) = pod {
        warnings.pod(pod);
        let name = object.value["metadata"]["name"].as_str().unwrap_or_default();
        if (name.contains('.') || name.len() > 63) && !["DaemonSet", "PodTemplate", "StatefulSet"].contains(&&*gvk.kind)
        {
            warnings.add(
                object.get(&["metadata", "name"]),
                "becomes part of host names, so it should have no dots and up to 63 characters",
            );
        }
    }
    warnings.annotations(&gvk.kind, object.entries(&["metadata", "annotations"]).filter(|_| pod.is_none()), &|field| {
        !object.value["spec"][field].is_null()
    });
    warnings.repeated(object.items(&["metadata", "ownerReferences"]), &["uid"]);
    let spec = object.field("spec");
    match &*gvk.kind {
        "Service" => warnings.service(&spec),
        "ServiceAccount" => warnings.repeated(object.items(&["secrets"]), &["name"]),
        "ValidatingAdmissionPolicy" => warnings.repeated(spec.items(&["variables"]), &["name"]),
        "PersistentVolumeClaim" => warnings.bytes(&spec),
        "StatefulSet" => spec.items(&["volumeClaimTemplates"]).for_each(|claim| warnings.bytes(&claim.field("spec"))),
        "PersistentVolume" => warnings
            .add(spec.get(&["persistentVolumeReclaimPolicy"]).filter(|at| at.text() == "Recycle"), "is deprecated"),
        "CronJob" => warnings
            .add(spec.get(&["schedule"]).filter(|at| at.text().contains("TZ")), "should leave the zone to timeZone"),
        "RuntimeClass" => warnings.node_labels(object.entries(&["scheduling", "nodeSelector"])),
        "StorageClass" => {
            let keys = object
                .items(&["allowedTopologies"])
                .flat_map(|term| term.items(&["matchLabelExpressions"]))
                .map(|one| one.field("key"));
            warnings.node_labels(keys.map(|key| (key.text(), key)));
        }
        _ => {}
    }
    warnings.0
}

impl Warnings {
    fn add<'v>(&mut self, places: impl IntoIterator<Item = At<'v>>, message: &str) {
        self.0.extend(places.into_iter().map(|at| at.remark(Level::Warning, "server-warning", message)));
    }

    fn pod(&mut self, pod: &Pod) {
        let spec = &pod.spec;
        self.annotations("Pod", pod.annotations(), &|field| {
            !pod.security(&[field]).is_empty() || field == "appArmorProfile" && !pod.is_template()
        });
        self.repeated(spec.items(&["hostAliases"]), &["ip"]);
        self.repeated(spec.items(&["imagePullSecrets"]), &["name"]);
        self.add(
            spec.items(&["imagePullSecrets"]).filter(|one| one.value["name"].as_str().is_none_or(str::is_empty)),
            "has no name",
        );
        self.add(
            spec.get(&["terminationGracePeriodSeconds"]).filter(|at| at.value.as_i64() < Some(0)),
            "is negative, and is taken as 1",
        );
        spec.items(&["volumes"])
            .filter_map(|volume| volume.get(&["ephemeral", "volumeClaimTemplate", "spec"]))
            .for_each(|claim| self.bytes(&claim));
        self.scheduling(spec);
        for container in &pod.containers {
            self.bytes(container);
            self.repeated(container.items(&["env"]), &["name"]);
            self.repeated(container.items(&["ports"]), &["containerPort", "protocol"]);
        }
        let ports = Vec::from_iter(
            pod.containers
                .iter()
                .enumerate()
                .flat_map(|(index, one)| one.items(&["ports"]).map(move |port| (index, port))),
        );
        for (index, (container, port)) in ports.iter().enumerate() {
            let same = |other: &Value, keys: &[&str]| {
                keys.iter().all(|key| other[key] == port.value[key] && !other[key].is_null())
            };
            let is_host_port = |one: &Value| one["hostPort"].as_u64() > Some(0);
            let clashes = |other: &Value| {
                same(other, &["name"])
                    || same(other, &["containerPort", "protocol"])
                        && (!is_host_port(other) || !is_host_port(port.value) || same(other, &["hostPort"]))
            };
            let is_taken = ports[..index].iter().any(|(owner, other)| owner != container && clashes(other.value));
            self.add(is_taken.then(|| port.clone()), "has the name or the number of another container's port");
            self.add(
                port.get(&["hostIP"]).filter(|at| {
                    !at.text().is_empty() && !is_host_port(port.value) && spec.value["hostNetwork"] != true
                }),
                "has no effect without a hostPort",
            );
        }
    }

    fn scheduling(&mut self, spec: &At) {
        const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
        const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";
        self.node_labels(spec.entries(&["nodeSelector"]));
        let preferences = spec.items(&["affinity", "nodeAffinity", PREFERRED]).map(|one| one.field("preference"));
        let terms = spec.items(&["affinity", "nodeAffinity", REQUIRED, "nodeSelectorTerms"]).chain(preferences);
        let keys = terms.flat_map(|term| term.items(&["matchExpressions"])).map(|one| one.field("key"));
        self.node_labels(
            keys.chain(spec.items(&["topologySpreadConstraints"]).map(|one| one.field("topologyKey")))
                .map(|key| (key.text(), key)),
        );
        let of_pods = ["podAffinity", "podAntiAffinity"].into_iter().flat_map(|sort| {
            spec.items(&["affinity", sort, REQUIRED])
                .chain(spec.items(&["affinity", sort, PREFERRED]).map(|one| one.field("podAffinityTerm")))
        });
        let selecting = of_pods.chain(spec.items(&["topologySpreadConstraints"]));
        self.add(
            selecting.filter(|term| term.value["labelSelector"].is_null()),
            "has no labelSelector, and so matches no pod",
        );
    }

    fn service(&mut self, spec: &At) {
        let given = |name: &str| spec.get(&[name]).filter(|at| !at.text().is_empty() || !items(at.value).is_empty());
        let is_external = spec.value["type"] == "ExternalName";
        if spec.value["clusterIP"] == "None" {
            let affinity = given("sessionAffinity").filter(|at| at.text() != "None");
            self.add(
                [given("loadBalancerIP"), given("externalIPs"), affinity].into_iter().flatten(),
                "has no effect on a headless Service",
            );
        } else {
            self.0.extend(
                given("clusterIP").map(|at| at.unjudged("the address must be free, and in the cluster's range")),
            );
        }
        self.add(
            given(if is_external { "externalIPs" } else { "externalName" }),
            "has no effect on a Service of this type",
        );
        let node_ports = spec.items(&["ports"]).filter_map(|port| port.get(&["nodePort"]));
        let unusual =
            node_ports.filter(|at| at.value.as_u64().is_some_and(|port| port > 0 && !USUAL_NODE_PORTS.contains(&port)));
        self.0.extend(unusual.map(|at| at.unjudged("the port is outside the range that clusters have by default")));
    }

    /// `is_replaced` says whether the object also has a field, which makes its annotation harmless.
    fn annotations<'v>(
        &mut self,
        kind: &str,
        annotations: impl Iterator<Item = (&'v str, At<'v>)>,
        is_replaced: &dyn Fn(&str) -> bool,
    ) {
        for (key, at) in annotations {
            if let Some((.., field)) = OLD_ANNOTATIONS
                .iter()
                .find(|(own, start, field)| *own == kind && key.starts_with(start) && !is_replaced(field))
            {
                self.0.push(
                    at.remark(Level::Warning, "deprecated", "is deprecated").advising(format!("use the field {field}")),
                );
            }
        }
    }

    fn node_labels<'v>(&mut self, labels: impl Iterator<Item = (&'v str, At<'v>)>) {
        for (key, at) in labels {
            if let Some((_, successor)) = OLD_NODE_LABELS.iter().find(|(old, _)| *old == key) {
                self.0.push(
                    at.remark(Level::Warning, "deprecated", "is a label of nodes that is deprecated")
                        .advising(format!("use {successor}")),
                );
            }
        }
    }

    /// For a container or a claim.
    fn bytes(&mut self, holder: &At) {
        for (sort, resource) in ["limits", "requests"]
            .into_iter()
            .flat_map(|sort| ["memory", "ephemeral-storage", "storage"].map(|resource| (sort, resource)))
        {
            let amount = holder
                .get(&["resources", sort, resource])
                .filter(|at| Quantity::of(at.value).is_some_and(|amount| !amount.is_whole()));
            let warning = amount.map(|at| {
                at.remark(Level::Warning, "server-warning", format!("is no whole number of bytes, got {}", at.value))
            });
            self.0.extend(
                warning.map(|warning| warning.advising("write a whole number with Mi or Gi; m means thousandths")),
            );
        }
    }

    fn repeated<'v>(&mut self, list: impl Iterator<Item = At<'v>>, keys: &[&str]) {
        let mut seen = foldhash::HashSet::default();
        let repeated = list.filter(|item| !seen.insert([keys[0], keys[keys.len() - 1]].map(|key| &item.value[key])));
        let message = format!("has the {} of an earlier item", keys.join(" and "));
        self.0.extend(repeated.map(|at| {
            at.remark(Level::Warning, "apply", &message).advising("a server-side apply refuses this, so remove one")
        }));
    }
}
