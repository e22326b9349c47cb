"""A made-up spec in the shape of a large public API: records that refer to each other through anyOf."""

import json
import sys
from pathlib import Path
from typing import Any

from measure import PROGRAM, REPOSITORY, heading, seconds, show


def record(own: int, count: int) -> dict[str, Any]:
    def reference(step: int) -> dict[str, str]:
        return {"$ref": f"#/components/schemas/R{(own * 7 + step) % count}"}

    fields: dict[str, Any] = {f"field{n}": {"type": "string", "maxLength": 5000, "description": f"Field {n}."} for n in range(6)}
    fields["object"] = {"type": "string", "enum": [f"r{own}"]}
    fields["owner"] = {"anyOf": [{"type": "string"}, reference(1)], "nullable": True}
    fields["parent"] = {"anyOf": [{"type": "string"}, reference(2), {"$ref": "#/components/schemas/Deleted"}]}
    fields["source"] = {"anyOf": [reference(3), reference(4)]}
    return {"type": "object", "required": ["object"], "properties": fields}


def bench(scratch: Path) -> None:
    heading("Records that refer to each other through anyOf")
    module, commands = scratch / "m", []
    for count in (500, 2000):
        schemas = {f"R{own}": record(own, count) for own in range(count)}
        schemas["Deleted"] = {"type": "object", "required": ["deleted"], "properties": {"deleted": {"type": "boolean"}}}
        spec = scratch / f"api-{count}.json"
        spec.write_text(json.dumps({"openapi": "3.0.3", "components": {"schemas": schemas}}))
        commands.append([PROGRAM, "generate", spec, "--name", "m", "--out", module])
    small, large = seconds(*commands, emptying=module, runs=3, rounds=2)
    show("generate 2,000 records", large, " s", 3)
    show("against 500", large / small, "x", 5)
    # A folder beside a program would hide the module of its name.
    program = scratch / "app/main.k"
    program.parent.mkdir()
    program.write_text('import m\nx = m.R0 {object = "r0", parent = {deleted = True}, source = {object = "r3", owner = "id"}}\n')
    compile_it = [sys.executable, REPOSITORY / "tests/tools/compiler.py", "run", program, f"m={module}"]
    [compiling] = seconds(compile_it, runs=1, rounds=1)
    show("a program that uses one of them", compiling, " s")
