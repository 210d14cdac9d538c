package taint

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/pawl/pawl/internal/parse/shell"
)

func (sh *bash) words(words []*syntax.Word) []value {
	values := make([]value, len(words))
	for i, word := range words {
		values[i] = concat(sh.word(word)...)
	}
	return values
}

func (sh *bash) word(word *syntax.Word) []value {
	if word == nil {
		return nil
	}
	return sh.parts(word.Parts)
}

// extend takes over a fresh list where it can, since most words have one part and values are large.
func extend(values, fresh []value) []value {
	if values == nil {
		return fresh
	}
	return append(values, fresh...)
}

func (sh *bash) parts(parts []syntax.WordPart) []value {
	var values []value
	if !sh.work.Spend(unitsPerPart * len(parts)) {
		return nil
	}
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			from := sh.base + start(p)
			if p.Value != "" {
				// The last literal of a here-document ends after the delimiter.
				values = extend(values, sh.source(from, min(sh.base+end(p), sh.litEnd(from, p.Value))))
			}
		case *syntax.SglQuoted:
			text := sh.base + int(p.Right.Offset())
			quoted := sh.source(max(text-len(p.Value), 0), text)
			if p.Dollar {
				quoted = unescape(quoted)
			}
			values = extend(values, quoted)
		case *syntax.DblQuoted:
			values = extend(values, sh.parts(p.Parts))
		case *syntax.ParamExp:
			values = append(values, sh.parameter(p))
		case *syntax.CmdSubst:
			out := concat(sh.outputOf(p.Stmts, nil)...)
			out.text = strings.TrimRight(out.text, "\n")
			values = append(values, out)
		case *syntax.ArithmExp:
			sh.arithmetic(p.X)
			values = append(values, opaque())
		case *syntax.ProcSubst:
			name := "/proc/self/fd/" + strconv.Itoa(start(p))
			sh.files[name] = concat(sh.outputOf(p.Stmts, nil)...)
			values = append(values, literal(name))
		default:
			values = append(values, opaque())
		}
	}
	return values
}

// litEnd returns where a literal that starts at the offset ends, allowing for line continuations,
// which the parser leaves out of its value.
func (sh *bash) litEnd(offset int, text string) int {
	masked := sh.parsed.masked
	if sh.inner != nil {
		masked = sh.inner.code
	}
	for i := 0; i < len(text) && offset < len(masked); offset++ {
		if masked[offset] == text[i] {
			i++
		}
	}
	return offset
}

func (sh *bash) parameter(p *syntax.ParamExp) value {
	if p.Param == nil || p.Length {
		return opaque()
	}
	v := sh.variable(p.Param.Value, sh.place(p))
	switch {
	case p.Repl != nil:
		if p.Repl.All && removesUnsafe(concat(sh.word(p.Repl.Orig)...).text) {
			v = v.with(sanitized)
		} else if p.Repl.All && concat(sh.word(p.Repl.Orig)...).text == "\n" {
			v = v.with(flattened)
		}
		return concat(append(sh.word(p.Repl.With), v)...).withoutText()
	case p.Exp != nil:
		operand := concat(sh.word(p.Exp.Word)...)
		switch p.Exp.Op {
		case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
			return either(operand, value{})
		case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
			if v.known() && v.text != "" {
				return v
			}
			return either(v, operand)
		case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
			return v
		case syntax.OtherParamOps:
			if operand.text == "Q" {
				v = v.with(sanitized)
			}
			return v.withoutText()
		default:
			return v.withoutText()
		}
	case p.Slice != nil, p.Excl:
		return v.withoutText()
	default:
		return v
	}
}

// soleVariable returns the name of the variable that makes up a word, or "".
func soleVariable(word *syntax.Word) string {
	if p := soleParameter(word); p != nil {
		return p.Param.Value
	}
	return ""
}

// soleParameter returns the expansion that makes up a word and keeps all of its variable, or nil.
func soleParameter(word *syntax.Word) *syntax.ParamExp {
	if p, _ := shell.SoleParameter(word); p != nil && p.Param != nil && keepsAll(p) {
		return p
	}
	return nil
}

// keepsAll reports whether an expansion keeps all of the variable, so that a test of it says what the variable is.
func keepsAll(p *syntax.ParamExp) bool {
	if p.Excl || p.Length || p.Index != nil || p.Slice != nil || p.Repl != nil {
		return false
	}
	return p.Exp == nil || slices.Contains([]syntax.ParExpOperator{
		syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.ErrorUnset, syntax.ErrorUnsetOrNull, syntax.LowerAll, syntax.UpperAll,
	}, p.Exp.Op)
}

// unescape turns \n into a line break.
func unescape(parts []value) []value {
	plain := make([]value, len(parts))
	for i, part := range parts {
		part.text = strings.ReplaceAll(part.text, `\n`, "\n")
		plain[i] = part
	}
	return plain
}

// isStrictPattern reports whether a regular expression matches only characters that mean
// nothing to a shell.
func isStrictPattern(pattern string) bool {
	const unsafe = "`'\";&<>" + unknown
	inClass := false
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\' && i+1 < len(pattern):
			if i++; !strings.ContainsRune(`dwbK.-+/_ `, rune(pattern[i])) {
				return false
			}
		case strings.HasPrefix(pattern[i:], "[:"):
			name, _, _ := strings.Cut(pattern[i+len("[:"):], "]")
			if shell.Among(name, "print: punct: graph: ascii:") {
				return false
			}
			if strings.HasSuffix(name, ":") {
				i += len("[:") + len(name)
			} else {
				inClass = true
			}
		case strings.HasPrefix(pattern[i:], "[^"), c == '.' && !inClass, strings.ContainsRune(unsafe, rune(c)):
			return false
		case c == '[', c == ']':
			inClass = c == '['
		case inClass:
			// A range such as .-_ or A-z takes in punctuation.
			last := c
			if rest := pattern[i+1:]; len(rest) > 1 && rest[0] == '-' && rest[1] != ']' && rest[1] > c {
				last, i = rest[1], i+len("-z")
			}
			if strings.ContainsFunc(unsafe+"$|", func(r rune) bool { return rune(c) <= r && r <= rune(last) }) {
				return false
			}
		}
	}
	return pattern != ""
}

// removesUnsafe reports whether a pattern matches everything outside a strict class, as [^a-z0-9] does.
func removesUnsafe(pattern string) bool {
	for _, opening := range []string{"[^", "[!"} {
		if class, ok := strings.CutPrefix(pattern, opening); ok {
			return isStrictPattern("[" + class)
		}
	}
	return false
}
