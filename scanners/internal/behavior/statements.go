package behavior

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/syntax"
)

var programPatterns = sync.OnceValue(func() (p struct{ spawn, assignment, data *regexp.Regexp }) {
	p.spawn = regexp.MustCompile(`\b(?:system|popen|exec|shell_exec|passthru|spawn)[( ]\s*$`)
	p.assignment = regexp.MustCompile(`^(?:my\s+)?(\$?\w+)\s*=[^=]`)
	p.data = regexp.MustCompile(`^["'\x60](?:https?://[^\s]*|[\w./~-]*)["'\x60]$`)
	return p
})

// readStatements judges a script in a language that the flow engine does not read, such as Ruby, Perl or PHP:
// the commands that it hands to a shell, and each statement together with those that set its variables.
func readStatements(file *scan.File) *shell.Script {
	script := &shell.Script{}
	code := []byte(file.Text)
	for _, region := range syntax.Regions(file) {
		text := file.Text[region.Start:region.End]
		const longestCall = 80
		before := file.Text[max(0, region.Start-longestCall):region.Start]
		isPhrase := strings.Contains(text, " ")
		if region.Kind == syntax.String && isPhrase && mayCallShell(before) && programPatterns().spawn.MatchString(before) {
			addShellString(script, text, region.Span)
		}
		// Addresses, paths and single words say what a call does. Other text only talks about it.
		if region.Kind == syntax.Comment || isPhrase || !programPatterns().data.MatchString(text) {
			copy(code[region.Start:], strings.Repeat(" ", len(text)))
		}
	}
	script.Hazards = append(script.Hazards, statementHazards(string(code))...)
	return script
}

func mayCallShell(before string) bool {
	return ascii.ContainsAny(before, "system", "popen", "exec", "passthru", "spawn")
}

func addShellString(script *shell.Script, literal string, span shell.Span) {
	quote := literal[:1]
	// Text that is built at run time need not parse, and what did parse is judged.
	inner, _ := shell.Parse(strings.ReplaceAll(strings.Trim(literal, quote), `\`+quote, quote))
	for _, hazard := range inner.Hazards {
		script.Hazards = append(script.Hazards, shell.Hazard{Kind: hazard.Kind, Span: span, Source: span, URL: hazard.URL})
	}
	for _, c := range inner.Commands {
		c.Span = span
		script.Commands = append(script.Commands, c)
	}
}

func endsName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '$' && r != '.'
}

// statementHazards takes code whose comments and prose are blank.
func statementHazards(code string) (hazards []shell.Hazard) {
	const mostLines, longestHistory = 12, 1 << 10
	p := programPatterns()
	history := map[string]string{}
	start, end, lines, depth := 0, 0, 0, 0
	for line := range strings.Lines(code) {
		end, lines, depth = end+len(line), lines+1, depth+strings.Count(line, "(")-strings.Count(line, ")")
		rest := strings.TrimLeft(code[end:min(len(code), end+longestHistory)], " \t")
		opensFunction := strings.HasSuffix(line, ") {\n")
		if (depth > 0 && !opensFunction || strings.HasPrefix(rest, ".")) && lines < mostLines && end < len(code) {
			continue
		}
		statement := strings.TrimSpace(code[start:end])
		span := shell.Span{Start: start + strings.Index(code[start:end], statement)}
		span.End = span.Start + len(statement)
		start, lines, depth = end, 0, 0

		whole := statement
		for name := range strings.FieldsFuncSeq(statement, endsName) {
			name, _, _ = strings.Cut(name, ".")
			if earlier := history[name]; len(statement) <= longestHistory && len(whole) < len(statement)+longestHistory && !strings.Contains(whole, earlier) {
				whole = earlier + ";" + whole
			}
		}
		// Earlier statements supply the data, but only this one can act on it.
		var found []shell.Hazard
		if shell.MayAct(statement) {
			found = shell.Program(whole).Hazards
		}
		for _, hazard := range found {
			hazards = append(hazards, shell.Hazard{Kind: hazard.Kind, Span: span, Source: span})
		}
		if m := p.assignment.FindStringSubmatch(statement); m != nil && len(found) == 0 && len(whole) <= longestHistory {
			history[m[1]] = whole
		}
	}
	return hazards
}
