"""The time of each command, beside the previous release."""

from pathlib import Path

from measure import KUBERNETES, PREVIOUS_RELEASE, PROGRAM, RELEASE, SHARED, Command, heading, released, run, seconds, show_ratio


def bench(scratch: Path) -> None:
    old = released(PREVIOUS_RELEASE)
    fresh, module, stream = scratch / "fresh", scratch / "module", scratch / "objects.yaml"
    run([old, "generate", KUBERNETES, "--out", module])
    manifests = SHARED / "cases/k8s/manifests-1.34/accept"
    stream.write_text("\n---\n".join(file.read_text() for file in sorted(manifests.iterdir()) * 40))
    against = ["--against", KUBERNETES.with_name("swagger-1.34.json"), "--kubernetes-version", "1.34"]
    gateways = sorted(SHARED.glob("data/gateway-api-*"))
    commands: dict[str, Command] = {
        "generate Kubernetes, with its rules": ["generate", KUBERNETES, *RELEASE, "--out", fresh],
        "generate the CRDs of twelve projects": ["generate", *SHARED.glob("cases/crds/*/input"), "--out", fresh],
        "generate from protos": ["generate", SHARED / "data/k8s/proto-1.36", "--out", fresh],
        "vet a folder of small files": ["vet", manifests, *against],
        "vet one large file": ["vet", stream, *against],
        "diff Kubernetes 1.28 and 1.36": ["diff", KUBERNETES.with_name("swagger-1.28.json"), KUBERNETES, "--fail-on=never"],
        "diff two releases of Gateway API": ["diff", *gateways, "--fail-on=never"],
        "pack Kubernetes": ["pack", module, "--gzip", "--out", fresh],
    }
    heading(f"Wall time, against {PREVIOUS_RELEASE}")
    for what, arguments in commands.items():
        ours, theirs = seconds([PROGRAM, *arguments], [old, *arguments], emptying=fresh, runs=3, rounds=4)
        show_ratio(what, ours, theirs, 1.1)
