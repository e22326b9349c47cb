"""The time of migrate, beside vet on the same files."""

import itertools
import json
import re
import shutil
from pathlib import Path

import yaml
from measure import PROGRAM, SHARED, heading, run, seconds, show_ratio

OLD, NEW = (SHARED / f"data/k8s/swagger-{release}.json" for release in ("1.11", "1.34"))
MANIFESTS = SHARED / "cases/k8s/manifests-1.34/accept"
FILES = 2_000
BETAS = {"apps/v1": "apps/v1beta2", "rbac.authorization.k8s.io/v1": "rbac.authorization.k8s.io/v1beta1"}


def in_beta(text: str) -> str:
    return re.sub(r"(?m)^(apiVersion: )(\S+)$", lambda found: found[1] + BETAS.get(found[2], found[2]), text)


def bench(scratch: Path) -> None:
    texts = [yaml.safe_dump(json.loads(path.read_text()), sort_keys=False) for path in sorted(MANIFESTS.iterdir())]
    old, current, work = scratch / "old", scratch / "current", scratch / "work"
    for folder, contents in [(old, [in_beta(text) for text in texts]), (current, texts)]:
        folder.mkdir()
        for index, text in enumerate(itertools.islice(itertools.cycle(contents), FILES)):
            (folder / f"{index}.yaml").write_text(text)
    shutil.copytree(old, work)
    release = ["--kubernetes-version", "1.34"]
    migrate = [PROGRAM, "migrate", work, "--from", OLD, "--to", NEW, *release]
    heading(f"Migrating {FILES} files of real objects from 1.11 to 1.34, against vetting them")
    totals = run(migrate).splitlines()[-1]
    if totals.startswith("Changed 0 "):
        raise SystemExit("No file needed a change, so there is nothing to measure.")
    print(f"  {totals}")
    vet = [PROGRAM, "vet", current, "--against", NEW, *release]
    ours, theirs = seconds(migrate, vet, preparing=["cp", "-r", f"{old}/.", work], rounds=3)
    show_ratio("written in place", ours, theirs, 2)
