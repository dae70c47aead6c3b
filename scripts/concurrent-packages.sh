#!/usr/bin/env bash
# Prints the packages whose tests the race detector should run.
#
# These are the packages that start a goroutine, in their code or their tests, and those that import
# one directly, since they pass it the work. The public packages count if they depend on one at all,
# because their tests drive the code behind them.
set -euo pipefail
cd "$(dirname "$0")/.."

starts='^[[:space:]]*go [[:alpha:]_(]|\.(Try)?Go\(|\.AfterFunc\('
packages=$(go list -f '{{.ImportPath}}|{{.Dir}}|{{join .Imports " "}}|{{join .Deps " "}}|{{or .TestGoFiles .XTestGoFiles}}' ./...)

starters=()
while IFS='|' read -r package dir _; do
  if grep -qE "$starts" "$dir"/*.go; then starters+=("$package"); fi
done <<<"$packages"
if ((${#starters[@]} == 0)); then
  echo "concurrent-packages: found no package that starts a goroutine; check the pattern in $0" >&2
  exit 1
fi

while IFS='|' read -r package _ imports dependencies tests; do
  [[ $tests != '[]' ]] || continue
  [[ $package != */pkg/* ]] || imports=$dependencies
  for starter in "${starters[@]}"; do
    if [[ " $package $imports " == *" $starter "* ]]; then
      echo "$package"
      break
    fi
  done
done <<<"$packages"
