"""How lowering grows with a pipeline, and what it costs to include Halide.h."""

import resource
from collections.abc import Callable
from pathlib import Path

from compilers import BENCH, Compiler, output_of
from measures import Bench


def lower(program: Path, pipeline: str, size: int) -> tuple[float, int]:
    """Returns processor seconds and peak bytes."""
    seconds, peak = output_of(program, pipeline, str(size)).split()
    return float(seconds), int(peak)


def header_seconds(compiler: Compiler) -> float:
    command = ("g++", "-std=c++20", *compiler.compile_flags, "-xc++", "-fsyntax-only", "-")
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output_of(*command, stdin='#include "Halide.h"')
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def run(bench: Bench) -> None:
    sylvite, halide = bench.sylvite, bench.halide
    programs = {side: side.program(BENCH / "lowering.cpp") for side in (sylvite, halide)}

    def compare(name: str, measure: Callable[[Compiler], float]) -> None:
        rounds = [(measure(sylvite), measure(halide)) for _ in range(bench.rounds)]
        ours, theirs = (min(times) for times in zip(*rounds, strict=True))
        print(f"{name:<36}{ours * 1e3:>9.1f} ms{theirs * 1e3:>11.1f} ms{theirs / ours:>8.1f}x")

    print(f"\n{'Processor time':<36}{'Sylvite':>12}{'Halide':>14}{'ratio':>9}")
    compare("lowering a pyramid of 8 levels", lambda side: lower(programs[side], "pyramid", 8)[0])
    compare("lowering a chain of 20 stages", lambda side: lower(programs[side], "chain", 20)[0])
    compare("including Halide.h, with g++", header_seconds)

    print(f"\n{'Lowering with Sylvite':<36}{'time':>12}{'peak memory':>14}")
    for name, pipeline, size in [
        *((f"a chain of {length:,} stages", "chain", length) for length in (20, 200, 2000)),
        ("a shared graph of depth 60", "graph", 60),
    ]:
        seconds, peak = lower(programs[sylvite], pipeline, size)
        print(f"{name:<36}{seconds * 1e3:>9.1f} ms{peak / 1e6:>11.0f} MB")
