"""Checks the format of every source file and lints it, or does so for the files named.

clang-tidy is slow, so a clean result is remembered under a hash of all that it depends on: the
source, the project's headers that it includes, its flags, the checks and the tool's version.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sylvite"
PYTHON_TOOLS = ["ruff==0.14.0", "mypy==1.18.2"]


def run(*command: str | Path, cwd: Path = ROOT) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, cwd=cwd, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
    )


def check(files: list[Path], *command: str | Path) -> list[str]:
    """Returns what a tool says of the files, if it finds fault with them."""
    if not files:
        return []
    result = run(*command, *files)
    return [result.stdout] if result.returncode else []


@dataclass
class Compilation:
    source: Path
    directory: Path
    flags: list[str]


def read_compilations() -> list[Compilation]:
    compilations = []
    for entry in json.loads((ROOT / "build/compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags = words[1 : words.index("-o")]
        compilations.append(Compilation(Path(entry["file"]), Path(entry["directory"]), flags))
    return compilations


class Tidy:
    def __init__(self) -> None:
        self.compilations = read_compilations()
        version = run("clang-tidy-22", "--version").stdout
        self.settings = version + (ROOT / ".clang-tidy").read_text()
        self.passed = CACHE / "clang-tidy"
        self.passed.mkdir(parents=True, exist_ok=True)

    def __call__(self, file: Path) -> list[str]:
        # A header, or a file that CMake does not compile, takes its nearest neighbour's flags.
        nearest = max(self.compilations, key=lambda c: len(os.path.commonpath([c.source, file])))
        flags = [*nearest.flags, "-xc++-header" if file.suffix == ".h" else "-xc++"]
        rule = run("clang++-22", *flags, "-w", "-MM", file, cwd=nearest.directory)
        if rule.returncode:
            return [rule.stdout]

        digest = hashlib.sha256((self.settings + " ".join(flags).replace(str(ROOT), "")).encode())
        for dependency in shlex.split(rule.stdout.replace("\\\n", ""))[1:]:
            digest.update((nearest.directory / dependency).read_bytes())
        stamp = self.passed / digest.hexdigest()
        if stamp.exists():
            return []

        result = run("clang-tidy-22", "--quiet", file, "--", *flags, cwd=nearest.directory)
        if result.returncode == 0:
            stamp.touch()
            return []
        # One finding an entry, so that a header's is shown once however many files include it.
        findings = re.sub(r"(?m)^\d+ .* generated\.\n", "", result.stdout)
        findings = re.sub(r"/build/layers/\w+", "", findings)
        return re.split(r"(?m)^(?=\S+: error: )", findings)


def check_cpp(files: list[Path], to_tidy: list[Path]) -> list[str]:
    findings = check(files, "clang-format-22", "--dry-run", "--Werror")
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for more in pool.map(Tidy(), to_tidy):
            findings += more
    return findings


def check_python(files: list[Path]) -> list[str]:
    if not files:
        return []
    environment = CACHE / "-".join(PYTHON_TOOLS).replace("==", "-")
    tools = environment / "bin"
    if not (tools / "ruff").exists() or not (tools / "mypy").exists():
        venv.create(environment, clear=True, with_pip=True)
        subprocess.run([tools / "pip", "install", "--quiet", *PYTHON_TOOLS], check=True)

    # Tests need no annotations. The package is checked where it is built, beside its stubs.
    in_package = [file for file in files if file.is_relative_to(ROOT / "frontend/python")]
    built = [ROOT / "build/python/sylvite" / file.name for file in in_package]
    scripts = [f for f in files if f not in in_package and not f.is_relative_to(ROOT / "tests")]
    mypy: list[str | Path] = [tools / "mypy", "--strict", "--cache-dir", ROOT / "build/mypy"]
    return [
        *check(files, tools / "ruff", "format", "--no-cache", "--diff"),
        *check(files, tools / "ruff", "check", "--no-cache"),
        *check(scripts, *mypy),
        *check(built, *mypy, "--python-executable", ROOT / "build/venv/bin/python"),
    ]


def project_files() -> list[Path]:
    listing = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    listing.check_returncode()
    return [ROOT / name for name in listing.stdout.split("\0") if (ROOT / name).is_file()]


def is_shell_script(file: Path) -> bool:
    return file.read_bytes().startswith(b"#!/usr/bin/env bash")


def main(names: list[str]) -> int:
    files = [Path(name).resolve() for name in names] or project_files()
    for file in files:
        if not file.is_file():
            sys.exit(f"lint: {file} is not a file")

    cpp = [file for file in files if file.suffix in (".cpp", ".h")]
    python = [file for file in files if file.suffix == ".py"]
    shell = [file for file in files if is_shell_script(file)]
    # In a full run, headers are checked through the sources that include them.
    to_tidy = cpp if names else [file for file in cpp if file.suffix == ".cpp"]
    # Some need ggml's headers, which only `./dev bench quantized` fetches.
    if not (ROOT / "build/ggml/install").is_dir():
        to_tidy = [file for file in to_tidy if file.parent.name not in ("ggml", "gguf")]

    findings = check_cpp(cpp, to_tidy) + check_python(python) + check(shell, "shellcheck")
    print("".join(dict.fromkeys(findings)), end="")
    print(f"lint: {len(cpp + python + shell)} files, {'FAILED' if findings else 'clean'}")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
