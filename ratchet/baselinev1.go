package ratchet

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/finding/digest"
)

// A version 1 entry is a hash of the text that its finding spanned. Today's rules may report the
// same code with another span, at the calls of a wrapper, or several times. So an entry that no key
// matches is looked for in the text at a finding's places, and covers what is reported about that text.

func baselineKeyV1Of(f finding.Finding) findingKey {
	return byFamilyIfSecret(findingKey{f.Path, f.Rule.ID, f.Known.KeyV1})
}

// HoldsSecretHashes reports whether the baseline has version 1 entries for secrets, against
// which a guess can be checked.
func (p *Policy) HoldsSecretHashes() bool {
	return slices.ContainsFunc(p.baseline, func(e baselineEntry) bool { return e.isV1() && e.rule.Family() == finding.Secret })
}

// goSyntaxErrorV1 is a message that has been reworded since version 1 hashed it with a file's content.
const goSyntaxErrorV1 = "the Go scanner could not check this file: it has a Go syntax error; mend it, or ignore it with a reason"

// site is where the text of a version 1 entry was found.
type site struct{ entry, offset int }

// matchV1 fills in matched for the findings that the version 1 entries cover.
func (j *judgement) matchV1(known []*knownFinding, findings []finding.Finding, matched []int) {
	entries, files := map[findingKey]int{}, map[string]bool{}
	for i, k := range known {
		if k.left > 0 {
			entries[k.findingKey], files[k.path] = i, true
		}
	}
	if len(entries) == 0 {
		return
	}
	taken := map[site]bool{}
	// An entry does not say which copies of its text it was for. If there are more now, the errors get it.
	var errorsFirst, others []int
	for i, f := range findings {
		if f.Severity == finding.Error {
			errorsFirst = append(errorsFirst, i)
		} else {
			others = append(others, i)
		}
	}
	errorsFirst = append(errorsFirst, others...)
	byText := func(family finding.Family, placesOf func(finding.Finding) []finding.Location) {
		for _, i := range errorsFirst {
			f := findings[i]
			if matched[i] != unmatched || f.Rule.ID.Family() != family {
				continue
			}
			for _, at := range j.sitesOf(f, placesOf(f), entries, files) {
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
	// Code comes before the keys, which cannot tell that two findings share a sink. An entry goes to a
	// finding that is at its text before one that only passes through the same text elsewhere.
	byText(finding.Code, ownPlace)
	byText(finding.Code, placesOnTheWay)
	matchRest(known, findings, matched, baselineKeyV1Of, nil)
	byText(finding.Secret, ownPlace)
	byText(finding.Scan, ownPlace)
}

func ownPlace(f finding.Finding) []finding.Location { return []finding.Location{f.Location} }

func placesOnTheWay(f finding.Finding) (places []finding.Location) {
	steps := f.Flow
	if f.Rule.ID == "code/no-shell-spawn" {
		steps = steps[max(len(steps)-1, 0):] // A shell on the way is not the one that is reported.
	}
	for _, step := range steps {
		places = append(places, step.Location)
	}
	return places
}

// byFamilyIfSecret drops the rule from a secret's key, since another rule may find the value today.
func byFamilyIfSecret(key findingKey) findingKey {
	if key.rule.Family() == finding.Secret {
		key.rule = finding.RuleID(finding.Secret)
	}
	return key
}

// sitesOf returns the entries whose text lies at one of some places of a finding.
func (j *judgement) sitesOf(f finding.Finding, places []finding.Location, entries map[findingKey]int, files map[string]bool) (sites []site) {
	if f.Rule.ID == "code/download-to-shell" {
		return nil // Its spans have not changed.
	}
	for _, place := range places {
		if !files[place.Path] || f.Member != "" {
			continue
		}
		file := j.textOf(place.Path)
		start, end := file.offset(place.Start), file.offset(place.End)
		try := func(offset int, id string) {
			if entry, ok := entries[byFamilyIfSecret(findingKey{place.Path, f.Rule.ID, id})]; ok {
				sites = append(sites, site{entry, offset})
			}
		}
		switch f.Rule.ID.Family() {
		case finding.Secret:
			for id := range secretIDsV1(file.text[start:end]) {
				try(start, id)
			}
		case finding.Scan:
			try(0, digest.Of(string(f.Rule.ID), goSyntaxErrorV1, fmt.Sprintf("%x", sha256.Sum256([]byte(file.text)))))
		default:
			for offset, text := range expressionsAt(file.text, start, end) {
				for _, spelling := range formerSpellings(withoutSpace(text)) {
					try(offset, digest.Of(string(f.Rule.ID), spelling))
				}
			}
		}
	}
	return sites
}

func withoutSpace(s string) string { return strings.Join(strings.Fields(s), "") }

// formerSpellings returns code as it is, and as it may have been before a formatter changed
// its quotes or added trailing commas.
func formerSpellings(code string) []string {
	if !strings.ContainsAny(code, `"',`) {
		return []string{code}
	}
	bare := strings.ReplaceAll(strings.ReplaceAll(strings.ReplaceAll(code, ",)", ")"), ",]", "]"), ",}", "}")
	var spellings []string
	for _, text := range slices.Compact([]string{code, bare}) {
		single, double := strings.ReplaceAll(text, `"`, `'`), strings.ReplaceAll(text, `'`, `"`)
		swapped := []byte(single)
		for i := range swapped {
			if text[i] == '\'' {
				swapped[i] = '"'
			}
		}
		spellings = append(spellings, text, single, double, string(swapped))
	}
	return spellings
}

// secretIDsV1 yields the id that the text, and each value in it, would have had as a secret.
func secretIDsV1(text string) iter.Seq[string] {
	const digits = 8
	return func(yield func(string) bool) {
		values := []string{withoutSpace(text)}
		for _, separators := range []string{"", "=", "=:@/,;&<>(){}"} {
			values = append(values, strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t\n\"'`"+separators, r) })...)
		}
		for word := range strings.FieldsSeq(text) {
			values = append(values, passwordsIn(word)...)
		}
		for _, value := range values {
			if !yield(digest.Of(value)[:digits]) {
				return
			}
		}
	}
}

// passwordsIn returns what may be the password in a login such as user:password@host, whatever punctuation that has.
func passwordsIn(word string) (passwords []string) {
	const mostMarks, longest = 6, 2 << 10
	for at, marks := 0, 0; marks < mostMarks; at, marks = at+1, marks+1 {
		next := strings.IndexByte(word[at:], '@')
		if next < 0 {
			break
		}
		at += next
		for start, colons := at, 0; colons < mostMarks; colons++ {
			if start = strings.LastIndexByte(word[:start], ':'); start < 0 || at-start > longest {
				break
			}
			passwords = append(passwords, word[start+1:at])
		}
	}
	return passwords
}
