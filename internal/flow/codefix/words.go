package codefix

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/parse/shell"
)

// piece is constant text, or an expression whose value goes between such.
type piece struct {
	text, value string
	// asText is how to make a string of the value, with valueMark for it. It is empty if that is one already.
	asText string
	// isOpaque is set for an expression with operators, or a spread list, whose name says nothing of its value.
	isOpaque bool
}

func (p piece) expression() string {
	if p.asText == "" {
		return p.value
	}
	return strings.Replace(p.asText, valueMark, p.value, 1)
}

// valueMark stands for the value in a piece's asText.
const valueMark = "VALUE"

// word is one argument. Its span is set if it is written as one.
type word struct {
	pieces     []piece
	start, end int
}

func constantWord(text string) word { return word{pieces: []piece{{text: text}}} }

// prefix returns the text before the first value, and whether that is all.
func (w word) prefix() (text string, isAll bool) {
	for _, p := range w.pieces {
		if p.value != "" {
			return text, false
		}
		text += p.text
	}
	return text, true
}

// constant returns "" for a word that has a value.
func (w word) constant() string {
	if text, isAll := w.prefix(); isAll {
		return text
	}
	return ""
}

// join writes a word as a sum of strings.
func (w word) join(quote func(string) string) string {
	terms := make([]string, len(w.pieces))
	for i, p := range w.pieces {
		if terms[i] = p.expression(); p.value == "" {
			terms[i] = quote(p.text)
		}
	}
	return strings.Join(terms, " + ")
}

// split reads a script that is one command of plain or quoted words, as sh and cmd.exe agree on.
func (f *file) split(script []piece) (words []word, ok bool) {
	var quote rune
	inWord := false
	add := func(p piece) {
		if !inWord {
			words, inWord = append(words, word{}), true
		}
		pieces := &words[len(words)-1].pieces
		if last := len(*pieces) - 1; last >= 0 && (*pieces)[last].value == "" && (p.value == "" || (*pieces)[last].text == "") {
			p.text, *pieces = (*pieces)[last].text+p.text, (*pieces)[:last]
		}
		*pieces = append(*pieces, p)
	}
	for _, p := range script {
		if p.value != "" {
			if p.isOpaque || prepared().MatchString(p.value) || quote == 0 && f.isComposite(p.value) {
				return nil, false
			}
			add(p)
		}
		for _, r := range p.text {
			switch {
			case r == quote:
				quote = 0
			case r < ' ' || r > '~' || r == '\\' || quote != '\'' && (r == '$' || r == '`'):
				return nil, false
			case quote != 0:
				add(piece{text: string(r)})
			case r == '"' || r == '\'':
				quote = r
				add(piece{})
			case r == ' ':
				inWord = false
			case strings.ContainsRune("|&;<>()*?[]{}~#!^", r):
				return nil, false
			default:
				add(piece{text: string(r)})
			}
		}
	}
	return words, quote == 0 && len(words) > 0
}

var (
	// prepared matches code that readies text for a shell, which would then get the quotes or all the words as one.
	prepared = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)quote|escape|stringify|dumps|repr\(|list2cmdline|["' ]["']\s*\.join|join\([^()]*["'] ["']\)`)
	})
	// shellText matches a string that is empty, an option, or more than a plain word.
	shellText = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^f?(\"\"|'')|[^\\w\"'`]f?(\"\"|'')|[\"'`]([-~]|[\\w./${}-]*[ *])[^,+)]")
	})
	assignment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\w+)\s*(?::\s*\w+\s*)?[:+]?=\s*([^=>].*)`) })
	lastName   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\w+)\W*$`) })
)

// isCompositeVariable goes by names alone, and so errs towards no fix.
func (f *file) isCompositeVariable(name string) bool {
	if f.assigned == nil {
		f.assigned, f.composite = map[string][]string{}, map[string]bool{}
		for _, parts := range assignment().FindAllStringSubmatch(f.text, -1) {
			f.assigned[parts[1]] = append(f.assigned[parts[1]], parts[2])
		}
	}
	if _, known := f.composite[name]; !known {
		f.composite[name] = slices.ContainsFunc(f.assigned[name], func(value string) bool {
			return prepared().MatchString(value) || shellText().MatchString(value) || isUntrimmed(value)
		})
	}
	return f.composite[name]
}

