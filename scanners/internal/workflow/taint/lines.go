package taint

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// runLines reads a script one line at a time. It serves PowerShell and cmd, and Bash that is
// valid only once its expressions are filled in.
func (s *script) runLines() {
	sh := newBash(s)
	s.mayHaveExited, s.errexit = true, false // The blocks around a line are not seen.
	for line := range strings.Lines(s.parsed.masked) {
		if !s.work.Spend(unitsPerStep) {
			return
		}
		if s.parsed.language == model.Shell || !s.windowsLine(sh.base, line) {
			if s.parsed.language != model.Shell {
				line = strings.ReplaceAll(line, `\`, "/")
			}
			if tree := s.parseShell(line, func(syntax.Node) {}); tree != nil {
				sh.run(tree.Stmts)
			}
		}
		sh.base += len(line)
	}
}

// windowsLine handles a line that assigns, evaluates or writes to a runner's file, and
// reports whether it was one.
func (s *script) windowsLine(offset int, line string) bool {
	trimmed := strings.TrimSpace(line)
	offset += strings.Index(line, trimmed)
	lower, at := asciiLower(trimmed), s.text.At(offset, offset+len(trimmed))
	if strings.HasPrefix(lower, "#") || strings.HasPrefix(lower, "rem ") {
		return true
	}
	for _, file := range []string{"env", "path", "output"} {
		if ascii.ContainsAny(lower, "env:github_"+file, "%github_"+file+"%") {
			from, to := writtenText(lower)
			s.write(runnerFiles+file, s.windowsText(offset+from, offset+to), true, at)
			return true
		}
	}
	if strings.Contains(lower, "invoke-expression") || strings.HasPrefix(lower, "iex ") || strings.HasSuffix(lower, "| iex") {
		s.evaluated(concat(s.windowsText(at.Start, at.End)...), at)
		return true
	}
	if name, _, ok := strings.Cut(lower, "="); ok && strings.HasPrefix(name, "$") {
		v := concat(s.windowsText(offset+len(name)+1, at.End)...).withoutText()
		if _, file, reads := strings.Cut(trimmed, "Get-Content "); reads {
			v = s.read(strings.Trim(strings.Fields(strings.TrimPrefix(file, "-Path ") + " .")[0], `"'()`), at)
		}
		s.assign(strings.TrimPrefix(strings.TrimSpace(name[1:]), "env:"), v, at)
		return true
	}
	// cmd pastes a variable into the line before it reads the line.
	if s.parsed.language == model.Cmd {
		s.evaluated(concat(s.windowsText(at.Start, at.End)...), at)
	}
	return ascii.ContainsAny(lower, "write-", "if ", "foreach", "}")
}

// writtenText finds what a line writes: its first string that is not the file's name, or else
// all that follows the command.
func writtenText(line string) (start, end int) {
	for start < len(line) {
		n := strings.IndexAny(line[start:], `"'`)
		if n < 0 {
			break
		}
		start += n + 1
		length := strings.IndexByte(line[start:], line[start-1])
		if length < 0 {
			break
		}
		if text := line[start : start+length]; !strings.Contains(text, "github_") || strings.Contains(text, "=") {
			return start, start + length
		}
		start += length + 1
	}
	if strings.HasPrefix(line, "echo ") {
		return len("echo "), len(line)
	}
	return 0, len(line)
}

// windowsText expands $name, $env:NAME, ${env:NAME} and %NAME%.
func (s *script) windowsText(start, end int) []value {
	sigil := "$"
	if s.parsed.language == model.Cmd {
		sigil = "%"
	}
	var parts []value
	for {
		n := strings.Index(s.parsed.masked[start:end], sigil)
		if n < 0 || !s.work.Spend(unitsPerStep) {
			return append(parts, s.source(start, end)...)
		}
		parts = append(parts, s.source(start, start+n)...)
		from := start + n
		rest := strings.TrimPrefix(s.parsed.masked[from+1:end], "{")
		if len(rest) > len("env:") && strings.EqualFold(rest[:len("env:")], "env:") {
			rest = rest[len("env:"):]
		}
		after := strings.TrimLeftFunc(rest, isNameChar)
		name := strings.ToLower(rest[:len(rest)-len(after)])
		start = end - len(strings.TrimPrefix(strings.TrimPrefix(after, "}"), "%"))
		parts = append(parts, s.variable(name, s.text.At(from, start)))
	}
}

// asciiLower keeps every offset, which strings.ToLower does not.
func asciiLower(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if c >= 'A' && c <= 'Z' {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}
