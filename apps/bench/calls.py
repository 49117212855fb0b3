"""The fixed cost of calling a tiny pipeline, and of a parallel loop, on two threads."""

from pathlib import Path

from compilers import BENCH, Compiler, link_shared, output_of
from measures import Bench


def build(compiler: Compiler) -> tuple[Path, Path]:
    """Returns the program, and the library that it loads."""
    program = compiler.program(BENCH / "calls.cpp", "-O2")
    code, library = compiler.folder / "tiny.o", compiler.folder / "tiny.so"
    output_of(program, "emit", code)
    link_shared(library, code)
    return program, library


def measure(program: Path, library: Path) -> dict[str, float]:
    lines = output_of(program, "time", library, threads=2).splitlines()
    return {name: float(seconds) for seconds, name in (line.split(" ", 1) for line in lines)}


def run(bench: Bench) -> None:
    sides = [build(bench.sylvite), build(bench.halide)]
    rounds = [[measure(*side) for side in sides] for _ in range(bench.rounds)]
    print(f"\n{'One call':<36}{'Sylvite':>12}{'Halide':>14}{'ratio':>9}")
    for name in rounds[0][0]:
        ours, theirs = (min(turn[name] for turn in side) for side in zip(*rounds, strict=True))
        print(f"{name:<36}{ours * 1e9:>9.1f} ns{theirs * 1e9:>11.1f} ns{theirs / ours:>8.1f}x")
