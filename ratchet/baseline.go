package ratchet

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/text/display"
	"github.com/pawl/pawl/internal/text/treefs"
)

// BaselineName is the baseline's name at the root of a repository.
const BaselineName = ".pawl-baseline.json"

const (
	baselineVersion = 1
	maxBaselineSize = 64 << 20
)

// offence is what a baseline remembers of a finding.
type offence struct {
	path     string
	rule     finding.RuleID
	identity string
}

func offenceOf(f finding.Finding) offence { return offence{f.Path, f.Rule.ID, f.Identity} }

// anywhere returns the offence without its file.
func (o offence) anywhere() offence { return offence{"", o.rule, o.identity} }

type baselineEntry struct {
	offence
	count int
	at    finding.Location
}

func (e baselineEntry) exception() Exception {
	return Exception{
		Kind: Baseline, Location: e.at, Rule: finding.Selector(e.rule), Target: e.path,
		Reason: "recorded in the baseline", Count: e.count,
	}
}

func (p *Policy) loadBaseline(tree fs.FS) error {
	if _, err := fs.Lstat(tree, BaselineName); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	text, err := treefs.ReadText(tree, BaselineName, maxBaselineSize)
	if err == nil {
		p.baseline, err = parseBaseline(text)
	}
	return err
}

func parseBaseline(text string) ([]baselineEntry, error) {
	corrupt := func(offset int, cause string) error {
		return fmt.Errorf("%s:%d: the baseline is corrupt: %s; restore it from git, or delete it and run pawl baseline create",
			BaselineName, 1+strings.Count(text[:offset], "\n"), cause)
	}
	root, err := document.ParseJSON(text)
	if err != nil {
		return nil, corrupt(document.Explain(cmp.Or(document.CheckConflict(text), err)))
	}
	switch version, _ := root.Get("version").Int(); {
	case version > baselineVersion:
		return nil, fmt.Errorf("%s has version %d, from a newer pawl, and this one reads version %d; upgrade pawl", BaselineName, version, baselineVersion)
	case version < 1 && root.Get("version") != nil:
		return nil, corrupt(root.Get("version").Span().Start, `"version" must be a whole number from 1 up, without quotes`)
	case version < 1 || root.Get("entries").Kind() != document.Sequence || len(root.Entries()) != 2:
		return nil, corrupt(0, `it must hold "version" and "entries", and nothing else`)
	}
	var entries []baselineEntry
	index := map[offence]int{}
	line, counted := 1, 0
	for _, node := range root.Get("entries").Items() {
		e, ok := parseBaselineEntry(node)
		if !ok {
			return nil, corrupt(node.Span().Start, "an entry needs a path, a rule, a fingerprint and a count above zero")
		}
		line, counted = line+strings.Count(text[counted:node.Span().Start], "\n"), node.Span().Start
		e.at = finding.Location{Path: BaselineName, Start: finding.Position{Line: line, Column: 1}, End: finding.Position{Line: line, Column: 2}}
		// A merge that keeps both sides can repeat an entry.
		if i, repeated := index[e.offence]; repeated {
			entries[i].count = max(entries[i].count, e.count)
			continue
		}
		index[e.offence], entries = len(entries), append(entries, e)
	}
	return entries, nil
}

func parseBaselineEntry(node *document.Node) (baselineEntry, bool) {
	e := baselineEntry{offence: offence{node.Get("path").Text(), finding.RuleID(node.Get("rule").Text()), node.Get("fingerprint").Text()}}
	if escaped := node.Get("uri"); escaped != nil {
		e.path, _ = url.PathUnescape(escaped.Text()) // A bad escape leaves it empty, which is refused below.
	}
	e.count, _ = node.Get("count").Int()
	const keys = 4
	return e, e.path != "" && e.rule != "" && e.identity != "" && e.count > 0 && len(node.Entries()) == keys
}

// formatBaseline writes one sorted entry to a line, so that merges rarely conflict.
func formatBaseline(counts map[offence]int) []byte {
	var lines []string
	for _, o := range slices.SortedFunc(maps.Keys(counts), func(a, b offence) int {
		return cmp.Or(strings.Compare(a.path, b.path), cmp.Compare(a.rule, b.rule), strings.Compare(a.identity, b.identity))
	}) {
		place := `"path": "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(o.path) + `"`
		// JSON cannot hold every file name, and some would themselves be findings.
		if display.Line(o.path) != o.path {
			place = `"uri": "` + display.URI(o.path) + `"`
		}
		if counts[o] > 0 {
			lines = append(lines, fmt.Sprintf("\n    {%s, \"rule\": %s, \"fingerprint\": %s, \"count\": %d}",
				place, strconv.QuoteToASCII(string(o.rule)), strconv.QuoteToASCII(o.identity), counts[o]))
		}
	}
	return fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"entries\": [%s\n  ]\n}\n", baselineVersion, strings.Join(lines, ","))
}

// NewBaseline returns the baseline that excuses every finding which no other exception does,
// and their number. It keeps the old entries that the scan could not judge.
func (v *Verdict) NewBaseline() (text []byte, findings int) {
	counts := map[offence]int{}
	for _, e := range v.unjudged {
		counts[e.offence] = e.count
	}
	fresh := map[offence]int{}
	for _, f := range v.candidates {
		fresh[offenceOf(f)]++
	}
	maps.Copy(counts, fresh)
	return formatBaseline(counts), len(v.candidates)
}

// PrunedBaseline returns the baseline without what no longer occurs, under today's
// file names, and the number of findings that it lost. It gains none.
func (v *Verdict) PrunedBaseline() (text []byte, dropped int) {
	counts := map[offence]int{}
	for _, excused := range v.Excused {
		if excused.By.Kind == Baseline {
			counts[offenceOf(excused.Finding)]++
		}
	}
	for _, e := range v.unjudged {
		counts[e.offence] = max(counts[e.offence], e.count)
	}
	return formatBaseline(counts), v.staleCount
}
