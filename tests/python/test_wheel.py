"""pip builds a wheel from a git URL, and that wheel works in a new environment."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).parents[2]

SCRIPT = """
import os, sylvite as hl
x = hl.Var()
assert hl.lambda_func(x, x * x).vectorize(x, 4).realize([9])[8] == 64
assert hl.__file__.startswith(os.environ["VIRTUAL_ENV"])
for name in ("py.typed", "_core.pyi", "include/sylvite-halide/HalideRuntime.h"):
    assert os.path.exists(os.path.join(hl.install_dir(), name)), name
"""


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def commit_working_tree(repository):
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "."], [*identity, "commit", "-m", "The working tree"]):
        run("git", *words, cwd=repository)


def test_a_wheel_from_a_git_url_installs_the_module_and_the_tools(tmp_path):
    commit_working_tree(tmp_path / "source")
    # ccache knows a file by its path from the build folder, so that is where `./dev` has it.
    shared = {"TMPDIR": str(tmp_path), "CCACHE_BASEDIR": str(tmp_path), "CCACHE_NOHASHDIR": "1"}
    options = ["--no-deps", "--no-build-isolation", "--check-build-dependencies"]
    run(
        *(sys.executable, "-m", "pip", "wheel", *options, "--config-settings=build-dir=build"),
        f"git+{(tmp_path / 'source').as_uri()}",
        cwd=tmp_path,
        env=os.environ | shared,
    )

    (wheel,) = tmp_path.glob("sylvite-*.whl")
    home = tmp_path / "environment"
    venv.create(home, with_pip=True)
    fresh = {"env": {"PATH": str(home / "bin"), "VIRTUAL_ENV": str(home)}, "cwd": home}
    run("pip", "install", "--no-deps", "--no-index", wheel, **fresh)
    run("python", "-c", SCRIPT, **fresh)
    (home / "true.rules").write_text("for exact { x + 0 => x; }\n")
    run("rulegen", "check", "true.rules", **fresh)
    assert "simplify" in run("sylvite", "--help", **fresh)
