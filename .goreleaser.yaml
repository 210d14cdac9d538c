version: 2
project_name: pawl

before:
  hooks:
    - go mod vendor -o .third-party # for the licences of what the binaries hold

builds:
  - &binary
    id: pawl
    main: ./cmd/pawl
    binary: pawl
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/pawl/pawl/cmd/internal/version.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *binary
    id: pawl-vet
    main: ./cmd/pawl-vet
    binary: pawl-vet

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - "{LICENSE,README.md,SECURITY.md,CONTRIBUTING.md}"
      - docs/*
      - src: ".third-party/**/{LICENSE,LICENCE,COPYING,NOTICE}*"
        dst: licenses

checksum:
  name_template: checksums.txt

changelog:
  use: git
