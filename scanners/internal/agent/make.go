package agent

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// followMakeTargets follows "make" into the recipes of its targets and their prerequisites.
func (f *follower) followMakeTargets(e *execution, c *shell.Command) {
	if c.Name != "make" {
		return
	}
	names := slices.Concat(f.resolve(e, c, "GNUmakefile"), f.resolve(e, c, "Makefile"), f.resolve(e, c, "makefile"))
	if len(names) == 0 {
		return
	}
	m := makefileAt(f.tree, names[0])
	var targets []string
	for _, arg := range c.Args {
		if !strings.HasPrefix(arg.Text, "-") && !strings.Contains(arg.Text, "=") {
			targets = append(targets, arg.Text)
		}
	}
	if targets == nil {
		targets = []string{m.goal}
	}
	for ; len(targets) > 0; targets = targets[1:] {
		next := e.started(c, m.file, targets[0])
		if m.rules[targets[0]] == nil || !f.first(next, names[0]+"\x00"+targets[0]) {
			continue
		}
		for _, rule := range m.rules[targets[0]] {
			targets = append(targets, rule.prerequisites...)
			recipe := *next
			recipe.locate = func(s shell.Span) scan.Span { return scan.Span{Start: rule.Start + s.Start, End: rule.Start + s.End} }
			if rule.End > rule.Start && f.first(next, names[0]+"\x00"+strconv.Itoa(rule.Start)) {
				f.addCode(&recipe, recipeCode(m.file.Text[rule.Start:rule.End]), false)
			}
		}
	}
}

type makefile struct {
	file  *scan.File
	rules map[string][]*makeRule
	// goal is the target that make builds when given none.
	goal string
}

// makeRule is a rule, placed at its recipe.
type makeRule struct {
	scan.Span
	prerequisites []string
}

func makefileAt(tree *scan.Tree, name string) makefile {
	type key string
	return scan.Shared(tree, key(name), func() makefile {
		file, err := tree.Open(name)
		if err != nil {
			return makefile{} // The file's own scan reports that.
		}
		m := makefile{file: file, rules: map[string][]*makeRule{}}
		rule, end, continued := &makeRule{}, 0, false
		for line := range strings.Lines(file.Text) {
			end += len(line)
			targets, rest, isRule := strings.Cut(line, ":")
			if line[0] == '\t' || continued && rule.End > rule.Start {
				rule.End = end
			} else if isRule && !strings.ContainsAny(targets, "=#") && !strings.Contains(rest, "=") {
				rule = &makeRule{scan.Span{Start: end, End: end}, strings.Fields(rest)}
				for target := range strings.FieldsSeq(targets) {
					if m.rules[target] = append(m.rules[target], rule); m.goal == "" && target[0] != '.' {
						m.goal = target
					}
				}
			}
			continued = line[0] == '\t' && strings.HasSuffix(line, "\\\n")
		}
		return m
	})
}

// recipeCode turns a recipe into shell of the same length. Make's variables stay unknown.
func recipeCode(recipe string) string {
	return strings.NewReplacer("\t@", "\t ", "$$(", " $(", "$${", " ${", "$$", " $").Replace(recipe)
}
