"""Compares Sylvite with Halide. `./dev bench` runs this where the `halide` package is installed."""

import argparse
import platform
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import calls
import idioms
import scale
from compilers import APPS, Halide, Sylvite
from measures import MEASURES, Bench, MismatchError
from report import Table, draw_chart, read_json, write_json

APP_NAMES = sorted(path.parent.name for path in APPS.glob("*/generator.cpp"))
# Benchmarks other than those of the apps. Each prints its own tables.
PARTS = {"calls": calls.run, "idioms": idioms.run, "scale": scale.run}


def parse_command_line() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description="Builds the same sources against Sylvite and Halide, and compares them.",
        epilog=f"Apps: {', '.join(APP_NAMES)}. Measures of them: {', '.join(MEASURES)}. "
        f"Other benchmarks: {', '.join(PARTS)}.",
    )
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("names", nargs="*", help="what to run; by default, everything")
    parser.add_argument("--rounds", type=int, default=3, help="how many turns each side has")
    parser.add_argument(
        "--processor-time",
        action="store_true",
        help="count time on the processors, which a busy machine disturbs less than the wall clock",
    )
    parser.add_argument(
        "--add", action="store_true", help="keep the figures of earlier runs in the JSON and chart"
    )
    options = parser.parse_args()
    for name in options.names:
        if name not in (*APP_NAMES, *MEASURES, *PARTS):
            parser.error(f"there is no app, measure or benchmark `{name}`; --help lists them")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    return options


def compare_apps(bench: Bench, names: list[str], adds: bool) -> None:
    results = bench.sylvite.build / "bench/results"
    stored = results.with_suffix(".json")
    tables = read_json(MEASURES, stored) if adds and stored.exists() else {}
    for key in [key for key in MEASURES if key in names] or MEASURES:
        table = tables.setdefault(key, Table(MEASURES[key]))
        table.print_heading()
        for app in [app for app in APP_NAMES if app in names] or APP_NAMES:
            table.add(app, table.measure.take(bench, app))
        table.print_mean()

    clock = "processor" if bench.processor_time else "wall"
    setting = {"halide": version("halide"), "machine": platform.machine(), "clock": clock}
    write_json(tables, setting, stored)
    draw_chart(tables, results.with_suffix(".png"))
    print(f"\nWrote {results}.json and {results}.png")


def main() -> None:
    options = parse_command_line()
    build = options.build.resolve()
    bench = Bench(Sylvite(build), Halide(build), options.rounds, options.processor_time)
    if not options.names or any(name not in PARTS for name in options.names):
        compare_apps(bench, options.names, options.add)
    for name, run in PARTS.items():
        if not options.names or name in options.names:
            run(bench)


if __name__ == "__main__":
    try:
        main()
    except (MismatchError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
