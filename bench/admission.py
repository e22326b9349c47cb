"""What a base and policies add to the time of vet."""

import copy
import itertools
from pathlib import Path
from typing import Any

import yaml
from measure import PROGRAM, heading, peak_mib, seconds, show, show_ratio
from vet import MANIFESTS, SWAGGER

OBJECTS = 20_000
POLICIES = 20
RULES = (
    "!has(object.spec.replicas) || object.spec.replicas < 1000",
    "object.spec.template.spec.containers.all(c, !c.image.startsWith('forbidden.example/'))",
    "object.spec.template.spec.containers.all(c, c.?resources.?limits.?memory.orValue('1Mi') != '0')",
    "object.metadata.?labels.orValue({}).all(key, size(key) < 300)",
)

Json = dict[str, Any]


def edited(one: Json) -> Json:
    """With a change that the server takes: in the spec of a workload, and otherwise in the metadata."""
    one = copy.deepcopy(one)
    if one["kind"] in ("Deployment", "StatefulSet", "DaemonSet"):
        one["spec"]["minReadySeconds"] = 7
    else:
        one["metadata"]["annotations"] = {**(one["metadata"].get("annotations") or {}), "edited": "yes"}
    return one


def policy(number: int) -> list[Json]:
    common = {"apiVersion": "admissionregistration.k8s.io/v1", "metadata": {"name": f"p{number}"}}
    resources = {"apiGroups": ["apps"], "apiVersions": ["v1"], "operations": ["*"], "resources": ["*"]}
    spec = {"matchConstraints": {"resourceRules": [resources]}, "validations": [{"expression": RULES[number % len(RULES)]}]}
    binding = {"policyName": f"p{number}", "validationActions": ["Warn"]}
    return [common | {"kind": "ValidatingAdmissionPolicy", "spec": spec}, common | {"kind": "ValidatingAdmissionPolicyBinding", "spec": binding}]


def bench(scratch: Path) -> None:
    real = [yaml.safe_load(path.read_text()) for path in sorted(MANIFESTS.iterdir())]
    real = [one for one in real if one["kind"] not in ("CustomResourceDefinition", "APIService") and "admission" not in one["apiVersion"]]
    old = [one | {"metadata": {**one["metadata"], "name": f"n{number}"}} for number, one in zip(range(OBJECTS), itertools.cycle(real))]
    files = {
        "old": old,
        "some": [edited(one) if number % 10 == 0 else one for number, one in enumerate(old)],
        "all": [edited(one) for one in old],
        "policies": [one for number in range(POLICIES) for one in policy(number)],
    }
    for name, objects in files.items():
        (scratch / name).write_text(yaml.dump_all(objects, Dumper=yaml.CSafeDumper))
    vet = [PROGRAM, "vet", "--against", SWAGGER, "--kubernetes-version", "1.34"]
    updates = [[*vet, scratch / name, "--base", scratch / "old"] for name in ("some", "all")]
    alone, some, every, with_policies = seconds([*vet, scratch / "some"], *updates, [*vet, scratch / "some", "--context", scratch / "policies"], runs=1, rounds=5)

    heading(f"Updates and policies, on {OBJECTS} real objects")
    show_ratio("with a base, where a tenth have changed", some, alone, 2.5)
    show_ratio("with a base, where all have changed", every, alone, 2.5)
    show("peak memory with a base", peak_mib(updates[0]), " MiB")
    workloads = sum(one["apiVersion"] == "apps/v1" for one in old)
    show_ratio(f"with {POLICIES} policies that each match {workloads} workloads", with_policies, alone)
