"""What programs pay for a provider's group and for many objects, beside the first release's modules."""

import statistics
from pathlib import Path

from consumer import cpu_seconds
from measure import KUBERNETES, PROGRAM, SHARED, heading, released, run, seconds, show_ratio

FIRST_RELEASE = "263167a"
PROVIDER = SHARED / "data/provider-aws-ec2"
GATEWAY = SHARED / "cases/crds/gateway-api/input"
SUBNET = """import m.ec2_aws_upbound_io.v1beta1{file} as api
api.Subnet {{
    metadata.name = "a"
    spec.forProvider = {{region = "eu-west-1", cidrBlock = "10.0.0.0/24", vpcIdRef.name = "main"}}
}}"""
ROUTES = """import m.gateway_networking_k8s_io.v1
routes = [v1.HTTPRoute {
    metadata.name = "web-${i}"
    spec.parentRefs = [{name = "edge"}]
    spec.hostnames = ["shop.example.com"]
    spec.rules = [{matches = [{path.value = "/shop"}], backendRefs = [{name = "web", port = 80}]}]
} for i in range(200)]"""


def against(scratch: Path, *contestants: tuple[str, str], runs: int) -> list[float]:
    """The median CPU time of each program on its module."""
    mains = [scratch / f"app/main{index}.k" for index in range(len(contestants))]
    for main, (program, _) in zip(mains, contestants):
        main.parent.mkdir(exist_ok=True)
        main.write_text(program)
    rounds = [[cpu_seconds(main, scratch / module) for main, (_, module) in zip(mains, contestants)] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds)]


def bench(scratch: Path) -> None:
    old = released(FIRST_RELEASE)
    for name, program, source, flags in [
        ("provider", PROGRAM, PROVIDER, []),
        ("one-kind", PROGRAM, PROVIDER, ["--include", "Subnet"]),
        ("old-provider", old, PROVIDER, []),
        ("gateway", PROGRAM, GATEWAY, []),
        ("old-gateway", old, GATEWAY, []),
    ]:
        run([program, "generate", source, "--name", "m", "--out", scratch / name, *flags])
    by_file, by_package = SUBNET.format(file=".subnet"), SUBNET.format(file="")

    heading(f"The compiler's CPU time, beside the modules of {FIRST_RELEASE}")
    ours, alone = against(scratch, (by_file, "provider"), (by_package, "one-kind"), runs=31)
    show_ratio("a Subnet by file, against --include Subnet", ours, alone, 2.5)
    ours, theirs = against(scratch, (by_package, "provider"), (by_package, "old-provider"), runs=9)
    show_ratio("a Subnet by package", ours, theirs, 1.2)
    ours, theirs = against(scratch, (ROUTES, "gateway"), (ROUTES, "old-gateway"), runs=5)
    show_ratio("200 HTTPRoutes", ours, theirs, 0.6)

    heading(f"Generating, beside {FIRST_RELEASE}")
    for what, source in [("the provider's group", PROVIDER), ("Kubernetes 1.36", KUBERNETES)]:
        commands = [[program, "generate", source, "--out", scratch / "fresh"] for program in (PROGRAM, old)]
        ours, theirs = seconds(*commands, emptying=scratch / "fresh", rounds=4)
        show_ratio(what, ours, theirs, 1.2)
