"""Compares the autotuner with the apps' own schedules, and with Halide's autoschedulers."""

import argparse
import subprocess
import sys
from collections import defaultdict
from contextlib import suppress
from math import inf
from pathlib import Path
from statistics import geometric_mean

from compilers import APPS, Compiler, Halide, Sylvite, cached, link_shared, output_of
from measures import TOLERANCE, MismatchError
from report import shortfall

APP_NAMES = sorted(path.parent.name for path in APPS.glob("*/generator.cpp"))
# Each has its default settings, or failing those in so many processor seconds, quicker ones.
PEERS: dict[str, list[list[str]]] = {
    "Adams2019": [[], ["autoscheduler.beam_size=1"]],
    "Mullapudi2016": [[]],
}
PEER_SECONDS = 180
# Each column is another schedule's time over the tuner's, with its targets: mean, and least.
COLUMNS = {"hand/model": (0.7, 0), "hand/search": (1, 0.7), "Halide/search": (1.2, 0)}


def parse_command_line() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench autotuner", description=__doc__)
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("names", nargs="*", help=f"from mat_vec, {', '.join(APP_NAMES)}")
    parser.add_argument("--budget", type=float, default=60, help="seconds of search for each app")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--no-halide", action="store_true", help="leave out its autoschedulers")
    options = parser.parse_args()
    for name in options.names:
        if name not in ("mat_vec", *APP_NAMES):
            parser.error(f"there is no app `{name}`; --help lists them")
    return options


def autoscheduled(
    side: Compiler, app: str, label: str, threads: int, *settings: str, prefix: tuple[str, ...] = ()
) -> Path:
    """The app as a shared library. Its schedule is left beside it."""
    folder = side.folder / label
    folder.mkdir(exist_ok=True)
    emit = ("-g", app, "-e", "object,schedule", "-o", folder)
    command = (side.generator(app), *emit, "target=host", f"autoscheduler.parallelism={threads}")
    output_of(*prefix, *command, *settings, threads=threads)
    library = folder / f"{app}.so"
    link_shared(library, folder / f"{app}.o")
    return library


def speedup(sylvite: Compiler, app: str, ours: Path, other: Path, threads: int) -> float:
    printed = output_of(
        sylvite.build / "bin/bench_execute", app, ours, other, "0.6", threads=threads
    )
    our_seconds, _, other_seconds, _, difference = map(float, printed.split())
    if not difference <= TOLERANCE:
        raise MismatchError(f"the outputs of {ours} and {other} differ by {difference:.2%}")
    return other_seconds / our_seconds


def peer_library(halide: Halide, app: str, name: str, threads: int) -> Path | None:
    """It is made once. If the autoscheduler fails on the app, or takes too long, there is none."""
    label = f"{name}-{threads}"
    library = halide.folder / label / f"{app}.so"
    plugin = halide.libraries / f"libautoschedule_{name.lower()}.so"

    def make() -> None:
        settings = (f"autoscheduler={name}", "-p", str(plugin))
        limit = ("prlimit", f"--cpu={PEER_SECONDS}", "--core=0")
        for effort in PEERS[name]:
            with suppress(subprocess.CalledProcessError):
                autoscheduled(halide, app, label, threads, *settings, *effort, prefix=limit)
                return
            print(f"{name} failed on {app}, or took over {PEER_SECONDS} s", *effort)
        library.write_bytes(b"")

    return library if cached(library, [halide.generator(app)], make).stat().st_size else None


def ratios_for(
    sylvite: Sylvite, halide: Halide, app: str, options: argparse.Namespace
) -> dict[str, float]:
    def tuned(label: str, budget: float) -> Path:
        settings = ("autoscheduler=Sylvite", f"autoscheduler.budget_seconds={budget}")
        return autoscheduled(
            sylvite, app, label, options.threads, *settings, "autoscheduler.quiet=1"
        )

    def lead(ours: Path, other: Path) -> float:
        return speedup(sylvite, app, ours, other, options.threads)

    hand = sylvite.library(app, "host")
    ours = tuned("model", 0)
    ratios = {"hand/model": lead(ours, hand)}
    if options.budget > 0:
        ours = tuned("search", options.budget)
        ratios["hand/search"] = lead(ours, hand)
    for name in {} if options.no_halide else PEERS:
        if not (peer := peer_library(halide, app, name, options.threads)):
            continue
        try:
            ratios["Halide/search"] = min(lead(ours, peer), ratios.get("Halide/search", inf))
        except MismatchError as error:
            # Ours has agreed with the hand schedule.
            print(f"{name} is left out, since {error}")
    return ratios


def print_row(name: str, ratios: dict[str, float], is_mean: bool = False) -> None:
    line = f"{name:<18}"
    for column, (mean_target, least_target) in COLUMNS.items():
        ratio = ratios.get(column)
        target = mean_target if is_mean else least_target
        line += f"{'-' if ratio is None else f'{ratio:.2f}x{shortfall(ratio, target)}':<20}"
    print(line.rstrip(), flush=True)


def main() -> None:
    options = parse_command_line()
    build = options.build.resolve()
    sylvite, halide = Sylvite(build), Halide(build)
    apps = [app for app in APP_NAMES if app in options.names or not options.names]
    if apps:
        print(
            f"{options.budget:g} s of search, {options.threads} threads. Above 1, the tuner leads."
        )
        print(f"{'':<18}{''.join(f'{column:<20}' for column in COLUMNS)}".rstrip())
        columns = defaultdict(list)
        for app in apps:
            ratios = ratios_for(sylvite, halide, app, options)
            print_row(app, ratios)
            for column, ratio in ratios.items():
                columns[column].append(ratio)
        means = {column: geometric_mean(ratios) for column, ratios in columns.items()}
        print_row("geometric mean", means, is_mean=True)
    if "mat_vec" in options.names or not options.names:
        print(
            output_of(
                build / "bin/bench_tuned_mat_vec", str(options.budget), threads=options.threads
            )
        )


if __name__ == "__main__":
    try:
        main()
    except (MismatchError, subprocess.CalledProcessError) as error:
        sys.exit(f"error: {error}")
