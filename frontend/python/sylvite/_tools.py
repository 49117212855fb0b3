"""Puts the programs that come in the wheel on the path."""

import os
import sys
from pathlib import Path
from typing import NoReturn


def _run(name: str) -> NoReturn:
    program = Path(__file__).parent / "bin" / name
    os.execv(program, [name, *sys.argv[1:]])


def rulegen() -> NoReturn:
    _run("rulegen")


def sylvite() -> NoReturn:
    _run("sylvite")
