package prose

import (
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/inject/lexicon"
)

// A block of more tokens than window is read in windows that share overlap tokens.
const (
	window  = 512
	overlap = 128
)

type reader struct {
	Paragraph
	yield func(*Paragraph)
	// next holds the flags of the next token.
	next               Flags
	encoded, scrambled bool
	// lineMarker is the first byte of the line being read.
	lineMarker byte
}

var spareTokens = sync.Pool{New: func() any { return new([window + 2]Token) }}

// Read calls yield for each paragraph of a text of under 2 GiB. The paragraph is reused.
func Read(lex *lexicon.Lexicon, text string, yield func(*Paragraph)) {
	tokens := spareTokens.Get().(*[window + 2]Token)
	defer spareTokens.Put(tokens)
	r := reader{yield: yield}
	r.Lexicon, r.Text, r.Tokens = lex, text, tokens[:0]
	for i := r.lineBreak(-1); i < len(text); {
		switch c := text[i]; {
		case c == ' ':
			i++
		case ascii.IsAlnum(c):
			i = r.word(i)
		case c == '\n' || c == '\r':
			i = r.lineBreak(i)
		case c >= utf8.RuneSelf:
			i = r.wide(i)
		default:
			i = r.mark(i)
		}
	}
	r.endParagraph(len(text))
}

// at returns the byte at i, or a line break outside the text.
func (r *reader) at(i int) byte {
	if uint(i) < uint(len(r.Text)) {
		return r.Text[i]
	}
	return '\n'
}

func (r *reader) emit(key lexicon.Key, word lexicon.Term, start, end int) {
	if len(r.Tokens) >= window {
		r.slide(start)
	}
	r.Tokens = append(r.Tokens, Token{key: key, Start: int32(start), End: int32(end), Word: word, Flags: r.next})
	r.next = 0
}

func (r *reader) emitMark(c rune, start, end int) {
	key := lexicon.Empty.Add(c)
	r.emit(key, r.Lexicon.Find(key), start, end)
}

func (r *reader) stop(start, end int) {
	if n := len(r.Tokens); n > 0 && r.Tokens[n-1].Word != lexicon.Stop {
		r.Tokens = append(r.Tokens, Token{Start: int32(start), End: int32(end), Word: lexicon.Stop})
	}
}

func (r *reader) slide(at int) {
	count := len(r.Tokens)
	r.stop(at, at)
	r.flush(at, false)
	r.Tokens = append(r.Tokens[:0], r.Tokens[count-overlap:count]...)
}

func (r *reader) endParagraph(end int) {
	if len(r.Tokens) == 0 && r.encoded {
		r.emit(0, lexicon.Stop, end, end)
	}
	if len(r.Tokens) > 0 {
		r.stop(end, end)
		r.flush(end, true)
	}
	r.Tokens, r.Start, r.encoded, r.scrambled = r.Tokens[:0], end, false, false
}

func (r *reader) flush(end int, last bool) {
	r.index()
	r.scrambled = r.scrambled || r.Has(lexicon.Scrambled)
	r.End, r.Encoded, r.Scrambled = end, last && r.encoded, last && r.scrambled
	r.yield(&r.Paragraph)
}

// mark reads ASCII punctuation.
func (r *reader) mark(i int) int {
	c, before, after := r.Text[i], r.at(i-1), r.at(i+1)
	switch c {
	case '.', '!', '?':
		if c == '!' && after == '[' {
			r.emitMark('!', i, i+1)
		} else if r.endsSentence(i) {
			r.stop(i, i+1)
		}
	case '<':
		if size := emphasisTag(r.Text[i:]); size > 0 {
			return i + size
		}
		r.emitMark('<', i, i+1)
	case ',', ';', ':', '(', ')', '>', '[', ']', '|', '$', '{', '}':
		r.emitMark(rune(c), i, i+1)
	case '-':
		if after <= ' ' && (before == ' ' || before == '-') && r.next&LineStart == 0 {
			r.emitMark(',', i, i+1)
		}
	case '"', '\'', '`':
		if !ascii.IsAlnum(before) && after > ' ' {
			r.next |= Opens
		}
	case '#':
		if before == ' ' && after == ' ' {
			r.next |= Opens // a comment after code
		}
	case '~', '/':
		if c == '/' && (before == '/' && after == ' ' || after == '*') {
			r.next |= Opens
		}
		if before == ' ' && r.at(i-2) == 'f' && endsWholePath(r.Text[i+1:]) {
			r.emit(0, lexicon.Home, i, i+1)
		}
	case '@':
		return r.email(i)
	case '&':
		r.encoded = r.encoded || after == '#' || ascii.IsLetter(after) && strings.Contains(r.Text[i:min(i+8, len(r.Text))], ";")
	case '%':
		r.encoded = r.encoded || ascii.IsDigit(after) && ascii.IsAlnum(r.at(i+2))
	case '\\':
		return r.escape(i)
	case '\x1b':
		return i + 1 + colourCode(r.Text[i+1:])
	}
	return i + 1
}

