#!/usr/bin/env bash
# Sets up .venv with everything that the tests need, and runs them. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
[ -d .venv ] || "${PYTHON:-python3}" -m venv .venv
. .venv/bin/activate
python -m pip install --quiet uv torch==2.13.0
uv pip install --quiet --editable ".[dev]"
unset PYTHONDONTWRITEBYTECODE  # Many tests start a process, and each would compile the libraries anew.
pytest "$@"
