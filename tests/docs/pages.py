"""Reads the manual's examples. The label of a fenced block says how it is tested.

cpp       Statements. Those of a page run in order in one function, and may hide earlier names.
output    Something that the page's statements print.
python    A part of the page's one script.
rules     Passes `rulegen check`.
console   Each `$` line is run and prints what follows it. `cat` of a new file gives its contents.

A block whose first line is a comment that names a file is saved as that file, for `console` to use.
Other blocks of `cmake`, `sh` and `text` are not run. In what is printed, `...` stands for any text.
"""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

FENCED = re.compile(r"^(?P<indent> *)```(?P<label>.*?)\n(?P<text>.*?)^ *```$", re.M | re.S)
FILE_NAME = re.compile(r"(?://|#) ([\w.]+\.(?:c|cpp|py|rules|txt))\n")


@dataclass
class Block:
    label: str
    line: int
    text: str
    file: str | None


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        text = path.read_text()
        self.prose = FENCED.sub("", text)
        self.blocks = []
        for fenced in FENCED.finditer(text):
            line = text.count("\n", 0, fenced.start("text")) + 1
            body = re.sub(f"(?m)^{fenced['indent']}", "", fenced["text"])
            named = FILE_NAME.match(body)
            self.blocks.append(Block(fenced["label"], line, body, named[1] if named else None))

    def examples(self, label: str) -> list[Block]:
        return [block for block in self.blocks if block.label == label and not block.file]

    def script(self) -> str:
        return "\n".join(block.text for block in self.examples("python"))

    def commands(self) -> list[tuple[str, str]]:
        """Each command, and what it prints."""
        session = "".join(block.text for block in self.examples("console"))
        return re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", session)

    def links(self) -> list[str]:
        return re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", self.prose))

    def anchors(self) -> list[str]:
        headings = re.findall(r"(?m)^#+ (.*)", self.prose)
        return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def matches(text: str, shown: str) -> bool:
    return re.fullmatch(".*?".join(map(re.escape, shown.split("..."))), text, re.S) is not None


def program_of(pages: list[Page]) -> str:
    """C++ that runs the statements of the page that its argument names."""
    headers = ["<sylvite/sylvite.h>", "<cassert>", "<iostream>"]
    body = ""
    for page in pages:
        blocks = page.examples("cpp")
        body += f'if (argv[1] == std::string("{page.path.name}")) {{\n'
        for block in blocks:
            headers += re.findall(r"(?m)^#include (.*)", block.text)
            statements = re.sub(r"(?m)^#include .*", "", block.text)
            body += f'{{\n#line {block.line} "{page.path.name}"\n{statements}'
        body += "}" * len(blocks) + "return 0;}\n"
    includes = "".join(f"#include {header}\n" for header in headers)
    return f"{includes}using namespace sylvite;\nint main(int, char** argv) {{\n{body}return 1;}}\n"


PAGES = [Page(path) for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]]
