#!/usr/bin/env bash
# Every timing of docs/performance.md, one after another.
set -euo pipefail
data=${1:?name the folder with dingler/, old-bailey/, reuters/, textbooks/, twain-poe/, entities/ and formats/ as DATA}
mallet=${2:?name the folder of MALLET as MALLET}
cd "$(dirname "$0")/.."

if [ "$3" = full ]; then
    dingler=("$data"/dingler/*.jsonl.xz) every=1 copies=3 sweeps=200 questions=60
else
    dingler=("$data"/dingler/pages-1.jsonl.xz) every=8 copies=1 sweeps=100 questions=20
fi
peers=()
for peer in tomotopy topica; do
    python -c "import $peer" 2>/dev/null && peers+=("$peer")
done
sampler() { python bench/sampler.py "$@" --mallet "$mallet" --peers "${peers[@]}"; }

sampler "${dingler[@]}" --topics 500
sampler "$data/textbooks" --topics 25 200 1000
sampler "$data/twain-poe/twain" --language en --vocabulary words --topics 25 --threads 1 2
python bench/entities.py quality "$data"/entities/*test*
python bench/entities.py speed "${dingler[@]}" --sample 600
python bench/readers.py "$data"

scratch=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; rm -rf "$scratch"' EXIT
python -m bench.whole_build "${dingler[0]}" --every 8 --mallet "$mallet"
python -m bench.whole_build "${dingler[0]}" --every $every --nouns --mallet "$mallet"
for corpus in old-bailey reuters; do
    python -m bench.whole_build "$data/$corpus/pages.jsonl.xz" --language en
done
python -m bench.rebuilding "${dingler[@]}" --every $((every * 10))
python -m bench.rebuilding "${dingler[@]}" --every $every --keep "$scratch/dingler"
python -m bench.commands "$scratch/dingler" Dampf
python -m bench.exports "$scratch/dingler" Dampf

project=$scratch/copies
python bench/replicate.py "$project/pages" $copies "${dingler[@]}"
topoi init "$project" --from "$project/pages" --language de
sed -i.bak "s/^iterations = 1000/iterations = $sweeps/" "$project/corpus.toml"
topoi build "$project"
topoi serve "$project" --port 8765 --no-browser &
until curl --silent --fail --output /dev/null http://127.0.0.1:8765/healthz; do sleep 1; done
python bench/names.py http://127.0.0.1:8765
python bench/portal.py "$project" http://127.0.0.1:8765 --questions $questions
python -m bench.company speed "$project" http://127.0.0.1:8765
# Last, since it saves labels and corrections.
python -m bench.routes http://127.0.0.1:8765 --language de
