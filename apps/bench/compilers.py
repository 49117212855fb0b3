"""Builds the same sources against Sylvite and the `halide` package, and keeps the results."""

import hashlib
import os
import shlex
import subprocess
import sysconfig
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

BENCH = Path(__file__).resolve().parent
APPS = BENCH.parent
CLANG = ("clang++-22", "-std=c++20", f"-I{APPS}")


def output_of(*command: str | Path, stdin: str = "", threads: int | None = None) -> str:
    environment = os.environ | ({"HL_NUM_THREADS": str(threads)} if threads else {})
    return subprocess.check_output(command, input=stdin, text=True, env=environment)


def cached(product: Path, inputs: Iterable[Path], make: Callable[[], object]) -> Path:
    """Makes the product, unless it was last made from inputs with the same contents."""
    key = "".join(hashlib.sha1(path.read_bytes()).hexdigest() for path in inputs)
    stamp = product.with_name(product.name + ".key")
    if not (product.exists() and stamp.exists() and stamp.read_text() == key):
        stamp.unlink(missing_ok=True)
        make()
        stamp.write_text(key)
    return product


def link_shared(library: Path, *objects: Path) -> None:
    output_of("cc", "-shared", "-Wl,-Bsymbolic", *objects, "-o", library, "-lm")


class Compiler(ABC):
    """A Halide.h with its library. What it builds goes in a folder of its name."""

    def __init__(self, name: str, build: Path) -> None:
        self.build = build
        self.folder = build / "bench" / name
        self.folder.mkdir(parents=True, exist_ok=True)

    @property
    @abstractmethod
    def compile_flags(self) -> list[str]: ...

    @property
    @abstractmethod
    def link_flags(self) -> list[str]: ...

    @abstractmethod
    def generator(self, app: str) -> Path:
        """A program with Halide's command line for generators."""

    @abstractmethod
    def compile_timer(self, app: str) -> Path:
        """The app's generator with compile.cpp."""

    def program(self, source: Path, *options: str) -> Path:
        """Builds a program of one source file, with g++."""
        program = self.folder / source.stem
        flags = ("-std=c++20", *options, *self.compile_flags, "-o", str(program))
        inputs = [source, *self.own_code]
        return cached(program, inputs, lambda: output_of("g++", *flags, source, *self.link_flags))

    def library(self, app: str, target: str) -> Path:
        """The app's pipeline as a shared library, with a runtime of its own."""
        generator = self.generator(app)
        folder = self.folder / target
        folder.mkdir(exist_ok=True)
        library = folder / f"{app}.so"

        def make() -> None:
            emit = "object,stmt"
            output_of(generator, "-g", app, "-e", emit, "-o", folder, f"target={target}")
            link_shared(library, folder / f"{app}.o")

        return cached(library, [generator, *self.own_code], make)

    @property
    def own_code(self) -> list[Path]:
        """What, beside a generator, can change between runs."""
        return []


class Sylvite(Compiler):
    def __init__(self, build: Path) -> None:
        super().__init__("sylvite", build)

    @cached_property
    def prefix(self) -> Path:
        output_of("cmake", "--install", self.build, "--prefix", self.folder / "prefix")
        return self.folder / "prefix"

    def package_flags(self, option: str) -> list[str]:
        search = f"--with-path={self.prefix}/lib/pkgconfig"
        return shlex.split(output_of("pkg-config", search, option, "sylvite-halide"))

    @property
    def compile_flags(self) -> list[str]:
        return self.package_flags("--cflags")

    @property
    def link_flags(self) -> list[str]:
        return self.package_flags("--libs")

    @property
    def own_code(self) -> list[Path]:
        return [self.build / "lib/libsylvite.so"]

    def generator(self, app: str) -> Path:
        return self.build / "bin/app_generators"

    def compile_timer(self, app: str) -> Path:
        return self.build / "bin/bench_compile"


class Halide(Compiler):
    def __init__(self, build: Path) -> None:
        super().__init__(f"halide-{version('halide')}", build)
        self.package = Path(sysconfig.get_path("platlib")) / "halide"
        self.libraries = next(self.package.glob("lib*/libHalide.so")).parent

    @property
    def compile_flags(self) -> list[str]:
        return [f"-I{self.package}/include"]

    @property
    def link_flags(self) -> list[str]:
        return [f"-L{self.libraries}", f"-Wl,-rpath,{self.libraries}", "-lHalide"]

    @cached_property
    def precompiled_header(self) -> Path:
        header, product = self.package / "include/Halide.h", self.folder / "Halide.pch"
        options = ("-xc++-header", "-w", "-fpch-instantiate-templates")
        return cached(product, [header], lambda: output_of(*CLANG, *options, header, "-o", product))

    def object_of(self, source: Path) -> Path:
        product = self.folder / f"{source.parent.name}_{source.stem}.o"
        inputs = [source, APPS / "common/generator.h", *sorted(source.parent.glob("*.h"))]
        flags = (*self.compile_flags, "-include-pch", str(self.precompiled_header), "-c")
        return cached(product, inputs, lambda: output_of(*CLANG, *flags, source, "-o", product))

    def linked(self, name: str, app: str, main: Path) -> Path:
        product = self.folder / f"{app}.{name}"
        parts = [self.object_of(APPS / app / "generator.cpp"), main]
        flags = ("-fuse-ld=lld", *self.link_flags)
        return cached(product, parts, lambda: output_of(*CLANG, *parts, "-o", product, *flags))

    def generator(self, app: str) -> Path:
        return self.linked("generator", app, self.libraries / "libHalide_GenGen.a")

    def compile_timer(self, app: str) -> Path:
        return self.linked("timer", app, self.object_of(BENCH / "compile.cpp"))
