#!/usr/bin/env bash
# Fills CHARTS/NAME for each row of testdata/takeover/charts.tsv. One that is there already is left alone.
#
#   NAME  CHART_FOLDER                                               a tree of the corpus; it gets the chart alone
#   NAME  CHART_FOLDER  OWNER/REPOSITORY  COMMIT  KUSTOMIZATION  [FLAG]...   another project; it gets the repository's files
#
# The charts belong to their authors, so they stay outside this repository.
set -euo pipefail

corpus=${1:?usage: fetch-charts.sh CORPUS CHARTS}
charts=${2:?usage: fetch-charts.sh CORPUS CHARTS}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$charts"

while IFS=$'\t' read -r name folder repository commit _; do
  [[ ! -d $charts/$name ]] || continue
  if [[ -n $repository ]]; then
    wanted=$commit
  else
    read -r repository commit < <(awk -F '\t' -v tree="$name" '$1 == tree { print $7, $8 }' "$corpus/index.tsv")
    wanted=$commit:$folder
  fi
  echo "Fetching $folder from $repository" >&2
  git init --quiet --bare "$scratch/$name.git"
  git -C "$scratch/$name.git" fetch --quiet --depth=1 "https://github.com/$repository" "$commit"
  mkdir "$scratch/$name"
  git -C "$scratch/$name.git" archive "$wanted" | tar -x -C "$scratch/$name"
  mv "$scratch/$name" "$charts/$name"
done <"$(dirname "$0")/../testdata/takeover/charts.tsv"
