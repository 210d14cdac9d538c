package taint

import (
	"maps"
	"strings"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// runInline follows the Python or JavaScript that a command holds, as in node -e or a here-document.
// It returns what the command prints, if the code prints an outsider's data.
func (sh *bash) runInline(code value, c command) []value {
	language := model.JavaScript
	if strings.HasPrefix(c.name(), "python") {
		language = model.Python
	} else if c.name() != "node" {
		return nil
	}
	if sh.parsed.tokens != nil || !sh.work.Spend(len(sh.vars)+len(code.text)/bytesPerUnit) {
		return nil
	}
	s := *sh.script
	s.inner, s.vars = &inner{code: code.text, at: c.at}, map[string]value{}
	s.parsed = &parsedScript{language: language, masked: code.text, tokens: tokenize(code.text, language)}
	p := &program{script: &s, tokens: s.parsed.tokens, exported: maps.Clone(sh.vars)}
	sh.passOn(p.exported, c.at)
	p.mayCheck = ascii.ContainsAny(code.text, ".test(", "fullmatch(", "re.match(", ".isalnum(", ".isdigit(", " not in ", ".includes(", ".has(")
	// The shell decides what the program's failure means, so nothing in it is certain.
	defer func(exited bool) { sh.branches, sh.mayHaveExited = sh.branches-1, exited }(sh.mayHaveExited)
	sh.branches++
	results := p.statements(0, len(p.tokens))
	if language == model.JavaScript && c.hasLetter("p") {
		p.stdout = append(p.stdout, printed(concat(results...).withoutText())...)
	}
	if len(concat(p.stdout...).taints) == 0 {
		return nil
	}
	return append(p.stdout, printed(sh.filter(c))...)
}

// environ returns a variable of the program's process.
func (p *program) environ(e evaluator, name string) value {
	if v, ok := p.exported[name]; ok {
		return v
	}
	return e.processEnv(name)
}
