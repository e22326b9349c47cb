"""What a program pays the KCL compiler for importing a generated module."""

import statistics
import time
from pathlib import Path

import kcl_lib.api as api
from measure import KUBERNETES, PROGRAM, RELEASE, SHARED, heading, run, show, show_ratio

DEPLOYMENT = """import m.api.apps.v1
v1.Deployment {
    metadata.name = "web"
    spec.replicas = 2
    spec.selector.matchLabels.app = "web"
    spec.template.metadata.labels.app = "web"
    spec.template.spec.containers = [{name = "web", image = "nginx", ports = [{containerPort = 80}]}]
}"""
ROUTE = """import m.gateway_networking_k8s_io.v1
v1.HTTPRoute {
    metadata.name = "web"
    spec.parentRefs = [{name = "edge"}]
    spec.rules = [{matches = [{path.value = "/shop"}], backendRefs = [{name = "web", port = 80}]}]
}"""
PROMETHEUS = """import m.monitoring_coreos_com.v1
v1.Prometheus {
    metadata.name = "main"
    spec.replicas = 2
    spec.serviceMonitorSelector.matchLabels.team = "web"
}"""
NESTED_OBJECTS_OF_PROMETHEUS = 2645
RUNS = 31


def cpu_seconds(main: Path, module: Path) -> float:
    package = api.ExternalPkg(pkg_name="m", pkg_path=str(module))
    start = time.process_time()
    result = api.API().exec_program(api.ExecProgramArgs(k_filename_list=[str(main)], external_pkgs=[package]))
    if result.err_message:
        raise SystemExit(result.err_message)
    return time.process_time() - start


def compare(folder: Path, source: Path, program: str, kind: str, targets: list[float | None]) -> None:
    main = folder / "app/main.k"
    main.parent.mkdir(parents=True)
    main.write_text(program)
    variants = {"default": [], "none": ["--checks=none"], "compact": ["--compact"], "one": ["--compact", "--include", kind]}
    for name, flags in variants.items():
        run([PROGRAM, "generate", source, "--name", "m", "--out", folder / name, *flags])
    rounds = [[cpu_seconds(main, folder / name) for name in variants] for _ in range(RUNS)]
    default, unchecked, compact, one = map(statistics.median, zip(*rounds))
    heading(f"The compiler's CPU time for one {kind}")
    show_ratio("default, against --checks none", default, unchecked, targets[0])
    show_ratio("--compact, against default", compact, default, targets[1])
    show_ratio("--compact --include, against default", one, default, targets[2])


def complete(folder: Path) -> None:
    main = folder / "main.k"
    folder.mkdir()
    main.write_text(DEPLOYMENT)
    variants = {"--checks none": ["--checks=none"], "default": [], "--complete": ["--complete"], "--complete --compact": ["--complete", "--compact"]}
    for index, flags in enumerate(variants.values()):
        run([PROGRAM, "generate", KUBERNETES, *RELEASE, "--name", "m", "--out", folder / str(index), *flags])
    rounds = [[cpu_seconds(main, folder / str(index)) for index in range(len(variants))] for _ in range(RUNS)]
    unchecked, *others = map(statistics.median, zip(*rounds))
    heading("One Deployment with the server's rules, against --checks none")
    for name, time, most in zip(list(variants)[1:], others, [None, 1.5, 1.0]):
        show_ratio(name, time, unchecked, most)


def bench(scratch: Path) -> None:
    complete(scratch / "complete")
    crds = SHARED / "cases/crds"
    compare(scratch / "k8s", KUBERNETES, DEPLOYMENT, "apps/v1/Deployment", [1.1, 0.55, 0.4])
    compare(scratch / "gateway", crds / "gateway-api/input", ROUTE, "HTTPRoute", [None] * 3)
    compare(scratch / "prometheus", crds / "prometheus-operator/input", PROMETHEUS, "Prometheus", [None] * 3)
    schemas = sum(file.read_text().count("\nschema ") for file in (scratch / "prometheus/compact").rglob("*.k"))
    show("schemas in the prometheus-operator module", schemas, "", NESTED_OBJECTS_OF_PROMETHEUS // 5)
