"""The time of kcl-export on real specs."""

import os
import shutil
from pathlib import Path

from measure import KUBERNETES, PROGRAM, SHARED, heading, peak_mib, run, seconds, show, show_ratio


def bench(scratch: Path) -> None:
    heading("Kubernetes 1.36 with --no-docs")
    kept, fresh = scratch / "kept", scratch / "fresh"
    generate = [PROGRAM, "generate", KUBERNETES, "--no-docs", "--out"]
    run([*generate, kept])
    copy, first, rerun, check = seconds(
        ["cp", "-r", kept, fresh], [*generate, fresh], [*generate, kept], [*generate, kept, "--check"], emptying=fresh
    )
    show_ratio("generate, against cp -r of its output", first, copy, 2)
    show_ratio("an unchanged rerun, against cp -r", rerun, copy, 2)
    show_ratio("--check, against cp -r", check, copy, 2)
    show("peak memory", peak_mib([*generate, fresh]), " MiB", 64)

    cached = scratch / "cache/k8s/v1.36.0"
    cached.mkdir(parents=True)
    shutil.copy(KUBERNETES, cached / "swagger.json")
    os.environ["KCL_EXPORT_CACHE_DIR"] = str(scratch / "cache")
    ruled = [PROGRAM, "generate", "k8s:1.36", "--offline", "--no-docs", "--out"]
    run([*ruled, kept])
    copy, first = seconds(["cp", "-r", kept, fresh], [*ruled, fresh], emptying=fresh)
    show_ratio("k8s:1.36, which has the server's rules, against cp -r", first, copy, 2.5)

    heading("Other real inputs")
    projects = sorted(SHARED.glob("cases/crds/*/input"))
    [crds] = seconds([PROGRAM, "generate", *projects, "--out", fresh], emptying=fresh, rounds=2)
    show(f"generate the CRDs of {len(projects)} projects", crds, " s", 1)
    old = KUBERNETES.with_name("swagger-1.28.json")
    [diff] = seconds([PROGRAM, "diff", old, KUBERNETES, "--fail-on=never", "--format=json"], rounds=4)
    show("diff 1.28 against 1.36, with witnesses", diff, " s", 0.3)
