#!/usr/bin/env bash
# Train a starter on any corpora, with the shipped starters' settings. Run it again to resume.
#   train.sh headline CORPUS... -o MODEL
#   train.sh bio POSTS... --profiles BIOS -o MODEL
set -euo pipefail
case "${1:-}" in
bio) settings=(--set epochs=4) ;;
headline)
    settings=(--minutes 80 --set examples_per_corpus=3800 --set least_support=0.6 --set epochs=3
        --set validate_every=10000 --set validation_items=64)
    ;;
*) sed -n '2,4s/^# //p' "$0" >&2 && exit 2 ;;
esac
exec byline train "$1" "${settings[@]}" "${@:2}"
