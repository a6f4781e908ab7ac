"""Tables of measurements that keep their place in the docs."""

import re
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
Rows = Sequence[Sequence[str]]  # the first is the header


def markdown(rows: Rows) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]))


def write_block(name: str, content: str) -> None:
    """Replace what stands between `<!-- name -->` and `<!-- end -->` in the README and docs."""
    block = re.compile(rf"(?<=<!-- {re.escape(name)} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        text = path.read_text(encoding="utf-8")
        if block.search(text):
            path.write_text(block.sub(lambda _: f"\n{content}\n\n", text, count=1), encoding="utf-8")
