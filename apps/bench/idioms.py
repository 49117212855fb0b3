"""The speed of the small pipelines in idioms.cpp, on one thread."""

from pathlib import Path

from compilers import BENCH, Compiler, cached, link_shared, output_of
from measures import Bench, Figures, Measure
from report import Table


def build(compiler: Compiler) -> dict[str, Path]:
    """Returns a shared library for each name."""
    program = compiler.program(BENCH / "idioms.cpp")
    folder = compiler.folder / "small"
    folder.mkdir(exist_ok=True)
    libraries = {name: folder / f"{name}.so" for name in output_of(program).split()}
    runtime = folder / "runtime.o"

    def make() -> None:
        output_of(program, folder)
        output_of(program, folder, *libraries)
        for library in libraries.values():
            link_shared(library, library.with_suffix(".o"), runtime)

    cached(runtime, [program, *compiler.own_code], make)
    return libraries


def run(bench: Bench) -> None:
    ours, theirs = build(bench.sylvite), build(bench.halide)

    def race(bench: Bench, name: str) -> Figures:
        return bench.racing(name, [ours[name], theirs[name]], threads=1)

    table = Table(Measure("small pipelines", "ms", 1.15, 0.95, race))
    table.print_heading()
    for name in ours:
        table.add(name, race(bench, name))
    table.print_mean()
