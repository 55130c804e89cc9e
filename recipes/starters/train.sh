#!/usr/bin/env bash
# Train both starters, side by side on one thread each: train.sh DATA WORK
# Run it again with the same WORK folder to resume.
set -euo pipefail
data=$1 work=$2
here=$(dirname "$0")
export OMP_NUM_THREADS=1

python "$here/bio_corpus.py" "$data" "$work/corpus"
[ -d "$work/bio" ] || byline train bio "$work/corpus/social-and-blogs.parquet" \
    --profiles "$work/corpus/bio-targets.parquet" -o "$work/bio" --minutes 50 &
bio=$!
[ -d "$work/headline" ] || byline train headline "$data"/headlines/{tech_articles,reddit}.parquet \
    --set examples_per_corpus=7600 -o "$work/headline" --minutes 52
wait "$bio"

for job in bio headline; do
    mkdir -p "$here/../../src/byline/starters/$job"
    cp "$work/$job"/* "$here/../../src/byline/starters/$job"
    cat "$here/$job-card.md" >> "$here/../../src/byline/starters/$job/README.md"
done
