#!/usr/bin/env bash
# Rebuild the shipped starters, side by side on one thread each: shipped.sh DATA WORK
# Run it again with the same WORK folder to resume.
set -euo pipefail
data=$1 work=$2
here=$(dirname "$0")
starters=$here/../../src/byline/starters
export OMP_NUM_THREADS=1

python "$here/corpora.py" "$data" "$work"
[ -d "$work/bio" ] || "$here/train.sh" bio "$work/accounts.parquet" --profiles "$work/bio-targets.parquet" \
    --ratings "$work/ratings.parquet" -o "$work/bio" &
bio=$!
# The fictional blogs are few, and so count twice with each title.
[ -d "$work/headline" ] || "$here/train.sh" headline "$data"/headlines/{tech_articles,reddit}.parquet \
    "$work"/{blog-feeds,fictional-blogs{,,-retitled,-retitled}}.parquet -o "$work/headline"
wait "$bio"

for job in bio headline; do
    cp "$work/$job"/* "$starters/$job"
    cat "$here/$job-card.md" >> "$starters/$job/README.md"
done
python "$here/popularity.py" -o "$starters/popularity.json" \
    --posts "$data/headlines/reddit.parquet" --pairs "$data/popularity/headline_pairs.parquet"
