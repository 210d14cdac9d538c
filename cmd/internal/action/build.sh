#!/usr/bin/env bash
# Builds the Action's program from the source that the workflow pinned.
#   build.sh name    sets the step outputs "key" and "folder", from a hash of that source, and "cache"
#   build.sh build   builds into $PAWL_FOLDER
set -euo pipefail
cd "$GITHUB_ACTION_PATH"

case $1 in
name)
  # A branch or tag can move, so the cache goes by content. git is the one hasher that every runner has.
  files=$(find . -name .git -prune -o -type f -print | LC_ALL=C sort)
  hash=$({ echo "$files"; tr '\n' '\0' <<<"$files" | xargs -0 cat; } | git hash-object --stdin)
  {
    echo "key=pawl-$RUNNER_OS-$RUNNER_ARCH-$hash"
    echo "cache=${PAWL_CACHE:-false}"
    echo "folder=$RUNNER_TEMP/pawl-$hash"
  } >>"$GITHUB_OUTPUT"
  ;;
build)
  # The job's own Go settings are for its code, not for pawl's.
  unset GOOS GOARCH
  GOWORK=off GOFLAGS=-buildvcs=false CGO_ENABLED=0 go build -o "$PAWL_FOLDER/" ./cmd/internal/action
  ;;
*)
  echo "usage: build.sh name|build" >&2
  exit 2
  ;;
esac
