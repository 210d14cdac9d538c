package secret

import (
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/pawl/pawl/internal/parse/gitleaks"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/secret/value"
)

// generator writes random text that an expression matches, but for its assertions.
type generator struct {
	*rand.Rand
	// plain leaves out what is optional, and gives loose repetitions the length of real tokens.
	plain bool
}

func (g generator) text(re *syntax.Regexp) string {
	var b strings.Builder
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			if re.Flags&syntax.FoldCase != 0 && (g.plain || g.IntN(2) == 0) {
				r = unicode.ToLower(r)
			}
			b.WriteRune(r)
		}
	case syntax.OpCharClass:
		var members []byte
		for i := 0; i < len(re.Rune); i += 2 {
			for r := max(re.Rune[i], '\t'); r <= min(re.Rune[i+1], '~'); r++ {
				members = append(members, byte(r))
			}
		}
		if alnum := slices.DeleteFunc(slices.Clone(members), func(c byte) bool { return !ascii.IsAlnum(c) }); g.plain && len(alnum) > 9 {
			members = alnum
		}
		b.WriteByte(members[g.IntN(len(members))])
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		b.WriteByte('.')
	case syntax.OpAlternate:
		return g.text(re.Sub[g.IntN(len(re.Sub))])
	case syntax.OpConcat, syntax.OpCapture:
		for _, sub := range re.Sub {
			b.WriteString(g.text(sub))
		}
	case syntax.OpQuest, syntax.OpStar, syntax.OpPlus, syntax.OpRepeat:
		for range g.count(re) {
			b.WriteString(g.text(re.Sub[0]))
		}
	}
	return b.String()
}

func (g generator) count(re *syntax.Regexp) int {
	least, most := re.Min, re.Max
	switch re.Op {
	case syntax.OpQuest:
		least, most = 0, 1
	case syntax.OpStar:
		least, most = 0, -1
	case syntax.OpPlus:
		least, most = 1, -1
	}
	switch {
	case g.plain && most < 0:
		return least + 24
	case g.plain && least == 0 && most > 1:
		return 0
	case g.plain:
		return most
	case most < 0:
		most = least + []int{0, 20, 600}[g.IntN(3)]
	}
	return []int{least, most, least + g.IntN(most-least+1)}[g.IntN(3)]
}

func expressionOf(p *provider) (name, expr string) {
	if p.own != nil {
		return p.own.name, p.own.expression(p.lead)
	}
	return p.pack.ID, p.pack.Regex
}

func searchText(path, text string) *search {
	s := &search{file: &scan.File{Path: path, Text: text}, text: text}
	s.run(builtIn().find(text))
	return s
}

// keywordsOf returns a line that turns on the rules whose keyword is no part of their match.
func keywordsOf(p *provider) string {
	if p.pack == nil {
		return ""
	}
	return strings.Join(p.pack.Keywords, "\n!") + "\n!\n"
}

// The pack's own expression, run on the whole text, is the reference for anchors, shapes and windows.
func TestWindowsLoseNothing(t *testing.T) {
	g := generator{Rand: rand.New(rand.NewPCG(1, 2))}
	for _, p := range newProviders(gitleaks.Pack()) {
		name, expr := expressionOf(p)
		tree, reference := mustParse(expr), regexp.MustCompile(expr)
		secret := func(groups []int) scan.Span {
			if p.own != nil {
				return secretOf(groups, 1)
			}
			return packSecret(p.pack, groups)
		}
		compared := 0
		for range 20 {
			text := keywordsOf(p) + g.text(tree) + " ! " + g.text(tree) + "\n" + strings.Repeat("! ", g.IntN(300)) + g.text(tree)
			search, lower := p.prepared().Search(text), strings.ToLower(text)
			for at := range len(text) {
				for i, anchor := range p.anchors {
					if strings.HasPrefix(lower[at:], anchor) && p.prepared().Fits(text, i, at) {
						search.Add(i, at)
					}
				}
			}
			found := search.Matches()
			for _, groups := range reference.FindAllStringSubmatchIndex(text, -1) {
				want := secret(groups)
				if name == "sourcegraph-access-token" && value.Hex(text[want.Start:want.End]) {
					continue // a commit id
				}
				compared++
				// A widened expression may take in more punctuation at the end.
				if !slices.ContainsFunc(found, func(got []int) bool { return secret(got).Start == want.Start && secret(got).End >= want.End }) {
					t.Errorf("%s: lost %q in %q", name, text[want.Start:want.End], text[groups[0]:groups[1]])
				}
			}
		}
		if compared < 10 {
			t.Errorf("%s: only %d generated texts matched", name, compared)
		}
	}
}

