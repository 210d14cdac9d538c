package deps

import (
	"cmp"
	_ "embed"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
)

var (
	//go:embed doc/weak-integrity.md
	weakIntegrityDoc string
	//go:embed doc/integrity-changed.md
	integrityChangedDoc string
)

var weakIntegrity = &finding.Rule{
	ID:       "deps/weak-integrity",
	Severity: finding.Error,
	Message:  "no strong hash protects this package; lock it again",
	Doc:      weakIntegrityDoc,
	CWE:      494,
}

var integrityChanged = &finding.Rule{
	ID:       "deps/integrity-changed",
	Severity: finding.Error,
	Message:  "the same version has a different hash than before; restore the old one",
	Doc:      integrityChangedDoc,
	CWE:      494,
	Needs:    finding.BaseTree,
}

// checkHashes leaves alone what is on disk, in git or inside another archive.
func (c *check) checkHashes() {
	forgotten := c.forgottenHashes()
	for _, p := range c.Packages {
		if p.Origin != lock.FromRegistry && p.Origin != lock.FromURL {
			continue
		}
		for i := range p.Artifacts {
			if fault, at, severity := hashFault(p, &p.Artifacts[i]); fault != "" {
				if forgotten[p] {
					severity = finding.Warning
				}
				c.report(problem{rule: weakIntegrity, severity: severity, at: at, key: nameAndVersion(p), fault: fault, message: describe(p) + fault + c.relock()})
				if severity == finding.Error {
					break
				}
			}
		}
	}
}

// forgottenHashes returns the packages that npm has recorded with neither an address nor a hash, as it does in bulk when
// it writes its own or Yarn 1's lockfile from node_modules. That does not explain a few of them, and does not excuse the change that brings them.
func (c *check) forgottenHashes() map[*lock.Package]bool {
	const fewest = 10
	if !strings.HasSuffix(c.File.Path, ".json") && (c.File.Name() != "yarn.lock" || strings.Contains(c.File.Text, "\n__metadata:")) {
		return nil
	}
	isBare := func(a *lock.Artifact) bool { return len(a.Hashes) == 0 && a.URL.Text == "" }
	wasBare, bare := map[artifactID]bool{}, map[*lock.Package]bool{}
	if c.base != nil && c.base.lockfile != nil {
		eachPublished(c.base.lockfile, func(id artifactID, _ *lock.Package, a *lock.Artifact) { wasBare[id] = wasBare[id] || isBare(a) })
	}
	eachPublished(c.Lockfile, func(id artifactID, p *lock.Package, a *lock.Artifact) {
		if isBare(a) && (c.base == nil || wasBare[id]) {
			bare[p] = true
		}
	})
	if len(bare) < fewest {
		return nil
	}
	return bare
}

func hashFault(p *lock.Package, a *lock.Artifact) (fault string, at lock.Place, severity finding.Severity) {
	if len(a.Hashes) == 0 {
		switch {
		case p.HashOptional:
			return "", at, 0
		case p.Origin == lock.FromURL:
			// Some package managers record none for an archive that is asked for by address.
			return " has no hash, so its server can change it", cmp.Or(a.At, p.At), finding.Warning
		default:
			return " has no hash, so any archive would be accepted", cmp.Or(a.At, p.At), finding.Error
		}
	}
	digests := map[string]string{}
	for _, hash := range a.Hashes {
		switch earlier := digests[hash.Algorithm]; {
		case hash.Digest == "":
			return " has a malformed hash", hash.At, finding.Error
		case earlier != "" && earlier != hash.Digest:
			return " has two different hashes of one kind, so two archives could be accepted", hash.At, finding.Error
		}
		digests[hash.Algorithm] = hash.Digest
	}
	if !hasStrong(a.Hashes) {
		return " is protected only by SHA-1 or MD5, which can be forged", a.Hashes[0].At, finding.Warning
	}
	return "", at, 0
}

func hasStrong(hashes []lock.Hash) bool {
	return slices.ContainsFunc(hashes, func(h lock.Hash) bool { return !h.Weak() })
}

// artifactID names the bytes that a registry must never change.
type artifactID struct {
	name, version, label string
	// address is set for an archive that is not a registry's, whose version promises nothing.
	address string
}

func eachPublished(l *lock.Lockfile, visit func(artifactID, *lock.Package, *lock.Artifact)) {
	for _, p := range l.Packages {
		for i := range p.Artifacts {
			a := &p.Artifacts[i]
			switch id := (artifactID{name: p.Name, version: p.Version, label: a.Label}); p.Origin {
			case lock.FromURL:
				id.address = a.URL.Text
				fallthrough
			case lock.FromRegistry:
				visit(id, p, a)
			}
		}
	}
}

// checkChangedHashes leaves alone a move to a stronger algorithm, and a version's new files.
func (c *check) checkChangedHashes() {
	if c.base == nil || c.base.lockfile == nil {
		return
	}
	before := map[artifactID][]lock.Hash{}
	eachPublished(c.base.lockfile, func(id artifactID, _ *lock.Package, a *lock.Artifact) {
		const mostHashes = 64
		for _, hash := range a.Hashes {
			if hash.Digest != "" && len(before[id]) < mostHashes {
				before[id] = append(before[id], hash)
			}
		}
	})
	eachPublished(c.Lockfile, func(id artifactID, p *lock.Package, a *lock.Artifact) {
		if hash, changed := changedHash(before[id], a.Hashes); changed {
			c.report(problem{
				rule: integrityChanged, at: hash.At, key: nameAndVersion(p) + " " + a.Label,
				message: describe(p) + " has a different hash than in the base, though a published version never changes; restore the old entry and run `" + c.Repair + "`",
			})
		}
	})
}

// changedHash returns a hash that contradicts the old ones, or that takes the place of a
// stronger one so that the two cannot be compared.
func changedHash(old, current []lock.Hash) (lock.Hash, bool) {
	var strongestOld, strongest lock.Hash
	longer := func(a, b lock.Hash) int { return len(a.Digest) - len(b.Digest) }
	for _, hash := range current {
		sameKind := func(other lock.Hash) bool { return other.Algorithm == hash.Algorithm && other.Variant == hash.Variant }
		same := func(other lock.Hash) bool { return sameKind(other) && other.Digest == hash.Digest }
		if hash.Digest != "" && slices.ContainsFunc(old, sameKind) && !slices.ContainsFunc(old, same) {
			return hash, true
		}
	}
	if len(old) > 0 && len(current) > 0 {
		strongestOld, strongest = slices.MaxFunc(old, longer), slices.MaxFunc(current, longer)
	}
	vouchedFor := slices.ContainsFunc(old, func(h lock.Hash) bool { return h.Digest == strongest.Digest })
	return strongest, strongest.Digest != "" && longer(strongest, strongestOld) < 0 && !vouchedFor
}
