package advisory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/osv-scanner/pkg/models"

	"github.com/pawl/pawl/internal/parse/manifest"
)

// Match is an advisory that affects a version. It is the scanners' Advisory type.
type Match = struct {
	ID      string
	Aliases []string
	// Fixed is the first later version that is not affected, or "".
	Fixed     string
	Malicious bool
	// Notice is the kind of an advisory that only informs, such as "unmaintained".
	Notice string
}

// record is what the index keeps of an advisory for one package.
type record struct {
	ID        string           `json:"id"`
	Aliases   []string         `json:"aliases,omitempty"`
	Malicious bool             `json:"malicious,omitempty"`
	Notice    string           `json:"notice,omitempty"`
	Ranges    [][]models.Event `json:"ranges,omitempty"`
	Versions  []string         `json:"versions,omitempty"`
}

// packageKey spells a name as its registry compares it.
func packageKey(ecosystem models.Ecosystem, name string) string {
	switch ecosystem {
	case models.EcosystemPyPI:
		name = manifest.NormalizePython(name)
	case models.EcosystemNuGet, models.EcosystemPackagist:
		name = strings.ToLower(name)
	}
	return string(ecosystem) + " " + name
}

// match returns the advisories that affect the version, sorted by id.
// Those that are aliases of each other count as one.
func match(records []record, order ordering, version string) []Match {
	var matches []Match
	for _, r := range records {
		affected, fixed := slices.ContainsFunc(r.Versions, func(listed string) bool { return order.same(listed, version) }), ""
		for _, events := range r.Ranges {
			if inside, end := locate(events, order, version); inside {
				affected, fixed = true, order.later(fixed, end)
			}
		}
		if affected {
			matches = absorb(matches, Match{ID: r.ID, Aliases: r.Aliases, Fixed: fixed, Malicious: r.Malicious, Notice: r.Notice}, order)
		}
	}
	slices.SortFunc(matches, func(a, b Match) int { return strings.Compare(a.ID, b.ID) })
	return matches
}

// absorb adds a match, merged with any that share a name with it. The least id names the whole.
func absorb(matches []Match, added Match, order ordering) []Match {
	names := append([]string{added.ID}, added.Aliases...)
	own := slices.Clone(names)
	matches = slices.DeleteFunc(matches, func(m Match) bool {
		related := slices.ContainsFunc(own, func(name string) bool { return name == m.ID || slices.Contains(m.Aliases, name) })
		if related {
			names = append(append(names, m.ID), m.Aliases...)
			added.ID, added.Fixed, added.Malicious = min(added.ID, m.ID), order.later(added.Fixed, m.Fixed), added.Malicious || m.Malicious
			// It stays a notice only if no other database calls it a vulnerability.
			added.Notice = min(added.Notice, m.Notice)
		}
		return related
	})
	slices.Sort(names)
	added.Aliases = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == added.ID })
	return append(matches, added)
}

func eventVersion(e models.Event) string {
	return cmp.Or(e.Introduced, e.Fixed, e.LastAffected, e.Limit)
}

// locate reports whether a range holds the version, and where that stretch of it is fixed.
func locate(events []models.Event, order ordering, version string) (inside bool, fixed string) {
	if !isNumbered(version) {
		// A branch has no place in the order, so only "every version" can hold it.
		return len(events) == 1 && events[0].Introduced == "0", ""
	}
	compare := func(a string, e models.Event) int {
		if e.Introduced == "0" {
			return 1
		}
		return order(a, eventVersion(e))
	}
	slices.SortStableFunc(events, func(a, b models.Event) int {
		if a.Introduced == "0" {
			return -1
		}
		return compare(eventVersion(a), b)
	})
	limited, belowLimit := false, false
	for _, e := range events {
		switch position := compare(version, e); {
		case e.Limit != "":
			limited, belowLimit = true, belowLimit || e.Limit == "*" || position < 0
		case e.Introduced != "" && position >= 0:
			inside = true
		case e.Fixed != "" && position >= 0, e.LastAffected != "" && position > 0:
			inside = false
		case e.Fixed != "" && fixed == "":
			fixed = e.Fixed
		}
	}
	return inside && (!limited || belowLimit), fixed
}
