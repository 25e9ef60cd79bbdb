#!/usr/bin/env bash
# Writes the stored run of the given name: every kind of plan and of attachment.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
crescent=${CRESCENT:-$here/../../../.venv/bin/crescent}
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
"$crescent" nightly --data "$data" --reports "$scratch" --date 2027-01-06 --per-level any=1 --jobs 1
"$crescent" nightly --data "$data" --reports "$scratch" --date 2027-01-07 --deals 4 --daily days --jobs 1
"$crescent" deal --data "$data" --keep --seed 2 --difficulty 10 --count 2 --jobs 1
"$crescent" withdraw any:2 --data "$data" --reason "Жалоба игрока"
"$crescent" collect first any:3 any:1 --data "$data" --title "First steps" --title-ru "Первые шаги"
{
    echo "player,deal,won"
    "$crescent" find --data "$data" --limit 4 --json | cut -d '"' -f 4 | while read -r deal; do
        printf 'strong,%s,yes\nweak,%s,no\n' "$deal" "$deal"
    done
} | "$crescent" rate - --data "$data" --keep
rm -f "$data/.lock"
