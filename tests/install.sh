#!/bin/sh
# Installs the built wheel, and then this repository's git URL, each in an empty environment
# outside the checkout, and has each do a chore. A checkout without symlinks builds an empty wheel.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

python -m build --quiet --outdir dist "$checkout"
for source in dist/*.whl "git+file://$checkout"; do
    rm -rf env home cache
    python -m venv env
    env/bin/pip install -q --no-compile -c "$checkout/constraints.txt" "$source"
    HEARTH_HOME=home XDG_CACHE_HOME="$scratch/cache" env/bin/hearth do "feed me"
done
