// Package version says which build of pawl this is. It imports nothing else of pawl.
package version

import (
	"runtime/debug"
	"strings"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// Home is the address of the project.
const Home = "https://github.com/pawl/pawl"

// release is set by the linker in release archives.
var release string

// Ref returns the most exact name that the project's repository has for this build:
// a commit id, else a tag, else "main". A build with local edits names the commit under them.
func Ref() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value
			}
		}
	}
	if tag := "v" + String(); semver.IsValid(tag) && semver.Build(tag) == "" && !module.IsPseudoVersion(tag) {
		return tag
	}
	return "main"
}

// String returns the version without a leading "v", or "devel" for a build that has none.
func String() string {
	if release != "" {
		return strings.TrimPrefix(release, "v")
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "devel"
}
