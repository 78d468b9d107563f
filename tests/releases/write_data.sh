#!/usr/bin/env bash
# Lets a release write everything that users keep, and copies that to a folder beside this file.
#
#     tests/releases/write_data.sh CHECKOUT_OF_THE_RELEASE VERSION
#
# Run it once for each release, and never edit what it wrote.
set -euo pipefail
export PYTHONPATH=$(realpath "$1")
data=$(realpath "$(dirname "$0")")/$2
work=/tmp/example # a history holds absolute paths, so this name shows in the data
mkdir "$data" "$work"
trap 'rm -r "$work"' EXIT
cd "$work"

judge() { python -P -m judge "$@"; }
refused() { judge "$@" || [ $? = 1 ]; }

# An instructor's catalogue, with one timed problem. No GPU measured this calibration.
judge new row_max --catalogue course
cat >> course/problems/row_max/problem.yaml <<'END'

libraries: [cub]
speed:
  timed: {rows: 4096, cols: 4096}
  modelled: {rows: 256, cols: 256}
  tiers:
    - {name: pass, ratio: 2, witness: baseline.cu}
    - {name: coalesced, ratio: 0.3, witness: warp_per_row.cu}
END
cat > course/solutions/row_max/accepted/warp_per_row.cu <<'END'
__global__ void row_max(const float* input, float* output, int cols) {
    const float* row = input + (size_t)blockIdx.x * cols;
    float best = row[0];
    for (int i = threadIdx.x; i < cols; i += 32) best = fmaxf(best, row[i]);
    for (int step = 16; step; step /= 2) best = fmaxf(best, __shfl_xor_sync(~0u, best, step));
    if (threadIdx.x == 0) output[blockIdx.x] = best;
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    row_max<<<rows, 32>>>(input, output, cols);
}
END
cat > course/problems.yaml <<'END'
format: 1
problems:
  row_max: {difficulty: medium, points: 20, tags: [reduction]}
tracks:
  week_1: {title: Week 1, problems: [row_max]}
END
python -P - <<'END'
from judge.problem.calibration import store_calibration
from judge.problem.catalogue import find_problem

problem = find_problem("course/problems/row_max")
store_calibration(problem, "Example GPU", {"pass": 2.5, "coalesced": 0.4})
END

# Three results, which also make a learner's history.
mkdir results
cp course/solutions/row_max/accepted/warp_per_row.cu accepted.cu
cat > wrong_answer.cu <<'END'
__global__ void fill(float* output, int rows) {
    for (int i = 0; i < rows; i++) output[i] = i ? NAN : -INFINITY;
}
extern "C" void solve(const float* input, float* output, int rows, int cols) {
    if (rows > 1) fill<<<1, 1>>>(output, rows);
    else cudaMemcpy(output, input, sizeof(float), cudaMemcpyDeviceToDevice);
}
END
cat > race.cu <<'END'
__global__ void row_max(const float* input, float* output, int cols) {
    if (blockIdx.x == 0) output[blockIdx.y] = -1000;
    output[blockIdx.y] = fmaxf(output[blockIdx.y], input[blockIdx.y * cols + blockIdx.x]);
}
extern "C" void solve(const float* input, float* output, int rows, int cols) {
    row_max<<<dim3(cols, rows), 1>>>(input, output, cols);
}
END
export JUDGE_STATE=$work/state JUDGE_CATALOGUE=$work/course
for name in wrong_answer race accepted; do
    refused submit row_max $name.cu --device sim --seed 1 --json > results/$name.json
done
judge hint row_max
judge history --json > history.json
unset JUDGE_CATALOGUE

# An assignment, a class, and the folder that grading wrote.
cat > course/hw1.yaml <<'END'
format: 1
title: Homework 1
device: sim
languages: [cuda]
timezone: America/Chicago
deadline: 2027-03-01 23:59
late: {penalty: 10%, per: day, grace: 15 minutes, cutoff: 3 days}
missing: hold
problems:
  row_max: {points: 20, speed: {pass: 4, coalesced: 8}, libraries: [cub, thrust]}
END
cat > course/hw1.adjustments.yaml <<'END'
format: 1
students:
  bob:
    files: {row_max: final.cu}
    submitted: 2027-03-03 09:00
    extension: 1 day
  cy: {scores: {row_max: 7.5}, note: One value is never compared.}
  di: {total: 0}
END
cat > course/export.csv <<'END'
Student,ID,SIS Login ID,Section,Homework 1 (55)
Points Possible,,,,20
"Lee, Ann",101,ann,A,
"Ray, Bob",102,bob,A,
"Wu, Cy",103,cy,B,
"Fox, Di",104,di,B,
"Kim, Ed",105,ed,B,
END
mkdir -p class/{ann,bob,cy}
cp accepted.cu class/ann/row_max.cu
cp course/solutions/row_max/accepted/baseline.cu class/bob/final.cu
cp course/solutions/row_max/wrong_answer/starts_at_zero.cu class/cy/row_max.cu
judge grade course/hw1.yaml class --out graded --gradebook course/export.csv --jobs 1 --no-similarity

find . -name __pycache__ -prune -exec rm -r {} +
cp -r course results state history.json class graded "$data"
