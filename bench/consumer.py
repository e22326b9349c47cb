"""What a program pays the KCL compiler for importing a generated module."""

import statistics
import tempfile
import time
from pathlib import Path

import kcl_lib.api as api
from measure import KUBERNETES, PROGRAM, RELEASE, SHARED, Command, heading, run, show, show_ratio

DEPLOYMENTS = """import m.api.apps.v1
{imports}
objects = [v1.Deployment {{
    metadata.name = "web-${{i}}"
    spec.replicas = 2
    spec.selector.matchLabels.app = "web"
    spec.template.metadata.labels.app = "web"
    spec.template.spec.containers = [{container} {{name = "web", image = "nginx", ports = [{{containerPort = 80}}]}}]
}} for i in range({count})]"""
DEPLOYMENT = DEPLOYMENTS.format(imports="", container="", count=1)
WITH_CORE = DEPLOYMENTS.format(imports="import m.api.core.v1 as core", container="core.Container", count=1)
HUNDRED = DEPLOYMENTS.format(imports="", container="", count=100)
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
RUNS = 21


def cpu_seconds(main: Path, module: Path) -> float:
    package = api.ExternalPkg(pkg_name="m", pkg_path=str(module))
    start = time.process_time()
    result = api.API().exec_program(api.ExecProgramArgs(k_filename_list=[str(main)], external_pkgs=[package]))
    if result.err_message:
        raise SystemExit(result.err_message)
    return time.process_time() - start


def medians(*contestants: tuple[str, Path], runs: int) -> list[float]:
    """The median CPU time of each program on its module. They take turns, so that a change in load hits all alike."""
    with tempfile.TemporaryDirectory() as folder:
        mains = [Path(folder, f"main{index}.k") for index in range(len(contestants))]
        for main, (program, _) in zip(mains, contestants):
            main.write_text(program)
        rounds = [[cpu_seconds(main, module) for main, (_, module) in zip(mains, contestants)] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds)]


def modules(folder: Path, source: Command, variants: list[list[str]]) -> list[Path]:
    """A module for each list of flags."""
    folders = [folder / str(index) for index in range(len(variants))]
    for out, flags in zip(folders, variants):
        run([PROGRAM, "generate", *source, "--name", "m", "--out", out, *flags])
    return folders


def server_rules(folder: Path) -> None:
    variants = [["--checks=none"], [], ["--complete"], ["--nested-checks"]]
    folders = modules(folder, [KUBERNETES, *RELEASE], variants)
    for what, program, runs, targets in [
        ("One Deployment", DEPLOYMENT, RUNS, [1.2, 1.3, None]),
        ("One Deployment that imports core.v1", WITH_CORE, RUNS, [1.2, 1.3, None]),
        ("100 Deployments", HUNDRED, 9, [1.8, 2.0, None]),
    ]:
        unchecked, *others = medians(*((program, module) for module in folders), runs=runs)
        heading(f"{what}: the compiler's CPU time with the server's rules, against --checks none")
        for flags, seconds, most in zip(variants[1:], others, targets):
            show_ratio(" ".join(flags) or "default", seconds, unchecked, most)


def options(folder: Path, source: Command, program: str, kind: str) -> None:
    folders = modules(folder, source, [[], ["--checks=none"], ["--compact"], ["--compact", "--include", kind]])
    default, unchecked, compact, one = medians(*((program, module) for module in folders), runs=RUNS)
    heading(f"The compiler's CPU time for one {kind}")
    show_ratio("default, against --checks none", default, unchecked)
    show_ratio("--compact, against default", compact, default)
    show_ratio("--compact --include, against default", one, default)


def bench(scratch: Path) -> None:
    server_rules(scratch / "rules")
    crds = SHARED / "cases/crds"
    options(scratch / "k8s", [KUBERNETES, *RELEASE], DEPLOYMENT, "apps/v1/Deployment")
    options(scratch / "gateway", [crds / "gateway-api/input"], ROUTE, "HTTPRoute")
    options(scratch / "prometheus", [crds / "prometheus-operator/input"], PROMETHEUS, "Prometheus")
    schemas = sum(file.read_text().count("\nschema ") for file in (scratch / "prometheus/0").rglob("*.k"))
    show("schemas in the prometheus-operator module", schemas, "", NESTED_OBJECTS_OF_PROMETHEUS // 5)
