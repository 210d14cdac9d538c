package manifest

import (
	"path"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
)

// IsRequirements reports whether the slash-separated path is named like a pip
// requirements file: requirements-dev.txt, test_requirements.in, requirements/base.txt.
func IsRequirements(name string) bool {
	if !strings.HasSuffix(name, ".txt") && !strings.HasSuffix(name, ".in") {
		return false
	}
	dir, base := path.Split(name)
	return strings.Contains(base, "requirements") || path.Base(dir) == "requirements"
}

// ParseRequirements reads a pip requirements file. It does not follow -r, and passes
// over lines that name no package, such as options, bare URLs and paths.
func ParseRequirements(text string) ([]Dependency, error) {
	if err := document.CheckConflict(text); err != nil {
		return nil, err
	}
	var dependencies []Dependency
	var index string
	for start := 0; start < len(text); {
		first, whole, length := logicalLine(text[start:])
		if address, ok := indexOption(whole); ok {
			index = address
		}
		whole, _, _ = strings.Cut(whole, " --")
		if d, ok := ParseRequirement(whole); ok {
			d.Span.Start = start + len(first) - len(strings.TrimLeft(first, " \t"))
			d.Span.End = d.Span.Start + len(strings.TrimSpace(first))
			dependencies = append(dependencies, d)
		}
		start += length
	}
	for i := range dependencies {
		dependencies[i].Index = index
	}
	return dependencies, nil
}

// logicalLine joins the lines that backslashes continue, and drops comments.
func logicalLine(text string) (first, whole string, length int) {
	var joined strings.Builder
	for line := range strings.Lines(text) {
		content, continued := strings.CutSuffix(withoutComment(strings.TrimSuffix(line, "\n")), `\`)
		if length == 0 {
			first = content
		}
		length += len(line)
		joined.WriteString(content)
		if !continued {
			break
		}
	}
	return first, strings.ReplaceAll(joined.String(), "\t", " "), length
}

func withoutComment(line string) string {
	for i := range len(line) {
		if line[i] == '#' && (i == 0 || line[i-1] == ' ' || line[i-1] == '\t') {
			return line[:i]
		}
	}
	return line
}

func indexOption(line string) (address string, ok bool) {
	words := strings.Fields(strings.Replace(line, "=", " ", 1))
	if len(words) < 2 || words[0] != "-i" && words[0] != "--index-url" {
		return "", false
	}
	return otherIndex(words[1]), true
}

// otherIndex returns the address of an index, or "" for PyPI's.
func otherIndex(address string) string {
	if IsPyPI(address) {
		return ""
	}
	return address
}

// IsPyPI reports whether the address is that of the public Python index.
func IsPyPI(address string) bool {
	address = strings.TrimSuffix(address, "/")
	return address == "https://pypi.org/simple" || address == "https://pypi.python.org/simple"
}

// ParseRequirement reads one PEP 508 requirement, such as `name[extra]>=1; os_name == "nt"`.
func ParseRequirement(text string) (Dependency, bool) {
	text = strings.TrimSpace(text)
	rest := strings.TrimLeftFunc(text, isNameRune)
	name := text[:len(text)-len(rest)]
	if name == "" || strings.Trim(name, "-_.") != name || isArchiveName(name) {
		return Dependency{}, false
	}
	var extras string
	if rest = strings.TrimSpace(rest); strings.HasPrefix(rest, "[") {
		extras, rest, _ = strings.Cut(rest[1:], "]")
	}
	rest, _, conditional := strings.Cut(rest, ";")
	rest = strings.Trim(rest, " \t()")
	d := Dependency{Ecosystem: PyPI, Spec: Spec{Name: NormalizePython(name)}, Key: name, Conditional: conditional, Extras: extras}
	switch {
	case strings.HasPrefix(rest, "@"):
		d.Location = strings.TrimSpace(rest[1:])
		d.Source = pythonSource(d.Location)
	case rest == "" || strings.ContainsAny(rest[:1], "<>=!~"):
		d.Source, d.Range = Registry, rest
	default:
		return Dependency{}, false
	}
	return d, true
}

func isNameRune(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' || r == '_' || r == '.'
}

func isArchiveName(name string) bool {
	return strings.HasSuffix(name, ".whl") || strings.HasSuffix(name, ".tar.gz") || strings.HasSuffix(name, ".zip")
}

func pythonSource(location string) Source {
	switch {
	case strings.HasPrefix(location, "git+"):
		return Git
	case strings.HasPrefix(location, "http://"), strings.HasPrefix(location, "https://"):
		return URL
	default:
		return Path
	}
}

// NormalizePython returns the form of a Python package's name that PEP 503 compares.
func NormalizePython(name string) string {
	name = strings.ToLower(name)
	if !strings.ContainsAny(name, "_.") && !strings.Contains(name, "--") {
		return name
	}
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' || r == '.' }), "-")
}
