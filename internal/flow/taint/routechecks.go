package taint

import (
	"strings"
	"unicode"
)

// routeChecks are the checks that a file declares apart from its routes. They are sought once, since a file can have thousands of routes.
type routeChecks struct {
	// callbacks are the parameters that router.param handles.
	callbacks map[string]bool
	// schemas are the declarations of schemas and validators, by name.
	schemas map[string][]string
}

func (m *module) routeChecks() *routeChecks {
	if m.checks == nil {
		m.checks = &routeChecks{callbacks: parameterCallbacks(m.Text), schemas: declaredSchemas(m.Text)}
	}
	return m.checks
}

func parameterCallbacks(text string) map[string]bool {
	names := map[string]bool{}
	for _, quote := range []string{`'`, `"`} {
		for _, rest := range strings.Split(text, ".param("+quote)[1:] {
			if name, after, _ := strings.Cut(rest, quote); strings.HasPrefix(after, ",") {
				names[name] = true
			}
		}
	}
	return names
}

func declaredSchemas(text string) map[string][]string {
	const longestName, longestSchema = 80, 16 << 10
	schemas := map[string][]string{}
	for {
		var found bool
		if _, text, found = strings.Cut(text, "const "); !found {
			return schemas
		}
		name := text[:strings.IndexAny(text[:min(len(text), longestName)]+" ", " :=")]
		if hasAny(words(name), "schema", "validator", "validators", "validate", "validation", "rules", "opts", "options", "params") {
			schema, _, endsAtNext := strings.Cut(text[:min(len(text), longestSchema)], "\nconst ")
			schema, _, endsAtBlank := strings.Cut(schema, "\n\n")
			if !endsAtNext && !endsAtBlank {
				schema, _, _ = strings.Cut(schema, "\n")
			}
			schemas[name] = append(schemas[name], schema)
		}
	}
}

// withSchemas returns a route's declaration, and those of the schemas and validators that it names.
func (c *routeChecks) withSchemas(declaration string) []string {
	const most = 8
	texts, taken := []string{declaration}, map[string]bool{}
	for name := range strings.FieldsFuncSeq(declaration, isOutsideName) {
		if schemas := c.schemas[name]; len(schemas) > 0 && !taken[name] {
			texts, taken[name] = append(texts, schemas[:min(len(schemas), most-len(texts))]...), true
		}
	}
	return texts
}

func isOutsideName(r rune) bool {
	return r != '_' && r != '$' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
}

// routeGroups returns the named groups of the patterns in the files that import one, by name.
func (a *analysis) routeGroups(file string) map[string][]string {
	if a.groups[file] == nil {
		groups := map[string][]string{}
		for _, importer := range a.options.Importers([]string{file}) {
			text, _ := a.tree.Read(importer)
			for _, rest := range strings.Split(text, "(?P<")[1:] {
				name, pattern, _ := strings.Cut(rest, ">")
				group := "(" + pattern
				groups[name] = append(groups[name], group[:groupEnd(group, 0)])
			}
		}
		a.groups[file] = groups
	}
	return a.groups[file]
}
