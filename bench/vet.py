"""The time and memory of vet, beside PyYAML's C loader and kubeconform."""

import itertools
import json
import shutil
import sys
from pathlib import Path

import yaml
from measure import PROGRAM, SHARED, heading, peak_mib, seconds, show, show_ratio

SWAGGER = SHARED / "data/k8s/swagger-1.34.json"
MANIFESTS = SHARED / "cases/k8s/manifests-1.34/accept"
SIZES = (20_000, 200_000)
ONLY_READ = "import sys, yaml; [0 for _ in yaml.load_all(open(sys.argv[1], 'rb'), yaml.CSafeLoader)]"

Json = dict[str, object]


def standalone(schema: object, definitions: dict[str, Json]) -> object:
    """A schema with its references written out and unknown fields refused, as kubeconform's strict ones are."""
    if not isinstance(schema, dict):
        return schema
    if isinstance(name := schema.get("$ref"), str):
        if name.endswith(("Quantity", "IntOrString")):
            return {"type": ["string", "number", "null"]}
        return standalone(definitions[name.rpartition("/")[2]], definitions)
    written = {key: standalone(value, definitions) for key, value in schema.items()}
    if isinstance(written.get("type"), str):
        written["type"] = [written["type"], "null"]
    return written | ({"additionalProperties": False} if "properties" in written and "type" in written else {})


def write_schemas(folder: Path, objects: list[Json]) -> None:
    definitions = json.loads(SWAGGER.read_text())["definitions"]
    used = {str(one["kind"]) for one in objects}
    folder.mkdir()
    for definition in definitions.values():
        for gvk in definition.get("x-kubernetes-group-version-kind", []):
            if gvk["kind"] in used:
                name = f"{gvk['kind'].lower()}-{gvk['version']}.json"
                (folder / name).write_text(json.dumps(standalone(definition, definitions)))


def bench(scratch: Path) -> None:
    objects = [yaml.safe_load(path.read_text()) for path in sorted(MANIFESTS.iterdir())]
    # kubeconform cannot write out the schema of a CRD, which holds itself.
    objects = [one for one in objects if one["kind"] != "CustomResourceDefinition"]
    texts = [yaml.safe_dump(one) for one in objects]
    one, small, large = scratch / "one.yaml", scratch / "small.yaml", scratch / "large.yaml"
    one.write_text(next(text for text in texts if "\nkind: Deployment\n" in text))
    for path, count in zip((small, large), SIZES):
        path.write_text("---\n".join(itertools.islice(itertools.cycle(texts), count)))
    vet = [PROGRAM, "vet", "--against", SWAGGER, "--kubernetes-version", "1.34"]

    heading(f"Vetting against Kubernetes 1.34; {SIZES[0]} objects are {small.stat().st_size / 1e6:.0f} MB")
    [alone] = seconds([*vet, one], rounds=4)
    show("one Deployment", alone * 1000, " ms", 50)
    ours, reading = seconds([*vet, small], [sys.executable, "-c", ONLY_READ, small], runs=1, rounds=3)
    show_ratio("against PyYAML's C loader, only reading", ours, reading, 0.5)
    if shutil.which("kubeconform"):
        write_schemas(scratch / "schemas", objects)
        location = f"{scratch}/schemas/{{{{.ResourceKind}}}}-{{{{.ResourceAPIVersion}}}}.json"
        [theirs] = seconds(["kubeconform", "-strict", "-schema-location", location, small], runs=3, rounds=1)
        show_ratio("against kubeconform -strict", ours, theirs, 0.5)
    else:
        print("  SKIPPED kubeconform, which is not installed")
    [many] = seconds([*vet, large], runs=1, rounds=1)
    show_ratio(f"growth in time at {SIZES[1]}", many, ours, 12)
    for path, count in zip((small, large), SIZES):
        show(f"peak memory at {count}", peak_mib([*vet, path]), " MiB")
