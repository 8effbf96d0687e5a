"""Rewrite the tables of docs/results.md from the runs in results/."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent


def table(match: re.Match[str]) -> str:
    command = [sys.executable, "-X", "utf8", "-m", "aste", "reproduce", *match[1].split(), "--no-run"]
    return f"<!-- {match[1]} -->\n{subprocess.check_output(command, cwd=ROOT, encoding='utf-8')}<!-- end -->"


page = ROOT / "docs/results.md"
text = re.sub(
    r"<!-- (table\d.*?) -->.*?<!-- end -->", table, page.read_text(encoding="utf-8"), flags=re.DOTALL
)
page.write_text(text, encoding="utf-8")
