package lock

import (
	"slices"
	"strconv"
	"strings"

	"deps.dev/util/semver"
)

// longestRange bounds the work spent on one range. Real ones are far shorter.
const longestRange = 1024

// Satisfies reports whether the version is in the range. A range that cannot be read,
// such as an npm tag, accepts everything, as does an unknown version.
func (e Ecosystem) Satisfies(versions, version string) bool {
	if versions == version || versions == "" || versions == "*" || version == "" || len(versions) > longestRange {
		return true
	}
	system := semver.NPM
	switch e {
	case PyPI:
		return satisfiesPython(versions, version)
	case Crates:
		system = semver.Cargo
	}
	if versions[0] == '^' && versions[1:] == version {
		return true
	}
	constraint, err := system.ParseConstraint(versions)
	if err != nil {
		return true
	}
	parsed, err := system.Parse(version)
	return err != nil || constraint.MatchVersion(parsed)
}

// SameVersion reports whether two spellings are one version.
func (e Ecosystem) SameVersion(a, b string) bool {
	if a == b {
		return true
	}
	if e == PyPI {
		x, errX := semver.PyPI.Parse(strings.ReplaceAll(a, "_", "."))
		y, errY := semver.PyPI.Parse(strings.ReplaceAll(b, "_", "."))
		return errX == nil && errY == nil && x.Compare(y) == 0
	}
	// Early npm versions were published as v1.0.0 or 1.0.0beta.
	loosely := func(version string) string {
		version, _, _ = strings.Cut(strings.TrimPrefix(version, "v"), "+")
		if release, tag, _ := strings.Cut(version, "-"); tag != "" && tag[0] > '9' {
			return release + tag
		}
		return version
	}
	return loosely(a) == loosely(b)
}

// PythonVersionKey returns one spelling for the usual ways to write a version, such as 1.0 and 1.0.0.
func PythonVersionKey(version string) string {
	for strings.HasSuffix(version, ".0") {
		version = strings.TrimSuffix(version, ".0")
	}
	return version
}

// satisfiesPython reads PEP 440 specifiers and Poetry's additions to them. It judges by
// order alone, since a resolver may lock a pre-release that no specifier mentions.
func satisfiesPython(versions, version string) bool {
	public, _, _ := strings.Cut(version, "+")
	for alternative := range strings.SplitSeq(strings.ReplaceAll(versions, "||", "|"), "|") {
		if !slices.ContainsFunc(PythonClauses(alternative), func(c PythonClause) bool { return !c.accepts(public) }) {
			return true
		}
	}
	return false
}

// PythonClause is one comparison in a Python specifier.
type PythonClause struct {
	Operator, Version string
}

// PythonClauses splits a specifier at its commas and spaces.
func PythonClauses(specifier string) []PythonClause {
	var clauses []PythonClause
	var operator string
	for _, word := range strings.FieldsFunc(specifier, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' }) {
		version := strings.TrimLeft(word, "<>=!~^")
		operator += word[:len(word)-len(version)]
		if version != "" {
			clauses, operator = append(clauses, PythonClause{operator, version}), ""
		}
	}
	return clauses
}

func (c PythonClause) accepts(version string) bool {
	bound, _, _ := strings.Cut(c.Version, "+")
	bound, wildcard := strings.CutSuffix(bound, ".*")
	parsedBound, errBound := semver.PyPI.Parse(bound)
	parsed, err := semver.PyPI.Parse(version)
	if err != nil || errBound != nil || bound == "*" || strings.Contains(bound+version, "!") {
		return true
	}
	order, release := parsed.Compare(parsedBound), releaseNumbers(bound)
	equal := order == 0 || wildcard && startsWith(version, release)
	switch c.Operator {
	case "!=":
		return !equal
	case "<":
		return order < 0
	case "<=":
		return order < 0 || equal
	case ">":
		return order > 0
	case ">=":
		return order >= 0
	case "~=":
		return order >= 0 && startsWith(version, release[:min(len(release), max(1, len(release)-1))])
	case "~":
		return order >= 0 && startsWith(version, release[:min(len(release), 2)])
	case "^":
		if first := slices.IndexFunc(release, func(n int) bool { return n != 0 }); first >= 0 {
			release = release[:first+1]
		}
		return order >= 0 && startsWith(version, release)
	default:
		return equal
	}
}

// releaseNumbers returns 1, 2 and 3 for "1.2.3rc1".
func releaseNumbers(version string) []int {
	version = strings.TrimPrefix(version, "v")
	var numbers []int
	for part := range strings.SplitSeq(version[:len(version)-len(strings.TrimLeft(version, "0123456789."))], ".") {
		if n, err := strconv.Atoi(part); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

func startsWith(version string, prefix []int) bool {
	padded := append(releaseNumbers(version), make([]int, len(prefix))...)
	return slices.Equal(padded[:len(prefix)], prefix)
}
