package deps

import (
	"cmp"
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/manifest"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

//go:embed doc/untrusted-source.md
var untrustedSourceDoc string

var untrustedSource = &finding.Rule{
	ID:       "deps/untrusted-source",
	Severity: finding.Error,
	Message:  "this package comes from a source that the project does not expect; lock it again",
	Doc:      untrustedSourceDoc,
	CWE:      829,
}

// manyEntries is how many entries make a host a second registry, reported once.
const manyEntries = 10

// stray is an address on a host that is not expected.
type stray struct {
	*lock.Package
	at lock.Place
}

// checkSources leaves alone, in a plain scan, the host of a repository or archive that
// a dependent asks for by address.
func (c *check) checkSources() {
	expected := c.expectedHosts()
	unasked := c.unasked()
	strays := map[string][]stray{}
	for _, p := range c.Packages {
		c.checkPinned(p, unasked[p])
		for address, at := range addresses(p) {
			if isPlain(address, expected) {
				c.report(problem{
					rule: untrustedSource, at: at, key: "http " + nameAndVersion(p),
					message: describe(p) + " is fetched over plain http; switch its source to https and run `" + c.Repair + "`",
				})
				break
			}
			if !unasked[p] && !expected.allows(p, address.Host) {
				strays[address.Host] = append(strays[address.Host], stray{p, at})
				break
			}
		}
	}
	for host, entries := range strays {
		// npm can be told to omit addresses, and then one host is all that the file names.
		if c.Layout != lock.Located || len(strays) > 1 || !expected.mayBeDefault(host) || expected.isNew(host) {
			c.reportHost(host, entries, expected)
		}
	}
	c.checkScopes(expected)
	c.checkRegistries(expected, strays)
}

func isPlain(address lock.Address, expected hosts) bool {
	return (address.Scheme == "http" || address.Scheme == "ftp") && (!isLoopback(address.Host) || !expected.configured[address.Host])
}

func (c *check) checkPinned(p *lock.Package, unasked bool) {
	at := p.At
	if len(p.Artifacts) > 0 {
		at = placeOf(p, &p.Artifacts[0])
	}
	switch {
	case unasked:
		c.report(problem{
			rule: untrustedSource, at: at, key: "origin " + nameAndVersion(p),
			message: describe(p) + " is asked for by version, but does not come from a registry" + c.relock(),
		})
	case p.Origin == lock.FromGit && !lock.IsCommit(p.Commit) && !p.ShortCommit:
		c.report(problem{
			rule: untrustedSource, at: at, key: "commit " + nameAndVersion(p),
			message: describe(p) + " comes from git with no commit, so its code can change" + c.relock(),
		})
	}
}

// unasked returns the packages from git, an address or the disk that every dependent
// expects from a registry.
func (c *check) unasked() map[*lock.Package]bool {
	unasked := map[*lock.Package]bool{}
	for _, p := range c.Packages {
		for _, need := range p.Needs {
			if need.Target == nil || !slices.Contains([]lock.Origin{lock.FromURL, lock.FromGit, lock.FromDisk}, need.Target.Origin) {
				continue
			}
			fromRegistry := len(need.Accepts) > 0 && !slices.ContainsFunc(need.Accepts, func(s manifest.Spec) bool { return s.Source != manifest.Registry })
			soFar, seen := unasked[need.Target]
			unasked[need.Target] = fromRegistry && (soFar || !seen) && !c.Unrooted
		}
	}
	return unasked
}

func (c *check) reportHost(host string, entries []stray, expected hosts) {
	isNew := expected.isNew(host)
	doubtful := !isNew && expected.mayBeDefault(host)
	fault := ", which is not a configured registry or the one that the other entries use"
	if isNew {
		fault = ", which the base does not use"
	}
	advice := "; add the host to deps.registry_hosts in .pawl.toml if you trust it, or delete the entry and run `" + c.Repair + "`"
	if mirrored := c.mirrored(host, expected); len(mirrored) > 0 {
		mirror := strconv.Itoa(len(mirrored)) + " packages come from " + quote(*expected.usual) + ", which is not a configured registry"
		if len(entries) >= manyEntries {
			// The key stays the rarer host, so that a baseline does not cover the next one.
			c.report(problem{
				rule: untrustedSource, at: mirrored[0], key: host,
				message: mirror + ", and " + strconv.Itoa(len(entries)) + " from " + quote(host) + "; configure the one that you mean, and lock the others again",
			})
			return
		}
		fault = ", while " + mirror
		advice = "; configure the one that you mean, and lock the others again"
	}
	if len(entries) < manyEntries && !doubtful {
		for _, entry := range entries {
			c.report(problem{
				rule: untrustedSource, at: entry.at, key: host + " " + entry.Name, fault: host,
				message: describe(entry.Package) + " comes from " + quote(host) + fault + advice,
			})
		}
		return
	}
	o := problem{rule: untrustedSource, at: entries[0].at, key: host}
	subject := strconv.Itoa(len(entries)) + " packages come"
	if len(entries) == 1 {
		subject = describe(entries[0].Package) + " comes"
	}
	if o.message = subject + " from " + quote(host) + fault + advice; doubtful {
		o.severity = finding.Warning
	}
	c.report(o)
}

// mirrored returns the entries on the usual host, if no setting names that one and the rarer host seems to be npm's public one.
// Then the majority is as likely to be the mistake: a contributor's own mirror.
func (c *check) mirrored(rarer string, expected hosts) (places []lock.Place) {
	if c.Ecosystem != lock.NPM || !looksPublic(rarer) && rarer != yarnHost || expected.isNew(rarer) ||
		expected.mostlyPublic || expected.usual == nil || expected.configured[*expected.usual] {
		return nil
	}
	for _, p := range c.Packages {
		if p.Origin == lock.FromRegistry && registryHost(p) == *expected.usual {
			places = append(places, placeOf(p, &p.Artifacts[0]))
		}
	}
	return places
}

// checkScopes finds dependency confusion: a scope has a registry of its own,
// and one of its packages is locked from the usual one, where anyone may publish.
func (c *check) checkScopes(expected hosts) {
	own := map[string][]string{}
	for _, registry := range c.registries {
		if settings := registry.URL.At.File; registry.Scope != "" && settings != nil && settings.Dir() == c.File.Dir() {
			own[registry.Scope] = append(own[registry.Scope], lock.ParseAddress(registry.URL.Text).Host)
		}
	}
	// An address from the environment is unknown, and the public registry has several.
	unclear := func(host string) bool {
		return host == "" || strings.Contains(host, "$") || host == yarnHost || looksPublic(host)
	}
	for _, p := range c.Packages {
		scope, _, _ := strings.Cut(p.Name, "/")
		if own[scope] == nil || p.Origin != lock.FromRegistry || p.NamedRegistry != "" || slices.ContainsFunc(own[scope], unclear) {
			continue
		}
		if host := registryHost(p); host != "" && expected.allows(p, host) && !slices.Contains(own[scope], host) && !slices.Contains(c.trustedHosts(), host) {
			c.report(problem{
				rule: untrustedSource, at: placeOf(p, &p.Artifacts[0]), key: host + " " + p.Name,
				message: describe(p) + " comes from " + quote(host) + ", though its scope is set to " + quote(own[scope][0]) + c.relock(),
			})
		}
	}
}

// checkRegistries reports a setting that would redirect entries: those that have no
// address, and those on npm's public host, for which npm substitutes the configured one.
func (c *check) checkRegistries(expected hosts, strays map[string][]stray) {
	redirected := func(p *lock.Package) bool {
		host := registryHost(p)
		return p.Origin == lock.FromRegistry && (host == "" || c.Layout == lock.Located && looksPublic(host))
	}
	if !slices.ContainsFunc(c.Packages, redirected) {
		return
	}
	for _, registry := range c.registries {
		address := lock.ParseAddress(registry.URL.Text)
		o := problem{rule: untrustedSource, at: registry.URL.At, key: address.Host}
		switch {
		case registry.Extra, address.Host == "", isLoopback(address.Host), strays[address.Host] != nil:
			continue
		case address.Scheme == "http":
			o.message = "this registry is reached over plain http; switch it to https"
		case expected.isNew(address.Host) && !expected.configured[address.Host]:
			o.message = "packages would now come from " + quote(address.Host) + ", which the base does not use; add the host to deps.registry_hosts in .pawl.toml if you trust it"
		default:
			continue
		}
		o.at = cmp.Or(o.at, c.Packages[0].At)
		c.report(o)
	}
}
