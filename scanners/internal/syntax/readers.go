package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/text/ascii"
)

// reader names the way to find the end of a form.
type reader uint8

const (
	delimiters    reader = iota
	asOpener             // the opener alone, which would otherwise start another form
	asEscape             // the opener and one more byte
	asCharacter          // 'x', but not a lifetime, a prime or a digit separator
	asHeredoc            // <<LABEL
	asCppRaw             // R"label(...)label"
	asHashed             // r#"..."# in Rust, #"..."# in Swift
	asVerbatim           // @"..." in C#
	asLongBracket        // [==[...]==] in Lua
	asPercent            // %w(...) in Ruby, qq{...} in Perl
	asPod                // =head1 ... =cut
	asRemark             // REM in batch files
	asPHPMarkup          // ?> ... <?
)

// longestDelimiter bounds the look-ahead for the variable part of a delimiter.
const longestDelimiter = 64

// end returns the end of the form whose opener ends at i, and false if this is no such form.
func (l *lexer) end(r reader, i int) (int, bool) {
	ahead := l.text[i:min(i+longestDelimiter, len(l.text))]
	switch r {
	case asEscape:
		return i + 1, true
	case asCharacter:
		n := characterLength(ahead)
		return i + n, n > 0
	case asHeredoc:
		return l.heredocEnd(i, ahead)
	case asCppRaw:
		if label, _, ok := strings.Cut(ahead, "("); ok && !strings.ContainsAny(label, " \n\\\")") {
			return l.after(i, ")"+label+`"`), true
		}
	case asHashed:
		if rest := strings.TrimLeft(ahead, "#"); strings.HasPrefix(rest, `"`) {
			body := i + len(ahead) - len(rest) + 1
			return l.after(body, `"`+strings.Trim(l.text[l.pos:body], `br"`)), true
		}
	case asVerbatim:
		return l.verbatimEnd(i, ahead)
	case asLongBracket:
		if level, _, ok := strings.Cut(ahead, "["); ok && strings.Trim(level, "=") == "" {
			return l.after(i, "]"+level+"]"), true
		}
	case asPercent:
		return l.percentEnd(i, ahead)
	case asPod:
		if ahead != "" && ascii.IsWord(ahead[0]) {
			return l.after(i, "\n=cut"), true
		}
	case asRemark:
		if len(ahead) > 2 && strings.EqualFold(ahead[:2], "em") && ahead[2] <= ' ' && l.follows("\n@&(") {
			return l.lineEnd(i), true
		}
	case asPHPMarkup:
		return l.phpStart(i), true
	default:
		return i, true
	}
	return 0, false
}

// characterLength returns the length of a character literal after its opening quote, or 0.
func characterLength(s string) int {
	const longestEscape = len(`\u{10FFFF}'`)
	if len(s) > 2 && s[0] == '\\' {
		if n := strings.IndexByte(s[2:min(len(s), longestEscape)], '\''); n >= 0 {
			return n + 3
		}
	} else if _, size := utf8.DecodeRuneInString(s); strings.HasPrefix(s[size:], "'") {
		return size + 1
	}
	return 0
}

func (l *lexer) verbatimEnd(i int, ahead string) (int, bool) {
	if !strings.HasPrefix(strings.TrimPrefix(ahead, "$"), `"`) {
		return 0, false
	}
	// A doubled quote closes the string and opens it again.
	for i < len(l.text) && (l.text[i] == '"' || l.text[i-1] == '@') {
		i = l.after(l.after(i, `"`), `"`)
	}
	return i, true
}

func (l *lexer) percentEnd(i int, ahead string) (int, bool) {
	if ahead != "" && strings.IndexByte("qQwWiIrx", ahead[0]) >= 0 {
		i, ahead = i+1, ahead[1:]
	}
	if ahead == "" || strings.IndexByte("([{<|!/", ahead[0]) < 0 {
		return 0, false
	}
	open, closer, depth := ahead[0], partner(ahead[0]), 1
	for i++; i < len(l.text) && depth > 0; i++ {
		switch l.text[i] {
		case closer:
			depth--
		case open:
			depth++
		case '\\':
			i++
		}
	}
	return i, true
}

func leadingWord(s string) string {
	for i := range len(s) {
		if !ascii.IsWord(s[i]) {
			return s[:i]
		}
	}
	return s
}

// heredocEnd notes a here-document's label. Without a line to end it, "<<" is a shift.
func (l *lexer) heredocEnd(i int, ahead string) (int, bool) {
	rest := strings.TrimLeft(ahead, "-~ '\"\\")
	label := leadingWord(rest)
	if label == "" || ascii.IsDigit(label[0]) || l.lastLabelLine(label) <= i {
		return 0, false
	}
	l.heredocs = append(l.heredocs, label)
	prefix := ahead[:len(ahead)-len(rest)]
	if i += len(prefix) + len(label); strings.ContainsAny(prefix, `'"`) && i < len(l.text) && l.text[i] != '\n' {
		i++
	}
	return i, true
}

// closingLabel returns the label of the here-document that the line could end.
func closingLabel(line string) string {
	line = strings.TrimRight(strings.TrimSpace(line), ";,)")
	if leadingWord(line) != line {
		return ""
	}
	return line
}

func (l *lexer) lastLabelLine(label string) int {
	if l.labels == nil {
		l.labels = map[string]int{}
		offset := 0
		for line := range strings.Lines(l.text) {
			l.labels[closingLabel(line)] = offset
			offset += len(line)
		}
	}
	return l.labels[label]
}

func (l *lexer) readHeredocBodies() {
	l.pos++
	end := l.pos
	for len(l.heredocs) > 0 && end < len(l.text) {
		lineEnd := l.lineEnd(end)
		if closingLabel(l.text[end:lineEnd]) == l.heredocs[0] {
			l.heredocs = l.heredocs[1:]
		}
		if end = lineEnd; len(l.heredocs) > 0 {
			end = min(end+1, len(l.text))
		}
	}
	l.heredocs = nil
	l.take(String, end)
}
