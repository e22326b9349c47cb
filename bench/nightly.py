"""A night on which nothing has changed upstream, for a few modules and for many."""

import shutil
import socket
import subprocess
import time
from pathlib import Path

from measure import PROGRAM, SHARED, heading, peak_mib, run, seconds, show

COUNTS = (24, 200)


def start_registry(scratch: Path) -> tuple[subprocess.Popen[bytes], str]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = scratch / "registry.yml"
    settings.write_text(f"version: 0.1\nstorage: {{filesystem: {{rootdirectory: {scratch}/registry}}}}\nhttp: {{addr: '127.0.0.1:{port}'}}")
    registry = subprocess.Popen(["docker-registry", "serve", settings], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    time.sleep(1)
    return registry, f"127.0.0.1:{port}"


def make_repository(crds: Path, repository: Path) -> Path:
    shutil.copytree(crds, repository / "crds")
    for step in ["init", "add .", "commit --message=CRDs", "tag v1.0.0"]:
        run(["git", "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-C", repository, *step.split()])
    return repository


def bench(scratch: Path) -> None:
    heading("A night with no change: update, then publish --bump")
    repositories = [make_repository(crds, scratch / crds.parent.name) for crds in sorted(SHARED.glob("cases/crds/*/input"))]
    inside = ["env", "-C", str(scratch), f"KCL_EXPORT_CACHE_DIR={scratch / 'cache'}", str(PROGRAM)]
    commands = {"update": [*inside, "update"], "publish": [*inside, "publish", "--bump"]}
    registry, address = start_registry(scratch)
    peaks: dict[str, list[float]] = {name: [] for name in commands}
    try:
        for count in COUNTS:
            tables = [
                f'[modules.m{index}]\nsources = ["git+file://{repositories[index % len(repositories)]}@v1.0.0//crds"]\n'
                for index in range(count)
            ]
            defaults = f'[defaults]\nregistry = "oci://{address}/kcl"\nplain_http = true\n'
            (scratch / "kcl-export.toml").write_text("\n".join([defaults, *tables]))
            for command in commands.values():
                run(command)
            if run(commands["publish"]).count("Nothing changed") != count:
                raise SystemExit("a night with no change published something")
            for (name, command), duration in zip(commands.items(), seconds(*commands.values(), runs=1, rounds=1)):
                peaks[name].append(peak_mib(command))
                show(f"{name}, {count} modules", duration, " s", detail=f"{peaks[name][-1]:.0f} MiB")
    finally:
        registry.terminate()
    for name, (few, many) in peaks.items():
        show(f"memory of {name}, {COUNTS[1]} against {COUNTS[0]}", many / few, "x", 1.25)
