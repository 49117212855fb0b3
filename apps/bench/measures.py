"""What is measured of each app, on both compilers, and the ratios that Sylvite aims for."""

import platform
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from compilers import Compiler, output_of

AVX2 = "x86-64-linux-sse41-avx-f16c-fma-avx2"
# One level of an 8-bit result, where the two round a float differently.
TOLERANCE = 1.01 / 255


class MismatchError(Exception):
    pass


@dataclass(frozen=True)
class Figures:
    sylvite: float
    halide: float

    @property
    def ratio(self) -> float:
        """Above 1 where Sylvite leads."""
        return self.halide / self.sylvite


@dataclass(frozen=True)
class Bench:
    sylvite: Compiler
    halide: Compiler
    rounds: int
    processor_time: bool

    @property
    def executor(self) -> Path:
        return self.sylvite.build / "bin/bench_execute"

    def both(self, measure: Callable[[Compiler], float]) -> Figures:
        return Figures(measure(self.sylvite), measure(self.halide))

    def least(self, measure: Callable[[int], Figures]) -> Figures:
        turns = [measure(turn) for turn in range(self.rounds)]
        return Figures(min(each.sylvite for each in turns), min(each.halide for each in turns))

    def compiling(self, app: str, with_llvm: bool = True) -> Figures:
        def turn(number: int) -> Figures:
            clock = int(self.processor_time)
            return self.both(lambda side: compiled(side, app, with_llvm, number)[clock])

        return self.least(turn)

    def lowering(self, app: str) -> Figures:
        return self.compiling(app, with_llvm=False)

    def compiler_memory(self, app: str) -> Figures:
        return self.both(lambda side: compiled(side, app, True, 0)[2])

    def pipeline_memory(self, app: str) -> Figures:
        return self.both(
            lambda side: float(output_of(self.executor, app, side.library(app, "host"), threads=2))
        )

    def running(self, app: str, target: str, threads: int) -> Figures:
        libraries = [side.library(app, target) for side in (self.sylvite, self.halide)]
        return self.racing(app, libraries, threads)

    def racing(self, name: str, libraries: list[Path], threads: int) -> Figures:
        def race(_turn: int) -> Figures:
            printed = output_of(self.executor, name, *libraries, "0.1", threads=threads)
            *times, difference = map(float, printed.split())
            if not difference <= TOLERANCE:
                raise MismatchError(f"the outputs of {libraries[0]} differ by {difference:.2%}")
            return Figures(*times[int(self.processor_time) :: 2])

        return self.least(race)


@cache
def compiled(side: Compiler, app: str, with_llvm: bool, _turn: int) -> list[float]:
    """Wall-clock seconds, processor seconds and peak bytes. Neither side compiles its runtime."""
    product = [side.folder / "timed.o"] if with_llvm else []
    printed = output_of(side.compile_timer(app), app, "host-no_runtime", *product)
    return [float(word) for word in printed.split()]


@dataclass(frozen=True)
class Measure:
    title: str
    unit: str  # Figures are seconds, shown as ms, or bytes, shown as MB.
    mean_target: float
    least_target: float
    take: Callable[[Bench, str], Figures]


def on(target: str, threads: int) -> Callable[[Bench, str], Figures]:
    return lambda bench, app: bench.running(app, target, threads)


MEASURES = {
    "lowering": Measure("lowering", "ms", 10, 4, Bench.lowering),
    "compiling": Measure("lowering and LLVM", "ms", 2, 1.2, Bench.compiling),
    "one-thread": Measure("code, 1 thread", "ms", 1.15, 0.95, on("host", 1)),
    "two-threads": Measure("code, 2 threads", "ms", 1.15, 0.95, on("host", 2)),
    "avx2": Measure("AVX2 code, 1 thread", "ms", 1, 0.9, on(AVX2, 1)),
    "compiler-memory": Measure("compiler's memory", "MB", 1, 1, Bench.compiler_memory),
    "pipeline-memory": Measure("pipeline's memory", "MB", 1, 1, Bench.pipeline_memory),
}
if platform.machine() != "x86_64" or " avx2" not in Path("/proc/cpuinfo").read_text():
    del MEASURES["avx2"]
