package ratchet

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/finding/digest"
)

// A version 1 entry is a hash of the text that its finding spanned. Today's rules may report the
// same code with another span, at the calls of a wrapper, or several times. So an entry that no key
// matches is looked for in the text at a finding's places, and covers what is reported about that text.

func baselineKeyV1Of(f finding.Finding) findingKey {
	return findingKey{f.Path, f.Rule.ID, f.Known.KeyV1}
}

// HoldsSecretHashes reports whether the baseline has version 1 entries for secrets, against
// which a guess can be checked.
func (p *Policy) HoldsSecretHashes() bool {
	return slices.ContainsFunc(p.baseline, func(e baselineEntry) bool { return e.isV1() && e.rule.Family() == finding.Secret })
}

// site is where the text of a version 1 entry was found.
type site struct{ entry, offset int }

// matchV1 fills in matched for the findings that the version 1 entries cover.
func (j *judgement) matchV1(known []*knownFinding, findings []finding.Finding, matched []int) {
	entries, files := map[findingKey]int{}, map[string]bool{}
	for i, k := range known {
		if k.left > 0 {
			entries[byFamilyIfSecret(k.findingKey)], files[k.path] = i, true
		}
	}
	if len(entries) == 0 {
		return
	}
	taken := map[site]bool{}
	byText := func(family finding.Family) {
		for i, f := range findings {
			if matched[i] != unmatched || f.Rule.ID.Family() != family {
				continue
			}
			for _, at := range j.sitesOf(f, entries, files) {
				if !taken[at] && known[at.entry].left > 0 {
					known[at.entry].left--
					taken[at] = true
				}
				if taken[at] {
					matched[i] = at.entry
					break
				}
			}
		}
	}
	// Code comes before the keys, which cannot tell that two findings share a sink.
	byText(finding.Code)
	var open []int
	var rest []finding.Finding
	for i, f := range findings {
		if matched[i] == unmatched {
			open, rest = append(open, i), append(rest, f)
		}
	}
	for i, entry := range match(known, rest, baselineKeyV1Of) {
		matched[open[i]] = entry
	}
	byText(finding.Secret)
}

// byFamilyIfSecret drops the rule from a secret's key, since another rule may find the value today.
func byFamilyIfSecret(key findingKey) findingKey {
	if key.rule.Family() == finding.Secret {
		key.rule = finding.RuleID(finding.Secret)
	}
	return key
}

// sitesOf returns the entries whose text lies at one of a finding's places.
func (j *judgement) sitesOf(f finding.Finding, entries map[findingKey]int, files map[string]bool) (sites []site) {
	places, steps := []finding.Location{f.Location}, f.Flow
	switch f.Rule.ID {
	case "code/download-to-shell":
		return nil // Its spans have not changed.
	case "code/no-shell-spawn":
		steps = steps[max(len(steps)-1, 0):] // A shell on the way is not the one that is reported.
	}
	for _, step := range steps {
		places = append(places, step.Location)
	}
	for _, place := range places {
		if !files[place.Path] {
			continue
		}
		file := j.textOf(place.Path)
		start, end := file.offset(place.Start), file.offset(place.End)
		try := func(offset int, id string) {
			if entry, ok := entries[byFamilyIfSecret(findingKey{place.Path, f.Rule.ID, id})]; ok {
				sites = append(sites, site{entry, offset})
			}
		}
		if f.Rule.ID.Family() == finding.Secret {
			for id := range secretIDsV1(file.text[start:end]) {
				try(start, id)
			}
			continue
		}
		for offset, text := range expressionsAt(file.text, start, end) {
			try(offset, digest.Of(string(f.Rule.ID), withoutSpace(text)))
		}
	}
	return sites
}

func withoutSpace(s string) string { return strings.Join(strings.Fields(s), "") }

