package deps

import (
	"cmp"
	"iter"
	"net/netip"
	"strings"

	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

const (
	pypiIndex, pypiFiles = "pypi.org", lock.PyPIFiles
	// yarnHost is Yarn 1's own name for npm's public registry.
	yarnHost = "registry.yarnpkg.com"
)

// hosts is where a lockfile's packages are expected to come from.
type hosts struct {
	configured map[string]bool
	// usual is the registry that most entries use, where "" is the package manager's
	// default. It is nil when there is a tie.
	usual *string
	// mostlyPublic is set when no host serves more entries than npm's public registry seems to.
	mostlyPublic bool
	// fileHosts has, for the host of each further Python index, the one that serves most of its files.
	fileHosts map[string]string
	// before has every host of the base's lockfile, and is nil without one.
	before map[string]bool
}

// expectedHosts judges by the base when there is one, since a change can edit the rest.
func (c *check) expectedHosts() hosts {
	registries, reference := c.registries, c.Lockfile
	h := hosts{configured: map[string]bool{}}
	if c.base != nil {
		registries = c.base.registries
	}
	if c.base != nil && c.base.lockfile != nil {
		h.before = map[string]bool{}
		for _, p := range c.base.lockfile.Packages {
			for address := range addresses(p) {
				h.before[address.Host] = true
			}
			if p.Origin == lock.FromRegistry {
				reference = c.base.lockfile
			}
		}
	}
	if c.Ecosystem == lock.PyPI {
		h.configured[pypiIndex], h.configured[pypiFiles] = true, true
	}
	for _, host := range c.trustedHosts() {
		h.configured[host] = true
	}
	for _, registry := range registries {
		h.configured[lock.ParseAddress(registry.URL.Text).Host] = true
	}
	if c.Ecosystem == lock.Crates && len(registries) == 0 && (c.base == nil || reference != c.Lockfile) {
		for host := range namedRegistries(reference) {
			h.configured[host] = true
		}
	}
	votes := hostVotes(reference, registries)
	h.usual, h.fileHosts = winner(votes), fileHosts(reference)
	if c.Ecosystem == lock.NPM {
		h.notePublic(votes)
	}
	return h
}

// trustedHosts returns the ones in .pawl.toml.
func (c *check) trustedHosts() []string {
	var trusted []string
	for _, host := range c.Settings.RegistryHosts {
		trusted = append(trusted, lock.ParseAddress("https://"+strings.TrimPrefix(host, "https://")).Host)
	}
	return trusted
}

// notePublic allows for the several spellings of npm's public registry, and lets it win a tie.
func (h *hosts) notePublic(votes map[string]int) {
	most := 0
	for _, count := range votes {
		most = max(most, count)
	}
	leaders := map[string]int{}
	for host, count := range votes {
		if count == most && (host == "" || host == yarnHost || looksPublic(host)) {
			h.mostlyPublic = true
			if looksPublic(host) {
				leaders[host] = count
			}
		}
	}
	if h.usual == nil {
		h.usual = winner(leaders)
	}
	if h.mostlyPublic {
		h.configured[yarnHost] = true
	}
}

// looksPublic reports whether a host has the form of npm's public one, registry.NAME.org.
// Anyone can register such a name, so it is never trusted against another that a file spells out.
func looksPublic(host string) bool {
	labels := strings.Split(host, ".")
	return len(labels) == 3 && labels[0] == "registry" && labels[2] == "org"
}

// mayBeDefault reports whether a host could be the registry that the other entries
// leave unsaid, or name in Yarn's way.
func (h hosts) mayBeDefault(host string) bool {
	return h.mostlyPublic && looksPublic(host) && (h.usual == nil || !looksPublic(*h.usual))
}

// namedRegistries yields the hosts behind the registries that a Cargo.toml asks for by name.
// Their addresses are often in the user's own settings, outside the repository.
func namedRegistries(l *lock.Lockfile) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, p := range l.Packages {
			if p.Origin != lock.Project {
				continue
			}
			for _, need := range p.Needs {
				if need.Target == nil || len(need.Accepts) == 0 || need.Accepts[0].Index == "" {
					continue
				}
				// The registry-index key gives an address in place of a name.
				if !yield(cmp.Or(lock.ParseAddress(need.Accepts[0].Index).Host, registryHost(need.Target))) {
					return
				}
			}
		}
	}
}