// The filters for noise may drop the odd token that happens to spell words, but no format as a whole.
func TestEveryFormatIsReported(t *testing.T) {
	const tries = 20
	g := generator{Rand: rand.New(rand.NewPCG(3, 4)), plain: true}
	for _, p := range newProviders(gitleaks.Pack()) {
		name, expr := expressionOf(p)
		if name == "jwt-base64" {
			continue // TestWrapped has it: it is decoded and reported as a JSON Web Token.
		}
		tree, reference := mustParse(expr), regexp.MustCompile(expr)
		valid, missed := 0, []string{}
		for attempt := 0; valid < tries && attempt < 100*tries; attempt++ {
			text := keywordsOf(p) + g.text(tree) + "\n"
			groups := reference.FindStringSubmatchIndex(text)
			if groups == nil || p.pack != nil && !gitleaksReports(t, p.pack, text, groups) {
				continue
			}
			valid++
			if !slices.ContainsFunc(searchText("a.php", text).matches, func(m match) bool {
				return m.rule == providerToken && (p.pack != nil && m.id == name || p.own != nil && m.what == name)
			}) {
				missed = append(missed, text[groups[0]:groups[1]])
			}
		}
		if valid < tries || len(missed) > 1 {
			t.Errorf("%s: of %d tokens, missed %q", name, valid, missed)
		}
	}
}

// gitleaksReports applies a rule's own conditions, and leaves out the forms that pawl drops on purpose.
func gitleaksReports(t *testing.T, rule *gitleaks.PackRule, text string, groups []int) bool {
	span := packSecret(rule, groups)
	secret := text[span.Start:span.End]
	lists, err := rule.Allowlists()
	if err != nil {
		t.Fatal(err)
	}
	return value.Entropy(secret) > rule.Entropy && (rule.ID != "sourcegraph-access-token" || !value.Hex(secret)) &&
		!slices.ContainsFunc(lists, func(list *gitleaks.Allowlist) bool { return list.Allows(gitleaks.Match{Secret: secret}) })
}

// A keyword makes the scanner read the whole file again, so a new one should be a choice.
func TestFewAnchorsAreKeywords(t *testing.T) {
	var got []string
	for _, p := range newProviders(gitleaks.Pack()) {
		for i, anchor := range p.anchors {
			if p.prepared().IsKeyword(i) {
				name, _ := expressionOf(p)
				got = append(got, name+" "+anchor)
			}
		}
	}
	if want := []string{"airtable-personnal-access-token airtable", "facebook-access-token facebook"}; !slices.Equal(got, want) {
		t.Errorf("keywords = %q, want %q", got, want)
	}
}

func TestRulesLeftOutOfThePack(t *testing.T) {
	var got []string
	for _, rule := range gitleaks.Pack() {
		if replaced(rule.ID) || isPublicID(rule.ID) {
			got = append(got, rule.ID)
		}
	}
	want := strings.Fields(`adobe-client-id asana-client-id bitbucket-client-id curl-auth-header curl-auth-user discord-client-id
		flutterwave-public-key generic-api-key hashicorp-tf-password kubernetes-secret-yaml linkedin-client-id lob-pub-api-key looker-client-id
		mailgun-pub-key mapbox-api-token messagebird-client-id new-relic-browser-api-token nuget-config-password pkcs12-file plaid-client-id
		private-key sendbird-access-id`)
	if !slices.Equal(got, want) {
		t.Errorf("left out %q, want %q", got, want)
	}
}
