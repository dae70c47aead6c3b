# Builds a release's files into dist/. .github/workflows/release.yml attests and publishes them.
version: 2
project_name: chartpack

builds:
  - main: ./cmd/chartpack
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

# .github/download.sh and users' scripts rely on these names.
archives:
  - name_template: "chartpack_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    # Fixed times and owners make a rerun give the same archives.
    builds_info: {owner: root, group: root, mode: 0755, mtime: "{{ .CommitDate }}"}
    files:
      - src: LICENSE
        info: {owner: root, group: root, mode: 0644, mtime: "{{ .CommitDate }}"}

checksum:
  name_template: checksums.txt

sboms:
  - artifacts: archive
    args: ["$artifact", "--output", "spdx-json=$document"]
    env: [SYFT_CHECK_FOR_APP_UPDATE=false]

changelog:
  disable: true

release:
  disable: true
