"""Compares Sylvite's compile times with Halide's, and shows how they grow with a pipeline.

`./dev bench` runs this with the build folder as its argument, in a Python environment that has the
`halide` package. Both sides are built from one source by g++, and take turns.
"""

import resource
import shlex
import subprocess
import sys
import sysconfig
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

SOURCE = Path(__file__).with_name("lowering.cpp")
ROUNDS = 3
PYRAMID_LEVELS = 8


def output_of(*command: str | Path, stdin: str = "") -> str:
    return subprocess.check_output(command, input=stdin, text=True)


class Compiler:
    """A Halide.h with its library."""

    def __init__(self, program: Path, compile_flags: list[str], link_flags: list[str]) -> None:
        self.program = program
        self.flags = ["-std=c++20", *compile_flags]
        output_of("g++", *self.flags, SOURCE, "-o", program, *link_flags)

    def lower(self, pipeline: str, size: int) -> tuple[float, int]:
        """Returns seconds and peak bytes."""
        seconds, peak = output_of(self.program, pipeline, str(size)).split()
        return float(seconds), int(peak)

    def header_seconds(self) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        output_of("g++", *self.flags, "-xc++", "-fsyntax-only", "-", stdin='#include "Halide.h"')
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def build_sylvite(build: Path) -> Compiler:
    prefix = build / "bench/prefix"
    output_of("cmake", "--install", build, "--prefix", prefix)

    def flags(option: str) -> list[str]:
        search = f"--with-path={prefix}/lib/pkgconfig"
        return shlex.split(output_of("pkg-config", search, option, "sylvite-halide"))

    return Compiler(build / "bench/with_sylvite", flags("--cflags"), flags("--libs"))


def build_halide(build: Path) -> Compiler:
    package = Path(sysconfig.get_path("platlib")) / "halide"
    library = next(package.glob("lib*/libHalide.so")).parent
    link_flags = [f"-L{library}", f"-Wl,-rpath,{library}", "-lHalide"]
    return Compiler(build / "bench/with_halide", [f"-I{package}/include"], link_flags)


def main(build: Path) -> None:
    sylvite, halide = build_sylvite(build), build_halide(build)

    def compare(name: str, measure: Callable[[Compiler], float]) -> None:
        rounds = [(measure(sylvite), measure(halide)) for _ in range(ROUNDS)]
        ours, theirs = (min(times) for times in zip(*rounds, strict=True))
        print(f"{name:<36}{ours * 1e3:>9.1f} ms{theirs * 1e3:>11.1f} ms{theirs / ours:>8.1f}x")

    print(f"\n{'Processor time':<36}{'Sylvite':>12}{'Halide ' + version('halide'):>14}{'ratio':>9}")
    compare(
        f"lowering a pyramid of {PYRAMID_LEVELS} levels",
        lambda compiler: compiler.lower("pyramid", PYRAMID_LEVELS)[0],
    )
    compare("lowering a chain of 20 stages", lambda compiler: compiler.lower("chain", 20)[0])
    compare("including Halide.h, with g++", Compiler.header_seconds)

    print(f"\n{'Lowering with Sylvite':<36}{'time':>12}{'peak memory':>14}")
    for name, pipeline, size in [
        *((f"a chain of {length:,} stages", "chain", length) for length in (20, 200, 2000)),
        ("a shared graph of depth 60", "graph", 60),
    ]:
        seconds, peak = sylvite.lower(pipeline, size)
        print(f"{name:<36}{seconds * 1e3:>9.1f} ms{peak / 1e6:>11.0f} MB")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
