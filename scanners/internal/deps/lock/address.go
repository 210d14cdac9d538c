package lock

import (
	"net/url"
	"path"
	"strings"
)

// Address is a URL as a package manager would follow it.
type Address struct {
	// Scheme is in lower case, without a prefix such as "git+" or "sparse+".
	Scheme string
	// Host is in lower case, with any port but the scheme's own.
	Host string
	// Path is decoded and cleaned.
	Path     string
	Fragment string
}

// ParseAddress reads a URL, scp's form of one, or npm's shorthand for a repository.
// It follows browsers and Node rather than net/url, which refuses addresses that they
// accept: a backslash ends the host, for one.
func ParseAddress(raw string) Address {
	var a Address
	raw, a.Fragment, _ = strings.Cut(strings.TrimSpace(raw), "#")
	raw, _, _ = strings.Cut(raw, "?")
	scheme, rest, found := strings.Cut(strings.ReplaceAll(raw, `\`, "/"), ":")
	a.Scheme = strings.ToLower(scheme[strings.LastIndexByte(scheme, '+')+1:])
	switch forge := ForgeHost(a.Scheme); {
	case !found && !strings.HasPrefix(scheme, "//"):
		return Address{Path: scheme, Fragment: a.Fragment}
	case !found:
		a.Scheme, rest = "", scheme
	case a.Scheme == "file":
		a.Path = rest
		return a
	case forge != "":
		a.Scheme, rest = "https", forge+"/"+rest
	case strings.Contains(scheme, "@"):
		a.Scheme, rest = "ssh", scheme+"/"+rest
	}
	authority, rest, _ := strings.Cut(strings.TrimLeft(rest, "/"), "/")
	a.Host = authority[strings.LastIndexByte(authority, '@')+1:]
	if host, port, ok := strings.Cut(a.Host, ":"); ok && !strings.HasPrefix(host, "[") && strings.Trim(port, "0123456789") != "" {
		a.Host, rest = host, port+"/"+rest
	}
	a.Host = strings.TrimSuffix(strings.ToLower(a.Host), defaultPort(a.Scheme))
	if decoded, err := url.PathUnescape(rest); err == nil {
		rest = decoded
	}
	a.Path = path.Clean("/" + rest)
	return a
}

// ForgeHost returns the host that a prefix such as "github" stands for, or "".
func ForgeHost(shorthand string) string {
	switch shorthand {
	case "github":
		return "github.com"
	case "gitlab":
		return "gitlab.com"
	case "bitbucket":
		return "bitbucket.org"
	case "gist":
		return "gist.github.com"
	default:
		return ""
	}
}

func defaultPort(scheme string) string {
	switch scheme {
	case "http":
		return ":80"
	case "ssh":
		return ":22"
	default:
		return ":443"
	}
}

// Snapshot takes apart the address of a forge's archive of one revision,
// which Yarn and pnpm record in place of the repository's own.
func (a Address) Snapshot() (repository Address, revision string, ok bool) {
	var name string
	switch a.Host {
	case "codeload.github.com":
		a.Host = "github.com"
		name, revision, ok = strings.Cut(a.Path, "/tar.gz/")
	case "bitbucket.org":
		name, revision, ok = strings.Cut(strings.TrimSuffix(a.Path, ".tar.gz"), "/get/")
	case "gitlab.com":
		name, revision, ok = strings.Cut(a.Path, "/-/archive/")
		revision, _, _ = strings.Cut(revision, "/")
	}
	a.Path = name
	return a, revision, ok
}

// Repository returns one spelling for all the addresses of a git repository.
func (a Address) Repository() string {
	if repository, _, ok := a.Snapshot(); ok {
		a = repository
	}
	name, _, _ := strings.Cut(a.Path, "@")
	name, _, _ = strings.Cut(name, "/tree/")
	return strings.TrimPrefix(a.Host, "www.") + strings.TrimSuffix(strings.ToLower(name), ".git")
}

// Revision returns "branch=main" for "URL?branch=main#COMMIT", and likewise a tag or rev,
// as Cargo and uv record them.
func Revision(source string) string {
	source, _, _ = strings.Cut(source, "#")
	_, query, _ := strings.Cut(source, "?")
	for parameter := range strings.SplitSeq(query, "&") {
		if kind, _, _ := strings.Cut(parameter, "="); kind != "branch" && kind != "tag" && kind != "rev" {
			continue
		}
		if decoded, err := url.PathUnescape(parameter); err == nil {
			return decoded
		}
		return parameter
	}
	return ""
}