// isUntrimmed recognises a program's output or a file's text, whose last line end the shell would have dropped.
func isUntrimmed(code string) bool {
	has := func(words string) bool {
		return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(strings.ToLower(code), word) })
	}
	return has("execsync( execfilesync( stdout output( readfile .read( readline read_text") && !has("trim strip")
}

// isComposite reports whether a value may be meant as an option, a pattern, or other than one word.
func (f *file) isComposite(value string) bool {
	parts := lastName().FindStringSubmatch(value)
	if parts == nil || f.isCompositeVariable(parts[1]) || shellText().MatchString(value) {
		return true
	}
	name := strings.ToLower(parts[1])
	isPlural := strings.HasSuffix(name, "s") && !strings.HasSuffix(name, "ss") && !strings.HasSuffix(name, "us")
	return isPlural || slices.ContainsFunc(strings.Fields("arg argv flag opt option cmd command extra line glob list rest"),
		func(ending string) bool { return strings.HasSuffix(name, ending) })
}

func (f *file) mayBeOption(words []word) bool {
	return slices.ContainsFunc(words, func(w word) bool {
		i := slices.IndexFunc(w.pieces, func(p piece) bool { return p.text+p.value != "" })
		return i >= 0 && w.pieces[i].value != "" && (w.pieces[i].isOpaque || f.isComposite(w.pieces[i].value))
	})
}

const (
	// needShell are the shell's own commands, on either system, and the tools that are batch files on Windows.
	needShell = ". : alias cd command echo eval exec exit export hash if for while read set source time trap type ulimit umask unset wait " +
		"call cls copy del dir erase md mklink move rd ren start " +
		"npm npx pnpm pnpx yarn corepack tsc eslint prettier jest mocha webpack vite lerna code mvn gradle az gcloud conda flutter"
	// runText hand an argument to a shell or an interpreter of their own.
	runText = "ssh su xargs watch awk sed adb"
	// haveCommands take one as their first argument, where a value is seldom one word.
	haveCommands = "git hg svn docker podman kubectl helm go cargo gh pip pip3 aws terraform apt apt-get brew make"
)

func isPlainProgram(words []word) bool {
	written := words[0].constant()
	name := coderule.ProgramName(written)
	if written == "" || strings.ContainsAny(written, "=%") || coderule.LauncherOf(written) != coderule.Plain || shell.Among(name, needShell+" "+runText) {
		return false
	}
	args := make([]shell.Word, len(words)-1)
	for i, w := range words[1:] {
		text, isAll := w.prefix()
		if !isAll {
			text += "value"
		}
		args[i].Text = text
		isCommand := i == 0 && !isAll && text == "value" && shell.Among(name, haveCommands)
		// cmd.exe expands %NAME%, and a wrapper such as docker run may start a shell.
		if isCommand || variable().MatchString(text) || coderule.LauncherOf(text) >= coderule.POSIX {
			return false
		}
	}
	code, isInterpreter := shell.CodeOf(name, args)
	return !isInterpreter || code.From == shell.File || code.From == shell.Module
}

var variable = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%\w\w+%`) })

// interleave puts values into a format at each match of a placeholder. It fails if the format has any other.
func interleave(format string, placeholder *regexp.Regexp, sign string, values []piece) ([]piece, bool) {
	texts := placeholder.Split(format, -1)
	if len(texts) != len(values)+1 || strings.ContainsAny(strings.Join(texts, ""), sign) {
		return nil, false
	}
	pieces := []piece{{text: texts[0]}}
	for i, value := range values {
		pieces = append(pieces, value, piece{text: texts[i+1]})
	}
	return pieces, true
}

var (
	percentVerb = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[sdv]`) })
	emptyBraces = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\}`) })
)