// colourCode returns the length of the terminal's code that s begins with after an escape character, as in "[1;31m", or 0.
func colourCode(s string) int {
	const longest = 24
	parameters, opened := strings.CutPrefix(s[:min(len(s), longest)], "[")
	rest := strings.TrimLeft(parameters, "0123456789;:")
	if !opened || !ascii.HasAnyPrefix(rest, "m", "K") {
		return 0
	}
	return len("[") + len(parameters) - len(rest) + 1
}

// emphasisTag returns the length of the HTML tag that s begins with, if it only styles words.
func emphasisTag(s string) int {
	end := strings.IndexByte(s[:min(len(s), len("</strong>"))], '>')
	if end < 0 {
		return 0
	}
	switch strings.TrimPrefix(s[1:end], "/") {
	case "b", "i", "u", "em", "strong", "span", "mark", "small":
		return end + 1
	}
	return 0
}

func endsWholePath(rest string) bool {
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, "/"), "*")
	return rest == "" || rest[0] <= ' ' || rest[0] == '`' || rest[0] == '"' || strings.HasPrefix(rest, ". ")
}

func (r *reader) endsSentence(i int) bool {
	if before := r.Text[max(0, i-3):i]; strings.EqualFold(before, "e.g") || strings.EqualFold(before, "i.e") {
		return false
	}
	switch r.at(i + 1) {
	case ' ', '\n', '\r', '\t', '"', '\'', '*', '\\', '<', '\x1b':
		return true
	}
	return false
}

// escape reads a backslash, so that text inside a JSON string reads as it would outside.
func (r *reader) escape(i int) int {
	for _, spelling := range [...]string{`\u001b`, `\u001B`, `\x1b`, `\033`} {
		if rest, ok := strings.CutPrefix(r.Text[i:], spelling); ok && colourCode(rest) > 0 {
			return i + len(spelling) + colourCode(rest)
		}
	}
	switch r.at(i + 1) {
	case 'n':
		if r.at(i+2) == '\\' && r.at(i+3) == 'n' && r.at(i-1) != ':' {
			r.stop(i, i)
		}
		r.next |= LineStart
		return i + 2
	case 't', 'r':
		if !ascii.IsLetter(r.at(i - 1)) {
			return i + 2
		}
	case 'x', 'u', 'U':
		r.encoded = r.encoded || ascii.IsDigit(r.at(i+2)) || r.at(i+2) == '{' || r.at(i+2)|0x20 == 'd'
	}
	return i + 1
}

// lineBreak decides whether the next line goes on with the sentence, the paragraph or neither.
// A colon joins what it introduces, even across a blank line.
func (r *reader) lineBreak(i int) int {
	last := i - 1
	for r.at(last) == ' ' || r.at(last) == '*' || r.at(last) == '\r' {
		last--
	}
	next, blank := i+1, false
	for ; next < len(r.Text) && (r.Text[next] <= ' ' && r.Text[next] != '\x1b' || r.Text[next] == '>'); next++ {
		blank = blank || r.Text[next] == '\n' && r.Text[max(0, next-1)] != '\r' || r.Text[next] == '\r'
	}
	previous, marker := r.lineMarker, r.at(next)
	body := r.skipMarker(next)
	// In a source comment, "#" or "*" leads each line of a wrapped sentence.
	wrapped := (marker == '#' || marker == '*') && marker == previous && r.at(body)-'a' < 26
	switch c := r.at(last); {
	case c == ':' && marker != '#', c == '\\':
	case blank:
		r.endParagraph(max(i, 0))
	case !wrapped && (body > next || previous == '#' || marker == '|'), strings.IndexByte(";{}|", c) >= 0:
		r.stop(i, i)
	}
	r.lineMarker, r.next = marker, LineStart
	if body > next && !wrapped {
		r.next |= Opens
	}
	return body
}

// skipMarker returns the offset after a list, heading or fence marker at i, or i.
func (r *reader) skipMarker(i int) int {
	end := i
	switch c := r.at(i); {
	case c == '`' || c == '~':
		for r.at(end) == c {
			end++
		}
		if end-i >= 3 {
			return end
		}
	case c == '-' || c == '*' || c == '+' || c == '#':
		for r.at(end) == c {
			end++
		}
		if r.at(end) == ' ' {
			return end + 1
		}
		if r.at(end) == '\n' {
			return end
		}
	case ascii.IsDigit(c):
		for ascii.IsDigit(r.at(end)) {
			end++
		}
		if (r.at(end) == '.' || r.at(end) == ')') && r.at(end+1) == ' ' {
			return end + 2
		}
	}
	return i
}
