"""The time of explain, beside that of vetting one object."""

import os
import shutil
from pathlib import Path

from measure import PROGRAM, heading, seconds, show, show_ratio
from vet import SWAGGER

POD = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec: {containers: [{name: web, image: nginx}]}\n"


def bench(scratch: Path) -> None:
    # A cache that holds the release, so that nothing is downloaded.
    release = scratch / "cache/k8s/v1.36.0"
    release.mkdir(parents=True)
    shutil.copy(SWAGGER.with_name("swagger-1.36.json"), release / "swagger.json")
    (scratch / "pod.yaml").write_text(POD)
    program = ["env", f"KCL_EXPORT_CACHE_DIR={os.fspath(scratch / 'cache')}", PROGRAM]
    source = ["--against", "k8s:1.36", "--offline"]
    explaining, vetting = seconds([*program, "explain", "Deployment.spec.strategy", *source], [*program, "vet", scratch / "pod.yaml", *source])

    heading("explain, on k8s:1.36")
    show("Deployment.spec.strategy", explaining * 1000, " ms")
    show_ratio("against vetting one object", explaining, vetting, 1)
