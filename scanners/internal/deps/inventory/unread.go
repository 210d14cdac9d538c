package inventory

import (
	"path"
	"strings"
)

// Unread names the format of a lockfile that pawl has no reader for, and is "" for any other file.
func Unread(name string) string {
	switch base := path.Base(name); base {
	case "bun.lockb":
		return "Bun's binary lockfiles"
	case "vlt-lock.json":
		return "vlt lockfiles"
	case "pixi.lock", "conda-lock.yml", "conda-lock.yaml":
		return "conda lockfiles"
	case "Podfile.lock", "Package.resolved", "Cartfile.resolved":
		return "CocoaPods, SwiftPM and Carthage lockfiles"
	case "cabal.project.freeze", "stack.yaml.lock":
		return "Haskell lockfiles"
	case "Gopkg.lock", "glide.lock":
		return "dep and Glide lockfiles"
	case "flake.lock", "devbox.lock":
		return "Nix lockfiles"
	case ".terraform.lock.hcl":
		return "Terraform lockfiles"
	case "Chart.lock":
		return "Helm lockfiles"
	case "MODULE.bazel.lock", "maven_install.json":
		return "Bazel lockfiles"
	case "paket.lock":
		return "Paket lockfiles"
	case "rebar.lock":
		return "rebar3 lockfiles"
	case "shard.lock":
		return "Shards lockfiles"
	case "cpanfile.snapshot":
		return "Carton lockfiles"
	default:
		if strings.HasSuffix(base, ".py.lock") {
			return "uv's lockfiles for scripts"
		}
		return ""
	}
}
