#!/usr/bin/env bash
# Installs aste with no extra outside the checkout, and runs the main job there, offline and with an ASCII console.
# Usage: scripts/check_install.sh PYTHON WHEEL_OR_GIT_URL
set -euo pipefail
examples=$(cd "$(dirname "$0")/../examples" && pwd)
base=$(mktemp -d)
trap 'rm -rf "$base"' EXIT
uv venv --quiet --python "$1" "$base/env"
uv pip install --quiet --python "$base/env/bin/python" "$2"
cd "$base"
echo "$(env/bin/python -V): $(du -s --apparent-size --block-size=MB env | cut -f1) installed"

mkdir offline
echo 'import sys; sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and 1 / 0)' \
  > offline/sitecustomize.py
export PYTHONPATH=$base/offline LC_ALL=C PYTHONUTF8=0 PYTHONCOERCECLOCALE=0 PYTHONIOENCODING=ascii
env/bin/python -c 'import importlib.util as u; assert not u.find_spec("torch")'
cp "$examples/reviews.csv" "my café.csv"
env/bin/aste extract --text "The pizza was great but the service was slow." | grep '"pizza".*"service"'
env/bin/aste extract "my café.csv" -o "triplets é.xlsx"
env/bin/aste extract "my café.csv" -o "triplets é.parquet"
env/bin/aste report "triplets é.parquet" -o report.html
env/bin/aste label "my café.csv" -n 5 -o labels.xlsx
env/bin/aste evaluate "$examples/labelled.txt"
env/bin/aste info
