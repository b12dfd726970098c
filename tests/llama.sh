#!/bin/sh
# A long run: has a real model read a suite's sentences with no help from the grammar, and prints
# the results. It needs llama.cpp's server (conda-forge's llama.cpp has it) and a model in GGUF.
#
#     tests/llama.sh MODEL.gguf SUITE.jsonl > results.jsonl
set -eu
model=${1:?name a model in GGUF} suite=${2:?name a suite}
port=$(python -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
scratch=$(mktemp -d)

llama-server --model "$model" --host 127.0.0.1 --port "$port" --ctx-size 8192 --parallel 1 \
    --threads "${THREADS:-1}" --temp 0 > "$scratch/server.log" 2>&1 &
server=$!
trap 'kill "$server"; rm -rf "$scratch"' EXIT
until curl --noproxy 127.0.0.1 --silent --fail "http://127.0.0.1:$port/health" > /dev/null; do
    kill -0 "$server" || { cat "$scratch/server.log" >&2; exit 1; }
    sleep 1
done

export HEARTH_HOME="$scratch/home" HEARTH_EXECUTOR_DEADLINE=1000 HEARTH_BUS_PATIENCE=1000
export HEARTH_LANGUAGE_MODEL_URL="http://127.0.0.1:$port/v1" HEARTH_LANGUAGE_MODEL_ALONE=true
export HEARTH_LANGUAGE_MODEL_TIMEOUT=900 HEARTH_LANGUAGE_MODEL_TOKENS=600
hearth batch --jobs 1 "$suite"
echo "The server's CPU time: $(ps -o time= -p "$server")" >&2
