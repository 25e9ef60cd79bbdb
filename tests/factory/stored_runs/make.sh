#!/usr/bin/env bash
# Writes the stored run of the given name: a build, a night and an import.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
crescent=$here/../../../.venv/bin/crescent
data=$here/${1:?give the name of the run, such as format-2}
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

rm -rf "$data"
"$crescent" build --data "$data" --reports "$scratch" --seed 1 --deals 16 --jobs 1
"$crescent" nightly --data "$data" --reports "$scratch" --date 2027-01-05 --deals 8 --jobs 1
{
    echo "name,board"
    for game in 1 2; do echo "PySolFC game $game,$("$crescent" deal --pysol $game)"; done
} | "$crescent" import - --data "$data" --jobs 1
rm -f "$data/.lock"
