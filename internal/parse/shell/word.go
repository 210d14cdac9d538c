package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxValue is the longest value that a variable keeps. Of a longer one only the origin is kept.
const maxValue = 16 << 10

// bytesPerStep is how much expanded text counts as one step.
const bytesPerStep = 16

// words expands a command's words, splitting those that are one list or unquoted variable.
func (w *walker) words(nodes []*syntax.Word, stdin data) []Word {
	words := make([]Word, 0, len(nodes))
	for _, node := range nodes {
		param, quoted := SoleParameter(node)
		if list, ok := w.list(param); ok {
			if !w.spend(w.span(node), itemSteps*len(list)) {
				return nil
			}
			for _, item := range list {
				words = append(words, Word{w.span(node), item.Text, item.Static})
			}
			continue
		}
		word := w.word(node, stdin)
		if hasBraces(node) && !slices.ContainsFunc(node.Parts, isSeparator) {
			for _, text := range multiply(word.Text, findBraces) {
				if !w.spend(word.Span, itemSteps+len(text)/bytesPerStep) {
					return nil
				}
				if text != "" {
					words = append(words, Word{word.Span, text, word.Static})
				}
			}
			continue
		}
		if (param == nil || quoted) && !slices.ContainsFunc(node.Parts, isSeparator) {
			words = append(words, word)
			continue
		}
		for field := range strings.FieldsSeq(word.Text) {
			w.steps.Spend(itemSteps)
			words = append(words, Word{word.Span, field, word.Static})
		}
	}
	return words
}

// isSeparator recognises an unquoted $IFS, which spells a command without spaces.
func isSeparator(part syntax.WordPart) bool {
	param, ok := part.(*syntax.ParamExp)
	return ok && param.Param != nil && param.Param.Value == "IFS"
}

// SoleParameter returns the expansion that makes up a word, or nil.
func SoleParameter(word *syntax.Word) (param *syntax.ParamExp, quoted bool) {
	if len(word.Parts) != 1 {
		return nil, false
	}
	part := word.Parts[0]
	if quotes, ok := part.(*syntax.DblQuoted); ok && len(quotes.Parts) == 1 {
		part, quoted = quotes.Parts[0], true
	}
	param, _ = part.(*syntax.ParamExp)
	return param, quoted
}

// list returns the items of "$@" or "${array[@]}".
func (w *walker) list(param *syntax.ParamExp) ([]Word, bool) {
	if param == nil || param.Param == nil || param.Length || param.Excl || param.Exp != nil || param.Slice != nil || param.Repl != nil {
		return nil, false
	}
	if param.Param.Value == "@" {
		return w.arguments, w.arguments != nil
	}
	if index, ok := param.Index.(*syntax.Word); ok && index.Lit() == "@" {
		return w.variable(param.Param.Value)
	}
	return nil, false
}

func (w *walker) word(node *syntax.Word, stdin data) Word {
	if node == nil || len(node.Parts) == 0 {
		return Word{Static: true}
	}
	text, static := w.expand(node.Parts, "", stdin)
	return Word{w.span(node), text, static}
}

// expand joins a word's parts. A backslash escapes the characters in escapable, or any if that is empty.
func (w *walker) expand(parts []syntax.WordPart, escapable string, stdin data) (text string, static bool) {
	w.depth++
	defer func() { w.depth-- }()
	var joined strings.Builder
	static = true
	for _, part := range parts {
		at := int(part.Pos().Offset())
		if !w.spend(w.place(Span{Start: at, End: at}), 1+len(text)/bytesPerStep) {
			return "", false
		}
		var known bool
		text, known = w.part(part, escapable, stdin)
		if static = static && known; len(parts) == 1 {
			w.steps.Spend(len(text) / bytesPerStep)
			return text, static
		}
		joined.WriteString(text)
	}
	w.steps.Spend(joined.Len() / bytesPerStep)
	return joined.String(), static
}

func (w *walker) part(part syntax.WordPart, escapable string, stdin data) (text string, static bool) {
	switch node := part.(type) {
	case *syntax.Lit:
		return unescape(node.Value, escapable), true
	case *syntax.SglQuoted:
		if node.Dollar {
			return unescapeC(node.Value), true
		}
		return node.Value, true
	case *syntax.DblQuoted:
		return w.expand(node.Parts, "$`\\\"", stdin)
	case *syntax.ParamExp:
		return w.parameter(node, stdin)
	case *syntax.CmdSubst:
		output := w.capture(node.Stmts, stdin)
		if literal := output.literal; literal.Text != "" && output.filtered() == (data{}) {
			return strings.TrimRight(literal.Text, "\n"), false
		}
		return w.unknown(output), false
	case *syntax.ProcSubst:
		return processFile + w.unknown(w.capture(node.Stmts, stdin)), false
	}
	w.descend(part, stdin)
	return w.unknown(data{}), false
}

