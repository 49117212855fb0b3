"""The examples do what the manual says, with an installed Sylvite, and its links lead somewhere."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from pages import PAGES, ROOT, Page, matches, program_of

BUILD = Path(os.environ["SYLVITE_BUILD"])


def pages_with(label):
    return [page for page in PAGES if page.examples(label)]


def each(pages):
    assert pages
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.path.name)


@pytest.fixture(scope="session")
def shell(tmp_path_factory):
    """Runs a command as a reader who has followed the README would."""
    home = tmp_path_factory.mktemp("home")
    prefix = home / ".local"
    subprocess.run(["cmake", "--install", BUILD, "--prefix", prefix], check=True)
    environment = os.environ | {
        "HOME": str(home),
        "PATH": f"{prefix}/bin:{Path(sys.executable).parent}:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig",
    }

    def run(command, folder, may_fail=False):
        words = ["bash", "-c", f"exec 2>&1; {command}"]
        done = subprocess.run(words, cwd=folder, env=environment, text=True, stdout=subprocess.PIPE)
        assert may_fail or done.returncode == 0, f"$ {command}\n{done.stdout}"
        return done.stdout

    return run


@pytest.fixture
def folder(tmp_path, page):
    """Holds the page's files, and those that any example may read."""
    (tmp_path / "apps").symlink_to(ROOT / "apps")
    (tmp_path / "photo.png").write_bytes((ROOT / "apps/demo/chelsea.png").read_bytes())
    for block in page.blocks:
        if block.file:
            (tmp_path / block.file).write_text(block.text)
    return tmp_path


@pytest.fixture(scope="session")
def statements(shell, tmp_path_factory):
    folder = tmp_path_factory.mktemp("statements")
    (folder / "examples.cpp").write_text(program_of(pages_with("cpp")))
    quantized = f"-I'{ROOT}/apps' '{BUILD}/lib/libsylvite_quantized.a' -lfmt"
    flags = "$(pkg-config --cflags --libs sylvite)"
    shell(f"g++ -std=c++20 examples.cpp {quantized} {flags} -o examples", folder)
    return folder / "examples"


@each(pages_with("cpp"))
def test_the_statements_run_and_print_what_is_shown(page, shell, folder, statements):
    printed = shell(f"'{statements}' {page.path.name}", folder)
    shown = "...".join(["", *(block.text for block in page.examples("output")), ""])
    assert matches(printed, shown), printed


@each(pages_with("console"))
def test_the_commands_print_what_is_shown(page, shell, folder):
    for command, shown in page.commands():
        file = folder / command.removeprefix("cat ")
        if command.startswith("cat ") and not file.exists():
            file.write_text(shown)
        printed = shell(command, folder, may_fail="error" in shown)
        assert matches(printed, shown), f"$ {command}\n{printed}"


@each(pages_with("rules"))
def test_the_rules_are_proved(page, shell, folder):
    for block in page.examples("rules"):
        (folder / "example.rules").write_text("\n" * (block.line - 1) + block.text)
        shell("rulegen check example.rules", folder)


@each(pages_with("python"))
def test_the_script_runs(page, shell, folder):
    (folder / "examples.py").write_text(page.script())
    shell("python -W error examples.py", folder)


def test_the_type_stubs_accept_the_examples_and_find_mistakes(shell, tmp_path):
    (tmp_path / "examples.py").write_text(Page(ROOT / "docs/python.md").script())
    (tmp_path / "wrong.py").write_text(
        "import sylvite as hl\n"
        "hl.Func().vectorize('x', 8)\n"
        "hl.Func().compute_root().paralel(hl.Var())\n"
        "count: int = hl.Var() + 1\n"
    )
    files = f"examples.py wrong.py '{ROOT}/tests/python/sample_generators.py'"
    report = shell(f"python -m mypy --strict {files}", tmp_path, may_fail=True)
    errors = [line.split(": ")[0] for line in report.splitlines() if ": error:" in line]
    assert errors == ["wrong.py:2", "wrong.py:3", "wrong.py:4"], report


@each(PAGES)
def test_no_block_escapes_by_its_label(page):
    labels = {"cpp", "output", "python", "rules", "console", "sh", "text", "cmake"}
    for block in page.blocks:
        if block.file:
            assert page.commands(), f"no command uses {block.file}"
        else:
            assert block.label in labels, f"line {block.line}"


@each(PAGES)
def test_the_links_lead_somewhere(page):
    for link in page.links():
        name, _, anchor = link.partition("#")
        target = page.path.parent / name if name else page.path
        assert target.exists(), link
        assert not anchor or anchor in Page(target).anchors(), link


def test_the_readme_lists_every_page():
    readme, *others = PAGES
    assert {f"docs/{page.path.name}" for page in others} <= set(readme.links())
