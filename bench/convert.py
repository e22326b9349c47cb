"""The time and memory of convert, beside vet on the same objects."""

import itertools
from pathlib import Path

from measure import PROGRAM, SHARED, heading, peak_mib, run, seconds, show, show_ratio

SWAGGER = SHARED / "data/k8s/swagger-1.34.json"
MANIFESTS = SHARED / "cases/k8s/manifests-1.34/accept"
SIZES = (2_000, 20_000)


def bench(scratch: Path) -> None:
    module = scratch / "k8s"
    run([PROGRAM, "generate", SWAGGER, "--kubernetes-version", "1.34", "--name", "k8s", "--out", module])
    # As they are written, since a document with a comment is parsed twice.
    texts = [path.read_text() for path in sorted(MANIFESTS.iterdir())]
    heading("Converting real objects, each with a comment, against vetting them by the same module")
    times, peaks = [], []
    for count in SIZES:
        objects = scratch / f"objects{count}.yaml"
        objects.write_text("\n---\n".join(itertools.islice(itertools.cycle(texts), count)))
        convert = [PROGRAM, "convert", objects, "--module", module, "--out", scratch / "app", "--force"]
        ours, vet = seconds(convert, [PROGRAM, "vet", objects, "--against", module], runs=2, rounds=3)
        show_ratio(f"{count} objects", ours, vet, 2)
        times.append(ours)
        peaks.append(peak_mib(convert))
        show("peak memory", peaks[-1], " MiB")
    show_ratio("growth in time", times[1], times[0], 12)
    show("growth in memory", peaks[1] / peaks[0], "x", 12)
