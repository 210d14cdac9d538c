# Merge this into your .golangci.yml, then run `./custom-gcl run`.
version: "2"

linters:
  enable:
    - pawl
  settings:
    custom:
      pawl:
        type: module
        description: Reports unconfined paths and shells on built text.
        settings:
          # Rule ids, or "code" for all four, which is the default.
          rules: [code]
          # Your own functions, as under [code] in .pawl.toml.
          predicates: []
          # sources: [queue.Receive]
          # sinks: ["path:blobs.Put:1"]
          # sanitizers: ["path:safeName"]
          # ignore:
          #   - path: internal/legacy/move.go
          #     rule: code/no-unconfined-path-join
          #     reason: its checksum is shipped, so its bytes cannot change
  exclusions:
    generated: disable # pawl scan reads generated files too.

# By default golangci-lint hides findings that repeat a message or share a line.
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
  uniq-by-line: false
