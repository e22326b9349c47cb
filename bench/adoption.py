"""What programs pay for a provider's group and for many objects, beside the previous release's modules."""

from pathlib import Path

from consumer import medians
from measure import PREVIOUS_RELEASE, PROGRAM, SHARED, heading, released, run, show_ratio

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


def bench(scratch: Path) -> None:
    old = released(PREVIOUS_RELEASE)
    for name, source in [("provider", PROVIDER), ("gateway", GATEWAY)]:
        for prefix, program in [("", PROGRAM), ("old-", old)]:
            run([program, "generate", source, "--name", "m", "--out", scratch / f"{prefix}{name}"])
    heading(f"The compiler's CPU time, against the modules of {PREVIOUS_RELEASE}")
    for what, program, name, runs in [
        ("a Subnet by its file", SUBNET.format(file=".subnet"), "provider", 31),
        ("a Subnet by its package", SUBNET.format(file=""), "provider", 9),
        ("200 HTTPRoutes", ROUTES, "gateway", 9),
    ]:
        ours, theirs = medians((program, scratch / name), (program, scratch / f"old-{name}"), runs=runs)
        show_ratio(what, ours, theirs, 1)