func (h hosts) allows(p *lock.Package, host string) bool {
	switch {
	case host == "", h.configured[host]:
		return true
	case p.Origin != lock.FromRegistry:
		return h.before == nil || h.before[host]
	case h.usual != nil && *h.usual == host:
		return true
	default:
		// An index may keep its files elsewhere, but cannot vouch for itself.
		index := registryHost(p)
		return p.Index.Text != "" && index != host && h.fileHosts[index] == host
	}
}

func (h hosts) isNew(host string) bool { return h.before != nil && !h.before[host] }

func isLoopback(host string) bool {
	if endpoint, err := netip.ParseAddrPort(host); err == nil {
		return endpoint.Addr().IsLoopback()
	}
	name, _, _ := strings.Cut(host, ":")
	return name == "localhost" || name == "127.0.0.1"
}

// addresses yields everything on the network that a package's entry names.
func addresses(p *lock.Package) iter.Seq2[lock.Address, lock.Place] {
	return func(yield func(lock.Address, lock.Place) bool) {
		if p.Index.Text != "" && !yield(lock.ParseAddress(p.Index.Text), p.Index.At) {
			return
		}
		for i := range p.Artifacts {
			if a := &p.Artifacts[i]; a.URL.Text != "" && !yield(forgeOf(lock.ParseAddress(a.URL.Text)), a.URL.At) {
				return
			}
		}
	}
}

// forgeOf counts a forge's download host as the forge's own.
func forgeOf(address lock.Address) lock.Address {
	if repository, _, ok := address.Snapshot(); ok {
		return repository
	}
	return address
}

// registryHost returns the host of a package's registry, or "" for the default one.
func registryHost(p *lock.Package) string {
	address := p.Index.Text
	// A file with a label is one of several, and may be served from anywhere.
	if address == "" && len(p.Artifacts) > 0 && p.Artifacts[0].Label == "" {
		address = p.Artifacts[0].URL.Text
	}
	return lock.ParseAddress(address).Host
}

// hostVotes counts each registry's packages, but for those that a setting sends to one of their own.
func hostVotes(l *lock.Lockfile, registries []lock.Registry) map[string]int {
	apart := map[[2]string]bool{}
	for _, registry := range registries {
		if registry.Scope != "" || registry.Extra {
			apart[[2]string{lock.ParseAddress(registry.URL.Text).Host, registry.Scope}] = true
		}
	}
	votes := map[string]int{}
	if l.ImplicitRegistry {
		votes[""]++
	}
	for _, p := range l.Packages {
		if p.Origin != lock.FromRegistry {
			continue
		}
		host := registryHost(p)
		scope, _, _ := strings.Cut(p.Name, "/")
		// An entry with neither address nor hash is a broken one, which shows no preference.
		blank := host == "" && (len(p.Artifacts) == 0 || len(p.Artifacts[0].Hashes) == 0)
		if !blank && !apart[[2]string{host, scope}] && !apart[[2]string{host, ""}] {
			votes[host]++
		}
	}
	return votes
}

func fileHosts(l *lock.Lockfile) map[string]string {
	votes := map[string]map[string]int{}
	for _, p := range l.Packages {
		if p.Index.Text == "" {
			continue
		}
		index := registryHost(p)
		if votes[index] == nil {
			votes[index] = map[string]int{}
		}
		for _, a := range p.Artifacts {
			if host := lock.ParseAddress(a.URL.Text).Host; host != pypiFiles {
				votes[index][host]++
			}
		}
	}
	usual := map[string]string{}
	for index, counts := range votes {
		if host := winner(counts); host != nil {
			usual[index] = *host
		}
	}
	return usual
}

// winner returns the key with the most votes, or nil if several have as many.
func winner(votes map[string]int) (best *string) {
	most := 0
	for key, count := range votes {
		switch {
		case count > most:
			best, most = &key, count
		case count == most:
			best = nil
		}
	}
	return best
}
