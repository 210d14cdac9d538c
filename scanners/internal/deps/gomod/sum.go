package gomod

import (
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/scanners/internal/deps/lock"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// go.sum hashes two things for each module.
const codeLabel, modLabel = "code", "go.mod"

type sumLine struct {
	module      module.Version
	label, hash string
	span        scan.Span
}

func parseSum(text string) ([]sumLine, error) {
	if err := document.CheckConflict(text); err != nil {
		return nil, err
	}
	lines := make([]sumLine, 0, strings.Count(text, " h1:"))
	offset := 0
	for line := range strings.Lines(text) {
		span := scan.Span{Start: offset, End: offset + len(strings.TrimRight(line, " \t\n"))}
		offset += len(line)
		switch words := strings.Fields(line); len(words) {
		case 0:
		case 3:
			if words[0][0] < ' ' || words[0][0] == '<' {
				return nil, &document.Error{Offset: span.Start, Cause: "a line does not start with a module"}
			}
			version, isMod := strings.CutSuffix(words[1], "/go.mod")
			parsed := sumLine{module: module.Version{Path: words[0], Version: version}, label: codeLabel, hash: words[2], span: span}
			if isMod {
				parsed.label = modLabel
			}
			lines = append(lines, parsed)
		default:
			return nil, &document.Error{Offset: span.Start, Cause: "a line is not a module, a version and a hash, as if truncated"}
		}
	}
	return lines, nil
}

func (line sumLine) addTo(p *lock.Package, file *scan.File) {
	at := lock.Place{File: file, Span: line.span}
	algorithm, digest, _ := strings.Cut(line.hash, ":")
	i := slices.IndexFunc(p.Artifacts, func(a lock.Artifact) bool { return a.Label == line.label })
	if i < 0 {
		i, p.Artifacts = len(p.Artifacts), append(p.Artifacts, lock.Artifact{Label: line.label, At: at})
	}
	p.Artifacts[i].Hashes = append(p.Artifacts[i].Hashes, lock.Base64Hash(algorithm, digest, at))
}

func hasArtifact(p *lock.Package, label string) bool {
	return p != nil && slices.ContainsFunc(p.Artifacts, func(a lock.Artifact) bool { return a.Label == label })
}
