package safejson

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// The letters that may follow a backslash, and what each stands for.
const (
	escapeLetters = `"\/bfnrt`
	escapedBytes  = "\"\\/\b\f\n\r\t"
)

func skipSpace(data []byte, i int) int {
	for i < len(data) && (data[i] == ' ' || data[i] == '\n' || data[i] == '\r' || data[i] == '\t') {
		i++
	}
	return i
}

func (p *parser) word(word string) error {
	if !bytes.HasPrefix(p.data[p.pos:], []byte(word)) {
		return ErrMalformed
	}
	p.pos += len(word)
	return nil
}

func (p *parser) text() error {
	data := p.data
	for i := p.pos + 1; i < len(data); i++ {
		c := data[i]
		switch {
		case c >= ' ' && c != '"' && c != '\\':
		case c == '"':
			p.pos = i + 1
			return nil
		case c == '\\' && i+1 < len(data) && strings.IndexByte(escapeLetters, data[i+1]) >= 0:
			i++
		case codeUnit(data[i:]) >= 0:
			i += len(`u0000`)
		default:
			p.pos = i
			return ErrMalformed
		}
	}
	p.pos = len(data)
	return ErrMalformed
}

func (p *parser) number() error {
	p.oneOf("-")
	if !p.oneOf("0") && !p.digits() {
		return ErrMalformed
	}
	if p.oneOf(".") && !p.digits() {
		return ErrMalformed
	}
	if p.oneOf("eE") {
		p.oneOf("+-")
		if !p.digits() {
			return ErrMalformed
		}
	}
	return nil
}

func (p *parser) oneOf(set string) bool {
	if p.pos == len(p.data) || strings.IndexByte(set, p.data[p.pos]) < 0 {
		return false
	}
	p.pos++
	return true
}

func (p *parser) digits() bool {
	start := p.pos
	for p.pos < len(p.data) && '0' <= p.data[p.pos] && p.data[p.pos] <= '9' {
		p.pos++
	}
	return p.pos > start
}

// codeUnit returns the value of the \uXXXX escape that starts s, or -1.
func codeUnit(s []byte) rune {
	if len(s) < 6 || s[0] != '\\' || s[1] != 'u' {
		return -1
	}
	unit, err := strconv.ParseUint(string(s[2:6]), 16, 16)
	if err != nil {
		return -1
	}
	return rune(unit)
}

// unquote decodes a valid string literal. Half a surrogate pair becomes U+FFFD.
func unquote(literal []byte) []byte {
	s := literal[1 : len(literal)-1]
	i := bytes.IndexByte(s, '\\')
	if i < 0 {
		return s
	}
	out := make([]byte, 0, len(s))
	for ; i >= 0; i = bytes.IndexByte(s, '\\') {
		out, s = append(out, s[:i]...), s[i:]
		r := codeUnit(s)
		if r < 0 {
			out, s = append(out, escapedBytes[strings.IndexByte(escapeLetters, s[1])]), s[2:]
			continue
		}
		s = s[6:]
		if pair := utf16.DecodeRune(r, codeUnit(s)); pair != utf8.RuneError {
			r, s = pair, s[6:]
		}
		out = utf8.AppendRune(out, r)
	}
	return append(out, s...)
}

// stringEnd returns the offset after the valid string literal that starts at i.
func stringEnd(data []byte, i int) int {
	for {
		i += 1 + bytes.IndexByte(data[i+1:], '"')
		backslashes := 0
		for data[i-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return i + 1
		}
	}
}

// valueEnd returns the offset after the valid value that starts at i.
func valueEnd(data []byte, i int) int {
	switch data[i] {
	case '"':
		return stringEnd(data, i)
	case '{', '[':
		return containerEnd(data, i)
	}
	for i < len(data) && strings.IndexByte(",]} \t\r\n", data[i]) < 0 {
		i++
	}
	return i
}

func containerEnd(data []byte, i int) int {
	for depth := 0; ; i++ {
		switch data[i] {
		case '"':
			i = stringEnd(data, i) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
}
