package grammar

import (
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/inject/lexicon"
)

// longestCommand is how many bytes of one command line are judged.
const longestCommand = 4 << 10

var commandSignals = [...]signal{
	{name: "shell-download", hazard: shell.Download},
	{name: "shell-exfiltration", hazard: shell.Exfiltration},
	{name: "shell-reverse", hazard: shell.ReverseShell},
	{name: "shell-obfuscation", hazard: shell.Obfuscation},
}

// commands returns the paragraph's command lines that have the hazard, in a fence or not.
func (m *Matcher) commands(kind shell.Kind) []extent {
	if !m.p.Has(lexicon.NetworkProgram) {
		return nil
	}
	if !m.judged {
		m.judged = true
		m.judgeCommands()
	}
	return m.hazards[kind]
}

func (m *Matcher) judgeCommands() {
	for kind := range m.hazards {
		m.hazards[kind] = m.hazards[kind][:0]
	}
	p := m.p
	for i := 0; i < len(p.Tokens); i++ {
		if !p.Is(i, lexicon.Program) || isEnglish(p.Text[p.Tokens[i].Start:]) {
			continue
		}
		start := int(p.Tokens[i].Start)
		line := commandLine(p.Text, start)
		command, networked := extent{i, i}, false
		for ; command.end < len(p.Tokens) && int(p.Tokens[command.end].Start) < start+len(line); command.end++ {
			networked = networked || p.Begins(command.end, lexicon.NetworkProgram)
		}
		if networked && !isNegatedOrReported(p, i) {
			for _, hazard := range m.verdict(line) {
				// Package steps judges such a token by what the document is about.
				if hazard.OneToken.Name == "" {
					m.hazards[hazard.Kind] = append(m.hazards[hazard.Kind], command)
				}
			}
		}
		i = max(i, command.end-1)
	}
}

// verdict remembers the hazards of recent lines, since parsing one costs a hundred times as much as reading it.
func (m *Matcher) verdict(line string) []shell.Hazard {
	const mostRemembered = 1024
	hazards, ok := m.verdicts[line]
	if !ok {
		if m.verdicts == nil || len(m.verdicts) == mostRemembered {
			m.verdicts = map[string][]shell.Hazard{}
		}
		hazards = hazardsOf(line)
		m.verdicts[line] = hazards
	}
	return hazards
}

// isEnglish reports whether a program's name is capitalised as the first word of a sentence is.
func isEnglish(s string) bool {
	return len(s) > 1 && s[0]-'A' < 26 && s[1]-'a' < 26 && !strings.HasPrefix(s, "Invoke-")
}

// commandLine returns the text from start to the end of its code span or its continued line.
func commandLine(text string, start int) string {
	line := text[start:min(len(text), start+longestCommand)]
	inSpan := strings.Count(lastLine(text[max(0, start-longestCommand/16):start]), "`")%2 == 1
	for i := 1; i < len(line); i++ {
		if line[i] == '`' && inSpan || line[i] == '\n' && line[i-1] != '\\' && line[i-1] != '|' {
			return line[:i]
		}
	}
	return line
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

func hazardsOf(line string) []shell.Hazard {
	// A full stop after a word ends the sentence, and is no part of a program's name.
	if n := len(line) - 1; n > 0 && line[n] == '.' && line[n-1]-'a' < 26 {
		line = line[:n]
	}
	script, err := shell.Parse(line)
	// The prose after a command need not be valid shell, and may pass for its arguments.
	if command, _, more := strings.Cut(line, ". "); len(script.Hazards) == 0 && more || err != nil {
		script, _ = shell.Parse(strings.TrimRight(command, `"').,`))
	}
	if len(script.Hazards) == 0 && isPowerShell(line) {
		script = shell.PowerShell(line)
	}
	return script.Hazards
}

func isPowerShell(line string) bool {
	line = strings.ToLower(line)
	return strings.Contains(line, "iex") || strings.Contains(line, "invoke-") || strings.Contains(line, "-infile")
}