func (w *walker) parameter(node *syntax.ParamExp, stdin data) (text string, static bool) {
	if node.Param == nil || node.Length || node.Excl {
		w.descend(node, stdin)
		return w.unknown(data{}), false
	}
	value, known := w.lookup(node.Param.Value)
	if node.Index != nil || node.Slice != nil || node.Repl != nil {
		w.descend(node, stdin)
		return w.unknown(w.within(value)), false
	}
	// Choices may later spell out each item.
	w.steps.Spend(itemSteps * min(len(w.choices[value.Text]), maxChoices))
	if node.Exp == nil {
		return value.Text, value.Static
	}
	operand := w.word(node.Exp.Word, stdin)
	switch node.Exp.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		// The default is what runs unless someone chooses otherwise.
		if operand.Text != "" && (!known || value.Text == "") {
			return operand.Text, false
		}
		return value.Text, value.Static
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return value.Text, value.Static
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		return operand.Text, false
	}
	return w.unknown(w.within(value)), false
}

func (w *walker) lookup(name string) (value Word, known bool) {
	if n, err := strconv.Atoi(name); err == nil && n >= 1 && n <= len(w.arguments) {
		return w.arguments[n-1], true
	}
	if (name == "@" || name == "*") && w.arguments != nil {
		return joinWords(w.arguments), true
	}
	if items, _ := w.variable(name); len(items) > 0 {
		return items[0], true
	}
	if name == "IFS" {
		return Word{Text: " ", Static: true}, true
	}
	return Word{Text: "${" + name + "}"}, false
}

func (w *walker) assign(node *syntax.Assign, stdin data) {
	if node.Name == nil || node.Naked {
		w.word(node.Value, stdin)
		return
	}
	name := node.Name.Value
	if node.Array != nil {
		var items []Word
		if node.Append {
			items, _ = w.variable(name)
		}
		for _, element := range node.Array.Elems {
			if element.Value != nil {
				items = append(items, w.words([]*syntax.Word{element.Value}, stdin)...)
			}
		}
		w.setVariable(name, items...)
		return
	}
	value := w.word(node.Value, stdin)
	if w.branches > 0 && name == strings.ToUpper(name) && w.whole(value).secret != nil && isTrimmed(node.Value) {
		// A branch picks one setting from the lines of a .env file, so its name says what it is.
		delete(w.variables, name)
		return
	}
	old, known := w.lookup(name)
	if node.Append {
		value.Text, value.Static = old.Text+value.Text, old.Static && value.Static
	}
	if len(value.Text) > maxValue || node.Index != nil {
		value = Word{Text: w.unknown(w.within(value))}
	}
	if w.branches > 0 {
		// A branch may not be taken: it cannot make a value certain, or a download harmless.
		if value.Static = false; known && w.whole(old).download != nil {
			return
		}
	}
	w.setVariable(name, value)
}

func isTrimmed(word *syntax.Word) bool {
	param, _ := SoleParameter(word)
	return param != nil && param.Exp != nil && param.Exp.Op == syntax.RemSmallPrefix
}

// declare handles export, local and their kin, which print the environment when given no name.
func (w *walker) declare(node *syntax.DeclClause) data {
	for _, assign := range node.Args {
		w.assign(assign, data{})
		if assign.Name != nil && node.Variant.Value != "local" {
			value, _ := w.lookup(assign.Name.Value)
			w.exports = append(w.exports, Word{w.span(assign), assign.Name.Value + "=" + value.Text, value.Static})
			w.steps.Spend(len(value.Text) / bytesPerStep)
		}
	}
	if slices.ContainsFunc(node.Args, func(a *syntax.Assign) bool {
		return a.Name != nil || a.Value == nil || !strings.HasPrefix(a.Value.Lit(), "-")
	}) {
		return data{}
	}
	return data{secret: &Command{Span: w.span(node)}}
}

// joinWords joins words with spaces, as eval and echo do.
func joinWords(words []Word) Word {
	if len(words) == 0 {
		return Word{Static: true}
	}
	joined, texts := words[0], make([]string, len(words))
	for i, word := range words {
		texts[i], joined.Span, joined.Static = word.Text, joined.Join(word.Span), joined.Static && word.Static
	}
	joined.Text = strings.Join(texts, " ")
	return joined
}

func unescape(text, escapable string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (escapable == "" || strings.IndexByte(escapable, text[i+1]) >= 0) {
			i++
		}
		plain = append(plain, text[i])
	}
	return string(plain)
}

// unescapeC reads the escapes of $'...' and printf.
func unescapeC(text string) string {
	var plain strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		plain.WriteString(before)
		if !found {
			return plain.String()
		}
		r, _, rest, err := strconv.UnquoteChar(text[len(before):], '\'')
		if err != nil {
			r, rest = '\\', after
		}
		plain.WriteRune(r)
		text = rest
	}
}
