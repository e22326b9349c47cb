"""An unchanged sync of real projects, each from a git repository."""

import os
import shutil
from pathlib import Path

from measure import PROGRAM, SHARED, heading, run, seconds, show_ratio


def bench(scratch: Path) -> None:
    inputs, upstream = sorted(SHARED.glob("cases/crds/*/input")), scratch / "upstream"
    heading(f"A project of {len(inputs)} modules")
    tables = []
    for folder in inputs:
        name = folder.parent.name.replace(".", "_")
        shutil.copytree(folder, upstream / name)
        tables.append(f'[modules.{name}]\nsources = ["git+file://{upstream}@v1.0.0//{name}"]\n')
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-C", str(upstream)]
    for step in ["init", "add .", "commit --message=CRDs", "tag v1.0.0"]:
        run([*git, *step.split()])
    (scratch / "kcl-export.toml").write_text("\n".join(tables))
    inside = ["env", "-C", str(scratch), f"KCL_EXPORT_CACHE_DIR={scratch / 'cache'}", str(PROGRAM)]
    run([*inside, "sync"])
    # From here on, a run that asked upstream would fail.
    os.rename(upstream, scratch / "gone")
    fresh = scratch / "fresh"
    sync, generate = seconds([*inside, "sync"], [*inside, "generate", *inputs, "--out", fresh], emptying=fresh, rounds=3)
    show_ratio("an unchanged sync, against one generate", sync, generate, 1)
