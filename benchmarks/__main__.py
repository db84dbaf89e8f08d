"""Runs every speed benchmark, one after another, and prints one line of JSON for each figure."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import ROOT, Site, new_database

PARTS = ("pages", "models", "site", "scale")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--semeval", type=Path, required=True, help="A folder with the training files.")
    parser.add_argument("--technical", type=Path, required=True, help="A forum with long technical replies.")
    parser.add_argument("--postgres", required=True, help="A server on which databases bench_* may be made.")
    parser.add_argument("--work", type=Path, required=True, help="A folder to keep Askbot in.")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    dated, large = (options.semeval.resolve() / f"{name}.xml" for name in ("2016-train-part1", "2015-train"))
    technical, postgres = options.technical.resolve(), ("--postgres", options.postgres)
    if "pages" in options.only:
        _run("pages", dated, *postgres, "--work", options.work.resolve())
    if "models" in options.only:
        _run("model_speed", dated, "--long", technical)
    if "site" in options.only:
        _run("site_speed", dated, *postgres, "--imports", large, technical)
    if "scale" in options.only:
        _run("scale", large, "--posts", 1_000_000, DATABASE_URL=new_database(options.postgres, "bench_scale"))
        _run("scale", large, "--posts", 100_000)


def _run(name: str, *arguments: object, **environment: str) -> None:
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), **environment) as site:
        command = [sys.executable, "-m", f"benchmarks.{name}", *map(str, arguments)]
        subprocess.run(command, cwd=ROOT, env=site.environment, check=True)


if __name__ == "__main__":
    main()
