package engine

import (
	"strings"

	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

// valueEnd returns where a secret may really end. A rule stops at a space or a comma, but if
// the secret starts a setting's value, what reads the file may take the rest of the line too.
func valueEnd(file *scan.File, secret scan.Span) int {
	const longestName, longestRest = 100, 200
	before := file.Text[max(0, secret.Start-longestName):secret.Start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	rest, _, _ := strings.Cut(file.Text[secret.End:max(secret.End, runeStart(file.Text, secret.End+longestRest))], "\n")
	name := strings.TrimRight(before, `"'`)
	quote := before[len(name):]
	name = strings.TrimRight(name, " \t")
	if separator := strings.IndexAny(name, "=:"); file.Binary || separator < 0 || strings.Trim(name[separator:], "=:") != "" {
		return secret.End
	}
	var ends []string
	switch language := syntax.Of(file); {
	case quote != "":
		ends = []string{quote[:1]}
	case language == syntax.Shell:
		rest = strings.ReplaceAll(rest, `\ `, "__")
		ends = []string{" ", "\t", ";"}
	case language.Class() == syntax.Program && language != syntax.Dockerfile && language != syntax.Makefile && language != syntax.Batch:
		return secret.End
	case language != syntax.Properties:
		ends = []string{" #", "\t#", " <!--"}
	}
	// An allow comment stays readable.
	for _, end := range append(ends, markers...) {
		rest, _, _ = strings.Cut(rest, end)
	}
	return secret.End + len(strings.TrimRight(rest, " \t"))
}
