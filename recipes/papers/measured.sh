#!/usr/bin/env bash
# The runs behind docs/reproduction.md, in about three hours on one core: measured.sh DATA WORK
# Run it again with the same WORK folder to resume.
set -euo pipefail
data=$1 work=$2
here=$(dirname "$0")
size=(--set training_examples=800 --set epochs=1 --set batch_size=8 --set source_tokens=256 --set validation_items=8)
small=(--baseline t5=google-t5/t5-small --baseline bertext=sentence-transformers/all-MiniLM-L6-v2)

for experiment in ablation baselines bands topics; do
    python "$here/utged.py" "$experiment" "$data/bios/social-posts.parquet" \
        --profiles "$data/bios/social-profiles.parquet" -o "$work/social" "${size[@]}" "${small[@]}" --skip pegasus-x
done

useperl=("$data/headlines/useperl.parquet" -o "$work/useperl" "${size[@]}")
python "$here/mebart.py" parts "${useperl[@]}" --limit 300 --split validation
python "$here/mebart.py" ablation "${useperl[@]}" --limit 300
python "$here/mebart.py" baselines "${useperl[@]}" --limit 200 "${small[@]}" --skip pegasus

python "$here/mebart.py" pair "$data/headlines/xiaohongshu.parquet" -o "$work/xiaohongshu" "${size[@]}" \
    --limit 200 --set target_tokens=64 --set style_tokens=128
