package advisory

import (
	"cmp"
	"strings"

	"deps.dev/util/semver"
	"github.com/google/osv-scanner/pkg/models"

	"github.com/pawl/pawl/internal/text/ascii"
)

// ordering compares two versions of one ecosystem.
type ordering func(a, b string) int

func (order ordering) same(a, b string) bool {
	return a == b || isNumbered(a) && isNumbered(b) && order(a, b) == 0
}

// later returns the later of two versions, either of which may be "".
func (order ordering) later(a, b string) string {
	if a == "" || b != "" && order(a, b) < 0 {
		return b
	}
	return a
}

func orderOf(ecosystem models.Ecosystem) ordering {
	switch ecosystem {
	case models.EcosystemPyPI:
		return bySystem(semver.PyPI)
	case models.EcosystemMaven:
		return bySystem(semver.Maven)
	case models.EcosystemNuGet:
		return bySystem(semver.NuGet)
	case models.EcosystemRubyGems:
		return bySystem(semver.RubyGems)
	case models.EcosystemPackagist, models.EcosystemCRAN:
		return compareLoosely
	case models.EcosystemPub:
		// Pub alone orders by what follows the plus sign.
		return func(a, b string) int { return cmp.Or(compareSemantic(a, b), compareLoosely(a, b)) }
	default:
		return compareSemantic
	}
}

// bySystem falls back on a loose order, since advisories name versions that break the rules.
func bySystem(system semver.System) ordering {
	return func(a, b string) int {
		// A wildcard is no version, and can crash the library's NuGet parser.
		if strings.Contains(a, "*") || strings.Contains(b, "*") {
			return compareLoosely(a, b)
		}
		x, errX := system.Parse(a)
		y, errY := system.Parse(b)
		if errX != nil || errY != nil {
			return compareLoosely(a, b)
		}
		return x.Compare(y)
	}
}

func isNumbered(version string) bool {
	version = strings.TrimLeft(version, "vV")
	return version != "" && ascii.IsDigit(version[0])
}

// compareSemantic is the order of Semantic Versioning, for any number of components.
func compareSemantic(a, b string) int {
	split := func(version string) (release, tag string) {
		version, _, _ = strings.Cut(version, "+")
		release, tag, _ = strings.Cut(version, "-")
		return release, tag
	}
	releaseA, tagA := split(a)
	releaseB, tagB := split(b)
	if order := compareLoosely(releaseA, releaseB); order != 0 || tagA == tagB {
		return order
	}
	if tagA == "" || tagB == "" {
		return cmp.Compare(tagB, tagA)
	}
	for tagA != "" && tagB != "" {
		var x, y string
		x, tagA, _ = strings.Cut(tagA, ".")
		y, tagB, _ = strings.Cut(tagB, ".")
		if order := compareIdentifiers(x, y); order != 0 {
			return order
		}
	}
	return cmp.Compare(tagA, tagB)
}

// compareIdentifiers puts numbers, in their own order, before words.
func compareIdentifiers(x, y string) int {
	switch wordX, wordY := strings.Trim(x, "0123456789") != "", strings.Trim(y, "0123456789") != ""; {
	case wordX && wordY:
		return strings.Compare(x, y)
	case wordX:
		return 1
	case wordY:
		return -1
	default:
		return compareNumbers(x, y)
	}
}

func compareNumbers(x, y string) int {
	x, y = strings.TrimLeft(x, "0"), strings.TrimLeft(y, "0")
	return cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(x, y))
}

// compareLoosely compares runs of digits and of letters in turn, as Composer does.
// A word marks a pre-release, unless it is one for a patch.
func compareLoosely(a, b string) int {
	a, b = strings.TrimLeft(a, "vV"), strings.TrimLeft(b, "vV")
	for a != "" || b != "" {
		var x, y string
		x, a = nextRun(a)
		y, b = nextRun(b)
		rankX, rankY := rank(x), rank(y)
		if order := cmp.Compare(rankX, rankY); order != 0 {
			return order
		}
		if rankX == numberRank {
			if order := compareNumbers(x, y); order != 0 {
				return order
			}
		}
	}
	return 0
}

// nextRun returns the first run of digits or of letters, which is "" at the end.
func nextRun(text string) (run, rest string) {
	isLetter := func(c byte) bool { return 'a' <= c|' ' && c|' ' <= 'z' }
	for text != "" && !ascii.IsDigit(text[0]) && !isLetter(text[0]) {
		text = text[1:]
	}
	end := 0
	for end < len(text) && (ascii.IsDigit(text[0]) && ascii.IsDigit(text[end]) || isLetter(text[0]) && isLetter(text[end])) {
		end++
	}
	return text[:end], text[end:]
}

const numberRank = 5

func rank(run string) int {
	if run == "" || ascii.IsDigit(run[0]) {
		return numberRank
	}
	switch strings.ToLower(run) {
	case "dev":
		return 1
	case "a", "alpha":
		return 2
	case "b", "beta":
		return 3
	case "c", "rc":
		return 4
	case "p", "pl", "patch", "post":
		return numberRank + 1
	default:
		return 0
	}
}
