"""Measuring a command, and printing a figure beside its target."""

import json
import os
import shlex
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
PROGRAM = Path(os.environ.get("CARGO_TARGET_DIR", REPOSITORY / "target")) / "dist/kcl-export"
SHARED = Path(os.environ.get("SHARED", REPOSITORY / "../shared")).resolve()
KUBERNETES = SHARED / "data/k8s/swagger-1.36.json"
PREVIOUS_RELEASE = "a371e14"
RELEASE = ["--kubernetes-version", "1.36"]

Command = Sequence[str | Path]


def run(command: Command) -> str:
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode != 0:
        raise SystemExit(f"{shlex.join(map(str, command))}\n{result.stderr}")
    return result.stdout


def released(commit: str) -> Path:
    """The program as that commit had it, built once. The commit must be from before the `dist` profile."""
    folder = PROGRAM.parent.parent / f"released-{commit}"
    program = folder / "kcl-export"
    if not program.exists():
        folder.mkdir(exist_ok=True)
        run(["git", "-C", REPOSITORY, "archive", "--output", folder / "source.tar", commit])
        run(["tar", "--extract", "--file", folder / "source.tar", "--directory", folder])
        run(["cargo", "build", "--locked", "--release", "--manifest-path", folder / "Cargo.toml", "--target-dir", folder / "target"])
        (folder / "target/release/kcl-export").rename(program)
    return program


def seconds(*commands: Command, emptying: Path | None = None, preparing: Command = (), runs: int = 5, rounds: int = 8) -> list[float]:
    """Median wall times. The commands take turns, so that a change in the machine's load hits all alike."""
    times: list[list[float]] = [[] for _ in commands]
    before_each = ["rm", "-rf", emptying] if emptying else preparing
    prepare = ["--prepare", shlex.join(map(str, before_each))] if before_each else []
    lines = [shlex.join(map(str, command)) for command in commands]
    with tempfile.NamedTemporaryFile() as report:
        for _ in range(rounds):
            run(["hyperfine", "--shell=none", f"--runs={runs}", "--export-json", report.name, *prepare, *lines])
            for samples, result in zip(times, json.loads(Path(report.name).read_text())["results"]):
                samples += result["times"]
    return [statistics.median(samples) for samples in times]


def peak_mib(command: Command) -> float:
    """By GNU time, since a child of Python starts out with Python's own peak."""
    with tempfile.NamedTemporaryFile() as report:
        run(["time", "--format=%M", "--output", report.name, *command])
        return int(Path(report.name).read_text()) / 1024


def heading(text: str) -> None:
    print(f"\n{text}", flush=True)


def show(what: str, figure: float, unit: str, most: float | None = None, detail: str = "") -> None:
    target = "" if most is None else f"at most {most:g}{unit}: {'met' if figure <= most else 'MISSED'}"
    value = f"{figure:.0f}" if figure >= 100 else f"{figure:.3g}"
    print(f"  {what:<44}{value + unit:>10}   {target:<26}{detail}".rstrip(), flush=True)


def show_ratio(what: str, ours: float, baseline: float, most: float | None = None) -> None:
    show(what, ours / baseline, "x", most, f"{ours * 1000:.0f} ms against {baseline * 1000:.0f} ms")
