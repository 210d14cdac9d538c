// Package popular knows the most used names of each ecosystem, and finds names that imitate them.
// It may import only internal/.
package popular

import (
	_ "embed"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/pawl/pawl/internal/parse/manifest"
)

// Each list has one name to a line. SOURCES.md says where they come from.
// They are searched in place, so they cost nothing until a name is checked.
var (
	//go:embed npm.txt
	npmNames string
	//go:embed pypi.txt
	pypiNames string
	//go:embed crates.txt
	crateNames string
)

const (
	// shortestTarget keeps out names whose every neighbour is some other word.
	shortestTarget = 5
	// longestGap is the most by which an imitation's length differs, as when it drops separators.
	longestGap = 4
)

// list returns an ecosystem's names, and how many of the first are worth imitating.
// The rest are only known to be no imitations. Only npm's list is in order of use.
func list(ecosystem manifest.Ecosystem) (names string, targets int) {
	switch ecosystem {
	case manifest.NPM:
		return npmNames, 3000
	case manifest.PyPI:
		return pypiNames, math.MaxInt
	default:
		return crateNames, math.MaxInt
	}
}

// canonical returns the form in which the registry compares names.
func canonical(ecosystem manifest.Ecosystem, name string) string {
	if ecosystem == manifest.NPM {
		return name
	}
	return manifest.NormalizePython(name)
}

// Has reports whether the name is on the ecosystem's list.
func Has(ecosystem manifest.Ecosystem, name string) bool {
	names, _ := list(ecosystem)
	name = canonical(ecosystem, name)
	for known := range strings.FieldsSeq(names) {
		if known == name {
			return true
		}
	}
	return false
}

// NearMiss returns a popular name that name is one typo away from. It returns ""
// when there is none, or when name is popular itself.
func NearMiss(ecosystem manifest.Ecosystem, name string) string {
	if Has(ecosystem, name) {
		return ""
	}
	names, targets := list(ecosystem)
	name = canonical(ecosystem, name)
	bare := withoutSeparators(name)
	for target := range strings.FieldsSeq(names) {
		if targets--; targets < 0 {
			break
		}
		if max(len(name)-len(target), len(target)-len(name)) <= longestGap && imitates(name, bare, target) {
			return target
		}
	}
	return ""
}

func imitates(name, bare, target string) bool {
	scope, _, scoped := strings.Cut(name, "/")
	targetScope, _, targetScoped := strings.Cut(target, "/")
	switch {
	case len(target) < shortestTarget:
		return false
	case scoped && scope == targetScope:
		// Only the scope's owner can publish there.
		return false
	case scoped && !targetScoped:
		return false
	case bare == withoutSeparators(target):
		return true
	case scoped:
		return oneSlip(name, target) && len(targetScope) > shortestTarget
	default:
		return oneSlip(name, target) || reordered(name, target)
	}
}

func isSeparator(r rune) bool { return r == '-' || r == '_' || r == '.' || r == '/' || r == '@' }

func withoutSeparators(name string) string {
	return strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// reordered reports whether the names are the same words in another order, as in dateutil-python.
func reordered(name, target string) bool {
	if len(name) != len(target) {
		return false
	}
	a, b := strings.FieldsFunc(name, isSeparator), strings.FieldsFunc(target, isSeparator)
	// a-to-b and b-to-a are both honest.
	if slices.Contains(a, "to") {
		return false
	}
	slices.Sort(a)
	slices.Sort(b)
	return slices.Equal(a, b)
}

// oneSlip reports whether one plausible error of the hand or eye turns target into name.
func oneSlip(name, target string) bool {
	start := 0
	for start < min(len(name), len(target)) && name[start] == target[start] {
		start++
	}
	got, want := name[start:], target[start:]
	for got != "" && want != "" && got[len(got)-1] == want[len(want)-1] {
		got, want = got[:len(got)-1], want[:len(want)-1]
	}
	switch {
	case len(got) > 2 || len(want) > 2:
		return false
	case looksAlike(got, want):
		return true
	case strings.ContainsAny(got+want, "0123456789"):
		// A digit tells versions and sizes apart.
		return false
	case len(got) == 2 && len(want) == 2:
		return got[0] == want[1] && got[1] == want[0]
	case len(got) == 2 || len(want) == 2:
		return false
	case want == "" && start > 0 && got == target[start-1:start], got == "" && start > 0 && want == target[start-1:start]:
		// A letter is doubled, or a double one is single.
		return true
	}
	// A new first letter makes another word (preact, vuex-), and so does any change to a short one.
	word := wordAt(target, start)
	if start == 0 || isSeparator(rune(target[start-1])) || len(word) < shortestTarget {
		return false
	}
	return len(target) > shortestTarget || got == "" || isVowel(got) && isVowel(want)
}

func isVowel(letter string) bool { return strings.ContainsAny(letter, "aeiouy") }

func looksAlike(a, b string) bool {
	switch min(a, b) + " " + max(a, b) {
	case "1 l", "1 i", "I l", "i l", "0 o", "5 s", "m n", "m rn", "vv w", "cl d":
		return true
	}
	return false
}

// wordAt returns the run between separators that holds or ends at the offset.
func wordAt(name string, offset int) string {
	start := strings.LastIndexFunc(name[:offset], isSeparator) + 1
	if end := strings.IndexFunc(name[offset:], isSeparator); end >= 0 {
		return name[start : offset+end]
	}
	return name[start:]
}
