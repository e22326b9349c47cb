"""Prints each figure of docs/reference/performance.md beside its target. Arguments choose among the parts."""

import sys
import tempfile
from pathlib import Path

import admission
import adoption
import consumer
import convert
import explain
import migrate
import nightly
import previous
import project
import public_api
import repository
import scale
import speed
import vet
from measure import PROGRAM

PARTS = {
    "speed": speed.bench,
    "previous": previous.bench,
    "project": project.bench,
    "nightly": nightly.bench,
    "consumer": consumer.bench,
    "adoption": adoption.bench,
    "scale": scale.bench,
    "public-api": public_api.bench,
    "vet": vet.bench,
    "admission": admission.bench,
    "repository": repository.bench,
    "explain": explain.bench,
    "convert": convert.bench,
    "migrate": migrate.bench,
}

for part in sys.argv[1:] or PARTS:
    # Beside the build, since a temporary folder is often in memory and users write to a disk.
    with tempfile.TemporaryDirectory(dir=PROGRAM.parent) as scratch:
        PARTS[part](Path(scratch))
