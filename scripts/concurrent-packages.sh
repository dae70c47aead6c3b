#!/usr/bin/env bash
# Prints the packages whose tests the race detector should run: those that start a goroutine,
# themselves or through internal/base/work.
set -euo pipefail
cd "$(dirname "$0")/.."

starts='^[[:space:]]*go [[:alpha:]_(]|\.(Try)?Go\(|\.AfterFunc\(|work\.InParallel\('
found=false
while IFS='|' read -r package dir tests; do
  if [[ $tests != '[]' ]] && grep -qE --exclude='*_test.go' "$starts" "$dir"/*.go; then
    echo "$package"
    found=true
  fi
done < <(go list -f '{{.ImportPath}}|{{.Dir}}|{{or .TestGoFiles .XTestGoFiles}}' ./...)
if ! $found; then
  echo "concurrent-packages: found no package that starts a goroutine; check the pattern in $0" >&2
  exit 1
fi
