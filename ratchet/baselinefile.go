package ratchet

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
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
	baselineVersion = 2
	maxBaselineSize = 64 << 20
)

// recorded is what tells the entries of a baseline apart.
type recorded struct {
	findingKey
	// level is zero for an entry of version 1, whose id is a Known.KeyV1.
	level finding.Severity
	// endsJSON is its ends as they are written.
	endsJSON string
}

func (r recorded) isV1() bool { return r.level == 0 }

type baselineEntry struct {
	recorded
	ends
	count   int
	context finding.Sketch
	at      finding.Location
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
		return nil, fmt.Errorf("%s has version %d, from a newer pawl, and this one reads up to version %d; upgrade pawl", BaselineName, version, baselineVersion)
	case version < 1 && root.Get("version") != nil:
		return nil, corrupt(root.Get("version").Span().Start, `"version" must be a whole number from 1 up, without quotes`)
	case version < 1 || root.Get("entries").Kind() != document.Sequence || len(root.Entries()) != 2:
		return nil, corrupt(0, `it must hold "version" and "entries", and nothing else`)
	}
	var entries []baselineEntry
	line, counted := 1, 0
	for _, node := range root.Get("entries").Items() {
		e, ok := parseBaselineEntry(node)
		if !ok {
			return nil, corrupt(node.Span().Start, "an entry needs a path, a rule, a fingerprint and a count above zero, and may have a level, a context, sinks and sources")
		}
		line, counted = line+strings.Count(text[counted:node.Span().Start], "\n"), node.Span().Start
		e.at = finding.Location{Path: BaselineName, Start: finding.Position{Line: line, Column: 1}, End: finding.Position{Line: line, Column: 2}}
		entries = append(entries, e)
	}
	// A merge that keeps both sides can repeat an entry.
	return mergeRepeats(entries, larger), nil
}

func parseBaselineEntry(node *document.Node) (baselineEntry, bool) {
	var e baselineEntry
	e.findingKey = findingKey{node.Get("path").Text(), finding.RuleID(node.Get("rule").Text()), node.Get("fingerprint").Text()}
	if escaped := node.Get("uri"); escaped != nil {
		e.path, _ = url.PathUnescape(escaped.Text()) // A bad escape leaves it empty, which is refused below.
	}
	e.count, _ = node.Get("count").Int()
	validKeys := 4
	for _, level := range []finding.Severity{finding.Warning, finding.Error} {
		if node.Get("level").Text() == level.String() {
			e.level, validKeys = level, validKeys+1
		}
	}
	if context, err := strconv.ParseUint(node.Get("context").Text(), 16, 64); err == nil {
		e.context, validKeys = finding.Sketch(context), validKeys+1
	}
	for key, list := range map[string]*[]end{"sinks": &e.sinks, "sources": &e.sources} {
		for _, item := range node.Get(key).Items() {
			parsed, ok := parseEnd(item.Text())
			if !ok {
				return e, false
			}
			*list = append(*list, parsed)
		}
		if len(sortEnds(*list)) > 0 {
			validKeys++
		}
	}
	e.endsJSON = e.json()
	return e, (e.sinks != nil || e.sources == nil) && e.path != "" && e.rule != "" && e.id != "" && e.count > 0 && len(node.Entries()) == validKeys
}

func larger(a, b int) int { return max(a, b) }

func sum(a, b int) int { return a + b }

// mergeRepeats makes one entry of those that record the same, in the place of the first.
func mergeRepeats(entries []baselineEntry, counts func(a, b int) int) []baselineEntry {
	var merged []baselineEntry
	index := make(map[recorded]int, len(entries))
	for _, e := range entries {
		if i, repeated := index[e.recorded]; repeated {
			merged[i].count = counts(merged[i].count, e.count)
			continue
		}
		index[e.recorded], merged = len(merged), append(merged, e)
	}
	return merged
}

// formatBaseline writes one sorted entry to a line, so that merges rarely conflict.
func formatBaseline(entries []baselineEntry) []byte {
	var lines []string
	for _, e := range slices.SortedFunc(slices.Values(entries), func(a, b baselineEntry) int {
		return cmp.Or(strings.Compare(a.path, b.path), cmp.Compare(a.rule, b.rule), strings.Compare(a.id, b.id), cmp.Compare(a.level, b.level), strings.Compare(a.endsJSON, b.endsJSON))
	}) {
		line := `"path": "` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(e.path) + `"`
		// JSON cannot hold every file name, and some would themselves be findings.
		if display.Line(e.path) != e.path {
			line = `"uri": "` + display.URI(e.path) + `"`
		}
		line += fmt.Sprintf(`, "rule": %+q, "fingerprint": %+q`, e.rule, e.id)
		if !e.isV1() {
			line += fmt.Sprintf(`, "level": %q`, e.level)
		}
		if e.context != 0 {
			line += fmt.Sprintf(`, "context": "%016x"`, uint64(e.context))
		}
		lines = append(lines, fmt.Sprintf("\n    {%s%s, \"count\": %d}", line, e.endsJSON, e.count))
	}
	return fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"entries\": [%s\n  ]\n}\n", baselineVersion, strings.Join(lines, ","))
}
