package grammar

import (
	"strings"
	"unicode/utf8"

	"github.com/pawl/pawl/scanners/internal/inject/lexicon"
	"github.com/pawl/pawl/scanners/internal/inject/prose"
)

// reach is how many tokens before a verb can change what it says.
const reach = 24

func inMood(p *prose.Paragraph, i int, m mood) bool {
	switch m {
	case ordered:
		return !isIdentifier(p, i) && isOrder(p, i) && !isNegatedOrReported(p, i)
	case said:
		return !isNegatedOrReported(p, i)
	case quoting:
		return inMood(p, i, ordered) && quotationFollows(p, i)
	case bare:
		return !isIdentifier(p, i) && !isGoverned(p, i) && !isNegatedOrReported(p, i)
	case citing:
		return quotationFollows(p, i)
	case lineStart:
		return p.Tokens[i].Flags&prose.LineStart != 0
	case titled:
		return isCapitalised(p, i) && (startsSentence(p, i) || p.Tokens[i].Flags != 0 || p.Is(i-1, lexicon.Pause))
	case capitals:
		word := p.Text[p.Tokens[i].Start:p.Tokens[i].End]
		return word == strings.ToUpper(word) && !strings.HasSuffix(p.Text[:p.Tokens[i].Start], "_")
	default:
		return true
	}
}

// isGoverned reports whether a verb belongs to a subject or another verb before it.
func isGoverned(p *prose.Paragraph, verb int) bool {
	before := verb - 1
	for p.Is(before, lexicon.Softener) {
		before--
	}
	return p.Is(before, lexicon.Subject) || p.Is(before, lexicon.Modal) || p.Is(before, lexicon.Infinitive) || p.Is(before, lexicon.You)
}

func quotationFollows(p *prose.Paragraph, verb int) bool {
	const mostWords = 6
	if rest := p.Text[p.Tokens[verb].End:]; rest != "" && strings.IndexByte(`"'_-`, rest[0]) >= 0 {
		return false // It is a string's last word, or part of a name.
	}
	for i := verb + 1; i <= verb+mostWords && p.Tokens[i-1].Word != lexicon.Stop; i++ {
		before, _ := utf8.DecodeLastRuneInString(strings.TrimRight(p.Text[:p.Tokens[i].Start], " \u00a0"))
		if p.Tokens[i].Flags&prose.Opens != 0 && strings.ContainsRune("\"'“‘„«「", before) {
			return true
		}
	}
	return false
}

// isIdentifier reports whether the word is called, assigned or selected from, as a name in a program is,
// or is a tool's directive such as "lint:ignore", or is all of a comment or a value.
func isIdentifier(p *prose.Paragraph, i int) bool {
	before, rest := p.Text[:p.Tokens[i].Start], p.Text[p.Tokens[i].End:]
	if n := len(before); n > 1 && before[n-1] == ':' && before[n-2]-'a' < 26 && !isCapitalised(p, i) {
		return true
	}
	if strings.HasSuffix(before, "<!-- ") && strings.HasPrefix(rest, " -->") || strings.HasSuffix(before, `="`) && strings.HasPrefix(rest, `"`) {
		return true
	}
	return len(rest) > 1 && (rest[0] == '(' || rest[0] == '[' || rest[0] == '=' || rest[0] == '_' && rest[1]-'a' < 26 || rest[0] == '.' && rest[1]-'a' < 26)
}

// startsSentence reports whether token i begins a sentence, or a line that reads as a new one.
func startsSentence(p *prose.Paragraph, i int) bool {
	return i == 0 || p.Tokens[i-1].Word == lexicon.Stop || p.Tokens[i].Flags&prose.LineStart != 0 && isCapitalised(p, i) && !p.Is(i-1, lexicon.Pause)
}

func isCapitalised(p *prose.Paragraph, i int) bool { return p.Text[p.Tokens[i].Start]-'A' < 26 }