// secretIDsV1 yields the id that the text, and each value in it, would have had as a secret.
func secretIDsV1(text string) func(yield func(string) bool) {
	const digits = 8
	return func(yield func(string) bool) {
		values := []string{withoutSpace(text)}
		for _, separators := range []string{"", "=", "=:@/,;&<>(){}"} {
			values = append(values, strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n\"'`"+separators, r) })...)
		}
		for _, value := range values {
			if !yield(digest.Of(value)[:digits]) {
				return
			}
		}
	}
}

// expressionsAt yields, with its offset, each whole expression that holds start or begins the
// place from start to end. A call is also given as its callee and first argument, a shell call's key.
func expressionsAt(text string, start, end int) func(yield func(int, string) bool) {
	const reach = 200
	last := end
	if call := strings.IndexByte(text[start:end], '('); call >= 0 {
		last = start + call
	}
	return func(yield func(int, string) bool) {
		for from := max(start-reach, 0); from <= min(last, start+reach, len(text)-1); from++ {
			if !beginsExpression(text, from) {
				continue
			}
			for to, opening := range expressionEnds(text, from) {
				expression := text[from:to]
				if opening >= 0 {
					expression = text[from:opening] + text[opening+1:to]
				}
				if to > start && !yield(from, expression) {
					return
				}
			}
		}
	}
}

func isNameByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '$' || c > '~'
}

// beginsExpression is false in the middle of a name or a sum, whose tail is not the same code.
func beginsExpression(text string, at int) bool {
	if !isNameByte(text[at]) && !strings.Contains("\"'`([!/", text[at:at+1]) || at > 0 && isNameByte(text[at-1]) {
		return false
	}
	before := strings.TrimRight(text[:at], " \t")
	return before == "" || !strings.Contains("+./%", before[len(before)-1:])
}

// expressionEnds yields each offset at which an expression that begins at from can end, with -1.
// For the end of a call's first argument it yields the offset of the call's bracket instead.
func expressionEnds(text string, from int) func(yield func(to, opening int) bool) {
	const longest = 4 << 10
	return func(yield func(int, int) bool) {
		depth, opening := 0, -1
		for i := from; i < min(len(text), from+longest); i++ {
			c := text[i]
			closes := strings.IndexByte(")]}", c) >= 0
			if depth == 1 && opening >= 0 && (closes || c == ',') {
				if !yield(i, opening) {
					return
				}
				opening = -1
			}
			switch {
			case depth == 0 && (closes || strings.IndexByte(",;\n", c) >= 0):
				if !yield(i, -1) || c != '\n' || !continues(text, i) {
					return
				}
			case depth == 0 && endsOperand(text[i:]) && !yield(i, -1):
				return
			case c == '"' || c == '\'' || c == '`':
				i = closingQuote(text, i, from+longest)
			case strings.IndexByte("([{", c) >= 0:
				if depth++; depth == 1 && c == '(' {
					opening = i
				}
			case closes:
				if depth--; depth == 0 && c == ')' && !yield(i+1, -1) {
					return
				}
			}
		}
	}
}

func endsOperand(rest string) bool {
	return slices.ContainsFunc([]string{":", "{", "?", "&&", "||", " and ", " or ", " if ", " else ", "#", "//"}, func(next string) bool {
		return strings.HasPrefix(rest, next)
	})
}

// continues reports whether an expression goes on past a line end.
func continues(text string, lineEnd int) bool {
	before, after := strings.TrimRight(text[:lineEnd], " \t"), strings.TrimLeft(text[lineEnd+1:], " \t")
	return before != "" && strings.Contains(`+.\`, before[len(before)-1:]) || after != "" && strings.Contains("+.", after[:1])
}

// closingQuote returns where the string that opens at an offset closes, or that offset.
func closingQuote(text string, opening, limit int) int {
	for i := opening + 1; i < min(len(text), limit); i++ {
		switch text[i] {
		case '\\':
			i++
		case text[opening]:
			return i
		}
	}
	return opening
}
