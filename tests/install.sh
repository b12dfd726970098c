#!/bin/sh
# Installs the built wheel, and then this repository's git URL, each in an empty environment
# outside the checkout, and has each do a chore. A checkout without symlinks builds an empty wheel.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fresh() { HEARTH_HOME=home XDG_CACHE_HOME="$scratch/cache" PATH="$scratch/env/bin:$PATH" "$@"; }

python -m build --quiet --outdir dist "$checkout"
for source in dist/*.whl "git+file://$checkout"; do
    rm -rf env home cache
    python -m venv env
    env/bin/pip install -q --no-compile -c "$checkout/constraints.txt" "$source" mcp unified-planning
    fresh hearth do "feed me"
    fresh hearth home > /dev/null
    fresh hearth mcp < /dev/null
    fresh python -c '
import hearth, hearth.engine, hearth.world
assert hearth.check("\n".join(hearth.plan(text="turn on the tv").words)).valid'
done
