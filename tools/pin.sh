#!/bin/sh
# Write requirements.txt from pyproject.toml. Needs uv. Pins that still fit are
# kept; pass --upgrade to move them all to the newest versions.
set -eu
cd "$(dirname "$0")/.."
uv pip compile pyproject.toml --all-extras --universal --python-version 3.15 \
    --quiet --no-annotate --custom-compile-command tools/pin.sh \
    --output-file requirements.txt "$@"
echo "-e ." >> requirements.txt
