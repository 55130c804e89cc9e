#!/usr/bin/env bash
# Train a starter on any corpora, with the shipped starters' settings. Run it again to resume.
#   train.sh headline CORPUS... -o MODEL
#   train.sh bio POSTS... --profiles BIOS [--ratings RATINGS] -o MODEL
set -euo pipefail
case "${1:-}" in
bio) settings=(--set epochs=2) ;;
headline)
    settings=(--set examples_per_corpus=5500 --set least_support=0.6 --set epochs=1
        --set validate_every=10000 --set validation_items=64)
    ;;
*) sed -n '2,4s/^# //p' "$0" >&2 && exit 2 ;;
esac
exec byline train "$1" "${settings[@]}" "${@:2}"
