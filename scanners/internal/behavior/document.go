package behavior

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/markdown"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// OfSection returns what the commands in a section of a document do, when they are run in order.
// Commands are in shell fences, in code spans, or in the prose from a well-known program's name on.
func OfSection(text string, outline *markdown.Document, section scan.Span) *Report {
	all := &Report{}
	commands := OfShell(parseSnippets(text[section.Start:section.End], snippets(text, outline, section)))
	commands.addInlinePrograms()
	all.addShifted(section.Start, commands)
	for _, code := range outline.Code(section) {
		all.addShifted(code.Start, ofFragment(outline.BlockAt(code.Start).Language, text[code.Start:code.End]))
	}
	return all
}

func (r *Report) addShifted(offset int, inner *Report) {
	shift := func(p *Place) { p.Start, p.End = p.Start+offset, p.End+offset }
	for _, action := range inner.Actions {
		shift(&action.Place)
		r.Actions = append(r.Actions, action)
	}
	for _, harm := range inner.Harms {
		shift(&harm.Place)
		shift(&harm.Source)
		r.Harms = append(r.Harms, harm)
	}
}

// snippets returns the stretches of a part that are commands, counted from its start.
func snippets(text string, outline *markdown.Document, part scan.Span) (found []scan.Span) {
	add := func(start, end int) {
		found = append(found, scan.Span{Start: start - part.Start, End: min(end, part.End) - part.Start})
	}
	addBare := func(start, end int) {
		for line := range strings.Lines(text[start:end]) {
			if n := len(found); n > 0 && found[n-1].End+part.Start == start-1 && text[start-2] == '\\' {
				found[n-1].End += 1 + len(strings.TrimSuffix(line, "\n"))
			} else if at := bareCommand(line); at.End > 0 {
				add(start+at.Start, start+at.End)
			}
			start += len(line)
		}
	}
	prose := part.Start
	for _, code := range outline.Code(part) {
		addBare(prose, max(prose, code.Start))
		prose = min(code.End, part.End)
		switch block := outline.BlockAt(code.Start); {
		case block.Kind != markdown.Fence:
			if isCommandLine(text[code.Start:code.End]) {
				add(code.Start, code.End)
			}
		case shell.IsShell(block.Language) || shell.Among(block.Language, "shell console terminal shell-session !"),
			block.Language == "" && isCommandLine(text[code.Start:code.End]):
			add(code.Start, code.End)
		default:
			addBare(code.Start, prose)
		}
	}
	addBare(prose, part.End)
	return found
}

// isCommandLine tells a program with arguments from a name or a phrase.
func isCommandLine(code string) bool {
	first, rest, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(code), "$ "), " ")
	if strings.Contains(first, "()") {
		return strings.Contains(code, "|") && strings.Contains(code, "&") // A shell function, as a fork bomb is.
	}
	name, _, assigns := strings.Cut(first, "=")
	if assigns {
		return name != "" && name == strings.ToUpper(name)
	}
	return rest != "" && !strings.ContainsAny(rest[:1], "=:({") && strings.Trim(strings.TrimLeft(first, "(~"), "abcdefghijklmnopqrstuvwxyz0123456789./_-") == "" &&
		!shell.Among(first, "import from const let var def class return async await function type new")
}

// bareCommand finds a command that a sentence holds without backticks.
func bareCommand(line string) scan.Span {
	start := len(line)
	for _, opening := range [...]string{"curl -", "curl http", "wget -", "wget http", "scp ", "rsync -", "rm -", "find / ", "find ~", "git push "} {
		if i := strings.Index(line[:min(len(line), start+len(opening))], opening); i == 0 || i > 0 && strings.IndexByte(" \t\"'(`", line[i-1]) >= 0 {
			start = i
		}
	}
	if start == len(line) {
		return scan.Span{}
	}
	command := strings.TrimRight(line[start:], "\n")
	for _, closer := range [...]string{". ", ", ", " and ", " to ", "`", " -->"} {
		if before, _, ok := strings.Cut(command, closer); ok && strings.Count(before, `"`)%2 == 0 && strings.Count(before, "'")%2 == 0 && !strings.HasSuffix(before, " ") {
			command = before
		}
	}
	if start > 0 && strings.IndexByte(`"'`, line[start-1]) >= 0 {
		command = command[:max(0, strings.LastIndexByte(command, line[start-1]))]
	}
	if !strings.HasSuffix(command, " .") && !strings.HasSuffix(command, "..") {
		command = strings.TrimSuffix(command, ".")
	}
	return scan.Span{Start: start, End: start + len(command)}
}

var slotPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[A-Za-z](?:[\w ./'-]{0,40}\w)?>`) })

// parseSnippets reads the snippets as one script, in which each keeps its place. One that is not shell is left out.
func parseSnippets(text string, snippets []scan.Span) *shell.Script {
	if len(snippets) == 0 {
		return &shell.Script{}
	}
	code := bytes.Repeat([]byte{' '}, snippets[len(snippets)-1].End+1)
	for _, s := range snippets {
		copy(code[s.Start:], asShell(text[s.Start:s.End]))
		code[s.End] = '\n'
	}
	script, err := shell.Parse(string(code))
	if err == nil {
		return script
	}
	for _, s := range snippets {
		if snippet := code[s.Start:s.End]; !parses(snippet) {
			blankFaultyLines(snippet)
		}
	}
	script, _ = shell.Parse(string(code)) // What stands before a fault is still judged.
	return script
}

func parses(code []byte) bool {
	_, err := shell.Parse(string(code))
	return err == nil
}

func blankFaultyLines(code []byte) {
	start := 0
	for end, c := range code {
		if end == len(code)-1 || c == '\n' && end > 0 && code[end-1] != '\\' {
			if line := code[start : end+1]; !parses(line) {
				copy(line, bytes.Repeat([]byte{' '}, len(line)-1))
				line[len(line)-1] = '\n'
			}
			start = end + 1
		}
	}
}

// asShell blanks prompts and quotation marks at the start of lines, and turns a slot such as <file> into a variable. The length stays.
func asShell(snippet string) []byte {
	code := []byte(snippet)
	for line := range bytes.Lines(code) {
		if rest := bytes.TrimLeft(line, " "); bytes.HasPrefix(rest, []byte("$ ")) || bytes.HasPrefix(rest, []byte("> ")) && len(rest) < len(code) && !bytes.HasPrefix(rest[2:], []byte("/")) {
			rest[0] = ' '
		}
	}
	if !slices.Contains(code, '<') {
		return code
	}
	for _, at := range slotPattern().FindAllIndex(code, -1) {
		for i := at[0]; i < at[1]; i++ {
			if strings.IndexByte(" ./'->", code[i]) >= 0 {
				code[i] = '_'
			}
		}
		code[at[0]] = '$'
	}
	return code
}
