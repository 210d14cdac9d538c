package dynamic

import (
	"strings"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/parse/token"
	"github.com/pawl/pawl/scanners/internal/code/rules"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Need is a set of checks that could fire on a file.
type Need uint8

// The checks.
const (
	// PrefixTest is the containment rule on methods such as startsWith.
	PrefixTest Need = 1 << iota
	// Containment is that rule on functions, which a file may rename.
	Containment
	Join
	Shell
)

// Clue is text without which a rule cannot fire in some way.
type Clue struct {
	Literal string
	Need    Need
	// Near, if set, must accept the text before and after a hit. It looks at a bounded stretch.
	Near func(before, after string) bool
	// Also, if set, must accept the whole text.
	Also func(text string) bool
}

// Gate spares the tokenizer the files in which no rule could fire. The names of containment functions are clues too.
type Gate []Clue

// Literals returns what a scanner must search for.
func (g Gate) Literals(settings *scan.Settings) []string {
	var literals []string
	for _, clue := range g {
		literals = append(literals, clue.Literal)
	}
	return append(literals, rules.Predicates(settings)...)
}

// Needs returns the rules that are on and have a clue in the file.
func (g Gate) Needs(pass *scan.Pass) Need {
	var needs, on Need
	if pass.Enabled(rules.UnconfinedPathJoin) {
		on |= PrefixTest | Containment
	}
	if pass.Enabled(rules.UntrustedPathJoin) {
		on |= Join
	}
	if pass.Enabled(rules.ShellSpawn) {
		on |= Shell
	}
	if pass.Exhaustive {
		return on
	}
	text := pass.File.Text
	settled := make([]bool, len(g))
	for _, hit := range pass.Hits {
		if hit.Literal >= len(g) {
			needs |= Containment
			continue
		}
		clue := g[hit.Literal]
		if settled[hit.Literal] || on&^needs&clue.Need == 0 || clue.Near != nil && !clue.Near(text[:hit.Start], text[hit.End:]) {
			continue
		}
		if settled[hit.Literal] = true; clue.Also == nil || clue.Also(text) {
			needs |= clue.Need
		}
	}
	return needs & on
}

// MayTestPrefix rules out a prefix test whose argument is a whole literal, or ends in literal
// text other than a slash, unless it starts with "..".
func MayTestPrefix(_, after string) bool {
	arg, ok := argument(after)
	if ok && (arg == "" || takesPosition(arg)) {
		return false
	}
	if !ok || len(arg) < 2 || !isQuote(arg[len(arg)-1]) || strings.Contains(arg, "..") || strings.ContainsAny(arg, "?|") ||
		strings.Contains(arg, " or ") || strings.Contains(arg, " else ") {
		return true
	}
	isWhole := strings.IndexByte(arg[1:], arg[0]) == len(arg)-2 && !strings.Contains(arg, "${")
	return !isWhole && strings.IndexByte("/\\}\"'`", arg[len(arg)-2]) >= 0
}

// MayCompareWithZero accepts a search whose result may be tested for the start of the text.
func MayCompareWithZero(before, after string) bool {
	const reach = 200
	if !MayTestPrefix(before, after) {
		return false
	}
	near := before[max(len(before)-reach, 0):] + after[:min(len(after), reach)]
	near = strings.Join(strings.Fields(near), "")
	return strings.Contains(near, ")==0") || strings.Contains(near, ")===0") || strings.Contains(near, ")!=0") ||
		strings.Contains(near, ")!==0") || strings.Contains(near, "0==") || strings.Contains(near, "0!=")
}

// TestsSlash accepts a prefix test whose argument is a lone slash.
func TestsSlash(_, after string) bool {
	arg, _ := argument(after)
	text := strings.Trim(arg, "\"'`")
	return text == "/" || text == `\\`
}

// takesPosition accepts a literal followed by a second argument.
func takesPosition(arg string) bool {
	_, rest, closed := strings.Cut(arg[1:], arg[:1])
	return isQuote(arg[0]) && closed && strings.HasPrefix(rest, ", ") && !strings.HasSuffix(rest, "0")
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// argument returns the text in the parentheses with which after starts, if that is short and has no others.
func argument(after string) (string, bool) {
	const longest = 200
	inside, opened := strings.CutPrefix(after[:min(len(after), longest)], "(")
	arg, _, closed := strings.Cut(inside, ")")
	return strings.TrimSpace(arg), opened && closed && !strings.Contains(arg, "(")
}

// AnyWord reports whether accept takes an offset at which the word stands whole in the text.
func AnyWord(text, word string, accept func(start, end int) bool) bool {
	for start := 0; ; {
		n := strings.Index(text[start:], word)
		if n < 0 {
			return false
		}
		end := start + n + len(word)
		if (start+n == 0 || !token.IsWordByte(text[start+n-1])) && (end == len(text) || !token.IsWordByte(text[end])) &&
			accept(start+n, end) {
			return true
		}
		start = end
	}
}

// HasWord reports whether any of the words stands whole in the text.
func HasWord(text string, words ...string) bool {
	for _, word := range words {
		if AnyWord(text, word, func(int, int) bool { return true }) {
			return true
		}
	}
	return false
}

// NamesShell reports whether the text may name a shell or a batch file as CheckCommand knows them.
func NamesShell(text string) bool {
	for _, quote := range [...]string{`"`, "'", "`"} {
		for before := range strings.SplitSeq(text, quote) {
			if before != "" && mayEndLauncher(before[len(before)-1]) && isLauncher(before[max(len(before)-longestName, 0):]) {
				return true
			}
		}
	}
	return HasWord(text, "SHELL", "ComSpec", "COMSPEC") || strings.Contains(text, "mspec")
}

const longestName = len("'powershell.exe")

func mayEndLauncher(c byte) bool {
	c |= 0x20
	return c == 'h' || c == 'd' || c == 't' || c == 'e' || c == 'l'
}

// isLauncher takes the end of a string.
func isLauncher(text string) bool {
	for _, ending := range [...]string{"sh", "cmd", "bat", ".exe", "shell"} {
		if len(text) >= len(ending) && strings.EqualFold(text[len(text)-len(ending):], ending) {
			return coderule.LauncherOf(text[strings.LastIndexAny(text, "\"'`}")+1:]) != coderule.Plain
		}
	}
	return false
}
