"""How time and memory grow, on made-up CRDs of a cloud provider's size and shape."""

import json
import textwrap
from collections.abc import Callable
from pathlib import Path

import yaml
from measure import PROGRAM, heading, peak_mib, seconds, show, show_ratio

Json = dict[str, object]
SIZES = (200, 2000)
# Stands for each CRD's own number, so that no two share a shape or a description.
OWN = "NUMBER"


def record(path: str, depth: int, limit: int) -> Json:
    def described(name: str, schema: Json) -> Json:
        return {"description": f"The {name} of {path} in resource {OWN}. " + "It is passed on to the provider. " * 3, **schema}

    leaves: list[Json] = [
        {"type": "string", "maxLength": limit},
        {"type": "string", "enum": ["Delete", "Orphan"], "default": "Delete"},
        {"type": "integer", "minimum": 0},
        {"type": "boolean"},
        {"type": "object", "additionalProperties": {"type": "string"}},
        {"type": "string", "pattern": "^[a-z]+$"},
    ]
    fields = {f"field{index}": described(f"field{index}", leaf) for index, leaf in enumerate(leaves)}
    for index in range(6 if depth else 0):
        inner = record(f"{path}.part{index}", depth - 1, limit)
        fields[f"part{index}"] = described(f"part{index}", inner if index % 2 else {"type": "array", "items": inner})
    rules = [{"rule": "has(self.field0) || has(self.field2)", "message": f"{path} needs a value"}] if depth else []
    return {"type": "object", "properties": fields, "x-kubernetes-validations": rules}


def crd(limit: int) -> Json:
    schema = {"type": "object", "properties": {"spec": record("spec", 2, limit)}}
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    spec = {"group": "serviceGROUP.example.com", "names": {"kind": f"Thing{OWN}"}, "versions": [version]}
    return {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "spec": spec}


def copies(template: str, count: int) -> list[str]:
    return [template.replace(OWN, str(index)).replace("GROUP", str(index // 10)) for index in range(count)]


def as_bundle(one: Json, count: int) -> str:
    return "---\n".join(copies(yaml.safe_dump(one), count))


def as_yaml_list(one: Json, count: int) -> str:
    item = "- " + textwrap.indent(yaml.safe_dump(one), "  ")[2:]
    return "apiVersion: v1\nitems:\n" + "".join(copies(item, count)) + "kind: List\n"


def as_json_list(one: Json, count: int) -> str:
    return '{"apiVersion": "v1", "items": [' + ",".join(copies(json.dumps(one, indent=1), count)) + '], "kind": "List"}'


def grow(scratch: Path, form: str, write: Callable[[Json, int], str]) -> None:
    old, new, out = scratch / "old", scratch / "new", scratch / "out"
    commands = {"generate": [PROGRAM, "generate", old, "--out", out], "diff": [PROGRAM, "diff", old, new, "--fail-on=never"]}
    figures: dict[str, list[tuple[float, float]]] = {name: [] for name in commands}
    for count in SIZES:
        old.write_text(write(crd(64), count))
        new.write_text(write(crd(63), count))
        for name, command in commands.items():
            [time] = seconds(command, emptying=out, runs=3, rounds=1)
            figures[name].append((time, peak_mib(command)))
    heading(f"{SIZES[1]} CRDs in {old.stat().st_size / 1e6:.0f} MB, as {form}, against {SIZES[0]}")
    for name, [(small_time, small_memory), (time, memory)] in figures.items():
        show(f"{name}: growth in time", time / small_time, "x", 12, f"{time:.1f} s against {small_time:.2f} s")
        show(f"{name}: growth in memory", memory / small_memory, "x", 12)
        show(f"{name}: peak memory", memory, " MiB", 1024)


def widen(scratch: Path) -> None:
    """Of one schema's fields, a third each is renamed, tightened and left alone."""

    def side(fields: int, edition: int) -> Path:
        path = scratch / f"wide-{fields}-{edition}.json"
        names = [f"field{index}x{edition if index % 3 == 0 else 0}" for index in range(fields)]
        properties = {name: {"type": "string", "maxLength": 9 - edition * (index % 3 == 1)} for index, name in enumerate(names)}
        path.write_text(json.dumps({"definitions": {"Wide": {"properties": properties}}}))
        return path

    commands = [[PROGRAM, "diff", side(fields, 0), side(fields, 1), "--fail-on=never"] for fields in (5_000, 50_000)]
    small, large = seconds(*commands, runs=3, rounds=1)
    heading("One schema of 50,000 fields, against 5,000")
    show_ratio("diff: growth in time", large, small, 12)


def bench(scratch: Path) -> None:
    widen(scratch)
    grow(scratch, "a YAML bundle", as_bundle)
    grow(scratch, "a YAML List", as_yaml_list)
    grow(scratch, "a JSON List", as_json_list)
