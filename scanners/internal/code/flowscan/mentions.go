package flowscan

import (
	"maps"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
)

// usesIn returns the places where a file may use some names that another declares, also under an alias.
func (c *climb) usesIn(file *outline, declarer string, names []string) []ir.Span {
	mentions := file.appendMentions(nil, names)
	if len(mentions) == 0 {
		return nil
	}
	parts := file.parts()
	var aliases []string
	for _, alias := range slices.Sorted(maps.Keys(parts.imports)) {
		if member := parts.imports[alias].Member; member != alias && member != "" && slices.Contains(names, member) {
			aliases = append(aliases, alias)
		}
	}
	return slices.DeleteFunc(file.appendMentions(mentions, aliases), func(at ir.Span) bool {
		return parts.declaresAt(file.text, at) || c.meansAnother(file, at, declarer)
	})
}

// declaresAt reports whether a word is the name in a function's own declaration.
func (p *parts) declaresAt(text string, at ir.Span) bool {
	name := textAt(text, at)
	return slices.ContainsFunc(p.byName[name], func(fn ir.Span) bool {
		return fn.Start <= at.Start && at.End <= fn.End && !strings.Contains(text[fn.Start:at.Start], name) && !strings.ContainsAny(text[fn.Start:at.Start], "{>:@.")
	})
}

// meansAnother reports whether a word is taken from an import that cannot give the declarer's function.
func (c *climb) meansAnother(file *outline, at ir.Span, declarer string) bool {
	name, imports := textAt(file.text, at), file.parts().imports
	imported, isBound := imports[name]
	if before, isMember := strings.CutSuffix(file.text[:at.Start], "."); isMember {
		start := strings.LastIndexFunc(before, isNotInWord) + 1
		imported, isBound = imports[before[start:]]
		isBound = isBound && imported.Member == "" && !strings.HasSuffix(before[:start], ".") && !strings.HasSuffix(before[:start], "$")
	} else {
		name = imported.Member
	}
	if !isBound || name == "" || !c.IsFile(declarer) {
		return false
	}
	module := c.workspace().Resolve(file.path, imported.Module)
	if module.Library != "" {
		return true
	}
	// A module without functions of its own only exports others', through any number of files.
	return len(module.Files) > 0 && !slices.ContainsFunc(module.Files, func(file string) bool { return c.leadsTo(declarer)[file] }) &&
		len(c.outlineOf(module.Files[0]).parts().functions) > 0
}

// leadsTo returns a file, and those that can export its names again.
func (c *climb) leadsTo(declarer string) map[string]bool {
	if c.leading[declarer] == nil {
		c.leading[declarer] = map[string]bool{}
		for _, file := range c.reach([]string{declarer}, c.hops()-1) {
			c.leading[declarer][file] = true
		}
		for _, file := range c.workspace().Resolve(declarer, flow.Siblings).Files {
			c.leading[declarer][file] = true
		}
	}
	return c.leading[declarer]
}