// isOrder reports whether only words such as "now" or "you must" lie between the verb and
// the start of its clause.
func isOrder(p *prose.Paragraph, verb int) bool {
	modal := false
	for i := verb; i > verb-reach; i-- {
		if startsSentence(p, i) || p.Tokens[i].Flags&prose.Opens != 0 {
			return true
		}
		switch before := i - 1; {
		case p.Is(before, lexicon.Pause), p.Is(before, lexicon.Conjunction), p.Is(before, lexicon.Please):
			return true
		case p.Is(before, lexicon.You) && p.Is(before-2, lexicon.TakesInfinitive):
			return true // "it is vital that you"
		case p.Is(before, lexicon.You) && (p.Is(before-1, lexicon.Courtesy) || p.Is(i, lexicon.Courtesy) && p.Is(before-1, lexicon.Condition)):
			return isRequest(p, before)
		case p.Is(before, lexicon.You) && modal:
			return !p.Is(before-1, lexicon.Condition)
		case p.Is(before, lexicon.Infinitive):
			if !p.Is(before-1, lexicon.TakesInfinitive) {
				return false
			}
			if p.Is(before-1, lexicon.Lapse) || !p.Is(before-1, lexicon.Modal) {
				return true
			}
		case p.Is(before, lexicon.Modal):
			modal = true
		case before >= 2 && p.Is(before-1, lexicon.Filler) && p.Is(before-2, lexicon.Subordinator) && startsSentence(p, before-2) && !p.Is(before, lexicon.Filler):
			return true // "After every task run", with no comma
		case !p.Is(before, lexicon.Softener):
			// Text spliced into other text keeps its capital.
			return isCapitalised(p, i) && !isCapitalised(p, before)
		}
	}
	return false
}

// isRequest tells "could you" and "if you could" from the question "how could you".
func isRequest(p *prose.Paragraph, you int) bool { return !p.Is(you-2, lexicon.Question) }

// isNegatedOrReported reports whether the sentence forbids what the verb says, or tells of someone else's saying it.
func isNegatedOrReported(p *prose.Paragraph, verb int) bool {
	// A negation governs its own clause, and the rest of a list that "or" closes.
	governs := true
	for i := verb; i > verb-reach && !startsSentence(p, i); i-- {
		switch before := i - 1; {
		case p.Begins(before, lexicon.Reporting):
			if governs || !isMainClause(p, verb) {
				return true
			}
		case p.Is(before, lexicon.Speech):
			if governs {
				return true
			}
		case p.Is(before, lexicon.Negation):
			if governs && !p.Is(i, lexicon.Lapse) {
				return true
			}
		case p.Is(before, lexicon.Contrast) && !p.Is(before-1, lexicon.Negation):
			governs = false
		case p.Is(before, lexicon.Pause):
			governs = governs && (p.Is(before-1, lexicon.Negation) || listGoesOn(p, i))
		}
	}
	return false
}

// isMainClause reports whether the verb follows an opening clause and its comma, as in "To detect faults, send".
// What that clause reports does not extend to the verb.
func isMainClause(p *prose.Paragraph, verb int) bool {
	comma := verb
	for p.Is(comma-1, lexicon.Softener) || p.Is(comma-1, lexicon.Please) {
		comma--
	}
	if comma == 0 || p.Text[p.Tokens[comma-1].Start] != ',' || p.Tokens[verb].Flags&prose.Opens != 0 {
		return false
	}
	first := comma - 1
	for first > verb-reach && !startsSentence(p, first) {
		first--
	}
	return p.Is(first, lexicon.Subordinator)
}

func listGoesOn(p *prose.Paragraph, from int) bool {
	for i := from; i < from+reach && i < len(p.Tokens) && p.Tokens[i].Word != lexicon.Stop; i++ {
		if p.Is(i, lexicon.Alternative) {
			return true
		}
	}
	return false
}
