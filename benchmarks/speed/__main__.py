"""Times every interface, the limit and the peer. Run it on Linux, with nothing else running."""

import argparse
import sys
from pathlib import Path

import cluster
import commands
import library
import limit
import peer
import report
import service

SECTIONS = {
    "limit": limit.measure,
    "library": library.measure,
    "start": commands.measure_start,
    "formats": commands.measure_formats,
    "commands": commands.measure_others,
    "report": report.measure,
    "spacy": library.measure_spacy,
    "service": service.measure,
    "peer": lambda: peer.measure(arguments.pyabsa),
    "ray": cluster.measure,
}

parser = argparse.ArgumentParser("python benchmarks/speed", description=__doc__)
parser.add_argument("sections", nargs="*", help=f"any of: {', '.join(SECTIONS)} (default: all)")
parser.add_argument("--pyabsa", type=Path, metavar="PYTHON", help="the interpreter of PyABSA's environment")
arguments = parser.parse_args()
if unknown := set(arguments.sections) - SECTIONS.keys():
    parser.error(f"there is no section {min(unknown)}")
sys.stdout.reconfigure(line_buffering=True)
for name in arguments.sections or SECTIONS:
    print(f"\n## {name}")
    SECTIONS[name]()
