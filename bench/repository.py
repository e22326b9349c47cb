"""`vet --render` beside kustomize, and the cost of many findings in one document."""

import json
import shlex
from pathlib import Path

import yaml
from measure import PROGRAM, SHARED, heading, seconds, show_ratio

VET = [PROGRAM, "vet", "--against", SHARED / "data/k8s/swagger-1.34.json", "--kubernetes-version", "1.34"]
OVERLAYS = 50
FINDINGS = (5_000, 50_000)

Json = dict[str, object]


def pod(ports: list[object]) -> Json:
    container = {"name": "web", "image": "web", "ports": [{"containerPort": port} for port in ports]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}, "spec": {"containers": [container]}}


def rendering(scratch: Path) -> None:
    base = scratch / "repository/base"
    base.mkdir(parents=True)
    for name in ("web", "api", "worker", "cache"):
        labels = {"app": name}
        template = {"metadata": {"labels": labels}, "spec": pod([8080])["spec"]}
        deployment = {"apiVersion": "apps/v1", "kind": "Deployment", "spec": {"selector": {"matchLabels": labels}, "template": template}}
        service = {"apiVersion": "v1", "kind": "Service", "spec": {"selector": labels, "ports": [{"port": 8080}]}}
        (base / f"{name}.yaml").write_text(yaml.safe_dump_all(one | {"metadata": {"name": name}} for one in (deployment, service)))
    (base / "kustomization.yaml").write_text(json.dumps({"resources": sorted(path.name for path in base.iterdir())}))
    for number in range(OVERLAYS):
        overlay = base.parent / f"overlays/{number}"
        overlay.mkdir(parents=True)
        patch = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": {"replicas": number}}
        (overlay / "size.yaml").write_text(yaml.safe_dump(patch))
        settings = {"resources": ["../../base"], "namespace": f"team-{number}", "patches": [{"path": "size.yaml"}]}
        (overlay / "kustomization.yaml").write_text(yaml.safe_dump(settings))
    alone = f"printf '%s\\0' {shlex.quote(str(base.parent))}/overlays/* | xargs -0 -P 2 -n 1 kustomize build"
    ours, theirs = seconds([*VET, "--render", base.parent], ["sh", "-c", alone], runs=1, rounds=5)
    show_ratio(f"--render on {OVERLAYS} overlays, against kustomize two at a time", ours, theirs, 1.3)


def findings(scratch: Path) -> None:
    shapes = {
        "list items": lambda count: yaml.dump(pod(["x"] * count), Dumper=yaml.CSafeDumper),
        "one line of JSON": lambda count: json.dumps(pod(["x"] * count)),
        "a typed List": lambda count: json.dumps({"apiVersion": "v1", "kind": "PodList", "items": [pod(["x"])] * count}, indent=1),
    }
    for what, text in shapes.items():
        paths = [scratch / f"{count}.yaml" for count in FINDINGS]
        for path, count in zip(paths, FINDINGS):
            path.write_text(text(count))
        # Exit code 1 is the one that is expected.
        few, many = seconds(*(["sh", "-c", '"$@"; test $? = 1', "sh", *VET, path] for path in paths), runs=1, rounds=3)
        show_ratio(f"{FINDINGS[1]} findings against {FINDINGS[0]}, in {what}", many, few, 12)


def bench(scratch: Path) -> None:
    heading("Vetting a repository")
    rendering(scratch)
    findings(scratch)
