#!/usr/bin/env bash
# The action's first step. It downloads the binary that was released for the action's own ref, checks it,
# and sets the output "binary". Where no such binary exists it sets nothing, and the action compiles one.
#
# It has to run under macOS's bash 3.2, and under Git for Windows.
set -euo pipefail

repository=${GITHUB_SERVER_URL:-}/$ACTION_REPOSITORY
version_tag='^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$'
remedy="Run the job again, or set the input compile to true."

give_up() {
  echo "$* chartpack is compiled instead."
  exit 0
}

fail() {
  echo "::error::$*"
  exit 1
}

# tags_at_ref prints the version tags of the commit that the ref names: releases before prereleases, the highest first.
tags_at_ref() {
  GIT_TERMINAL_PROMPT=0 git -c credential.helper= -c http.lowSpeedLimit=1 -c http.lowSpeedTime=30 \
    ls-remote --heads --tags --sort=-version:refname "$repository" |
    awk '
      # The line that ends in ^{} has the commit of an annotated tag.
      sub(/\^\{\}$/, "", $2) { peeled[$2] = $1; next }
      { names[++count] = $2; id[$2] = $1 }
      END {
        for (name in peeled) id[name] = peeled[name]
        ref = ENVIRON["ACTION_REF"]
        commit = tolower(ref)
        if (("refs/heads/" ref) in id) commit = id["refs/heads/" ref]
        if (("refs/tags/" ref) in id) commit = id["refs/tags/" ref]
        for (prerelease = 0; prerelease <= 1; prerelease++)
          for (i = 1; i <= count; i++)
            if (id[names[i]] "" == commit "" && (names[i] ~ /-/) == prerelease && sub(/^refs\/tags\//, "", names[i])) {
              print names[i]
            }
      }'
}

# fetch TAG FILE returns 1 if the release has no such file. Any other failure ends the script.
fetch() {
  local url=$repository/releases/download/$1/$2 answer
  answer=$(curl --silent --show-error --location --retry 2 --connect-timeout 20 --speed-limit 1 --speed-time 60 \
    --output "$2" --write-out '%{http_code} %{content_type}' "$url") || fail "$url could not be downloaded. $remedy"
  case $answer in
    # A private GitHub Enterprise Server answers with its login page.
    404* | "200 text/html"*) return 1 ;;
    200*) ;;
    *) fail "$url answered with status ${answer%% *}. $remedy" ;;
  esac
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

case $INPUT_COMPILE in
  [Tt]rue | TRUE) give_up "The input compile is true, so" ;;
  [Ff]alse | FALSE | "") ;;
  *) fail "The input compile must be true or false." ;;
esac
[[ $ACTION_REPOSITORY && $ACTION_REF ]] || give_up "The action runs from a local folder, so"

case $RUNNER_OS in
  Linux) os=linux extension=tar.gz program=chartpack unpack=(tar -xzf) ;;
  macOS) os=darwin extension=tar.gz program=chartpack unpack=(tar -xzf) ;;
  Windows) os=windows extension=zip program=chartpack.exe unpack=(unzip -q) ;;
  *) give_up "No binary is released for $RUNNER_OS, so" ;;
esac
case $RUNNER_ARCH in
  X64) arch=amd64 ;;
  ARM64) arch=arm64 ;;
  *) give_up "No binary is released for $RUNNER_ARCH, so" ;;
esac
for tool in curl "${unpack[0]}"; do
  command -v "$tool" >/dev/null || give_up "::warning::The runner lacks $tool, so"
done

# tar would take the drive of a Windows path for a host, so the files are named without their folder.
folder=$(mktemp -d "$RUNNER_TEMP/chartpack-release.XXXXXX")
cd "$folder"

if [[ $ACTION_REF =~ $version_tag ]]; then
  tags=$ACTION_REF
else
  tags=$(tags_at_ref) || give_up "::warning::The tags of $repository could not be listed, so"
fi

for tag in $tags; do
  [[ $tag =~ $version_tag ]] || continue
  archive=chartpack_${tag#v}_${os}_$arch.$extension
  fetch "$tag" "$archive" || continue
  fetch "$tag" checksums.txt || fail "The release $tag has no checksums.txt, so $archive cannot be checked. $remedy"
  want=$(awk -v file="$archive" '$2 == file { print $1 }' checksums.txt)
  got=$(sha256 <"$archive")
  [[ $want ]] || fail "The checksums.txt of $tag does not list $archive, so it cannot be checked. $remedy"
  [[ $got == "$want" ]] || fail "$archive has the checksum $got, but the release $tag lists $want. It was not run. $remedy"
  "${unpack[@]}" "$archive" "$program"
  echo "Downloaded $archive, whose checksum is $got."
  echo "binary=$folder/$program" >>"$GITHUB_OUTPUT"
  exit 0
done
give_up "No binary for $os/$arch is released at $ACTION_REF, so"
