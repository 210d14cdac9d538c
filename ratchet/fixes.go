package ratchet

import (
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/scanners"
)

// remover works out the fixes that drop the exceptions which excuse nothing. It reads each file once.
type remover struct {
	*judgement
	// standing holds the rules of the findings that stand, by path, and all of them under "".
	standing  map[string][]finding.RuleID
	comments  map[string]scanners.CommentRemover
	checksums map[*fileText]finding.Checksum
	// ignores are the configuration's, by the line of their path.
	ignores map[int][]listItem
	// baselineItems are the places of the baseline's entries. A merge can repeat one.
	baselineItems map[recorded][]listItem
}

// listItem is a member of a list in JSON or TOML.
type listItem struct {
	list  *document.Node
	index int
}

func (i listItem) node() *document.Node { return i.list.Items()[i.index] }

// needless notes how to fix a finding about an exception, once all findings are known.
func (j *judgement) needless(f finding.Finding, fix func(*remover) *finding.Fix) {
	if j.removals == nil {
		j.removals = map[placedKey]func(*remover) *finding.Fix{}
	}
	j.removals[placedKey{f.Location, f.Identity}] = fix
}

func (j *judgement) offerRemovals() {
	if j.removals == nil {
		return
	}
	r := &remover{judgement: j, standing: map[string][]finding.RuleID{}, comments: map[string]scanners.CommentRemover{}, checksums: map[*fileText]finding.Checksum{}}
	for _, f := range j.Findings {
		for _, path := range []string{"", f.Path} {
			if f.Rule.ID.Family() != finding.Ratchet && !slices.Contains(r.standing[path], f.Rule.ID) {
				r.standing[path] = append(r.standing[path], f.Rule.ID)
			}
		}
	}
	for i, f := range j.Findings {
		if fix := j.removals[placedKey{f.Location, f.Identity}]; fix != nil {
			j.Findings[i].Fix = fix(r)
		}
	}
}

// comment keeps an allow comment that may only be on the wrong line.
func (r *remover) comment(at finding.Location, rule finding.RuleID) *finding.Fix {
	file := r.textOf(at.Path)
	if file.unread || slices.Contains(r.standing[at.Path], rule) {
		return nil
	}
	if r.comments[at.Path] == nil {
		r.comments[at.Path] = scanners.NewCommentRemover(at.Path, file.text)
	}
	start, end, ok := r.comments[at.Path](file.offset(at.Start), file.offset(at.End))
	if !ok {
		return nil
	}
	return r.edit("Delete the allow comment", file, document.Span{Start: start, End: end}, "")
}

// ignore keeps an ignore whose file may only have been renamed.
func (r *remover) ignore(e Exception) *finding.Fix {
	if r.options.ConfigText != nil || r.isAbsent(e.Target) && slices.ContainsFunc(r.standing[""], e.Rule.Selects) {
		return nil
	}
	file := r.textOf(e.Path)
	if r.ignores == nil {
		r.ignores = map[int][]listItem{}
		root, _ := document.ParseTOML(file.text) // It was read before. If it has changed since, nothing is found in it.
		for i, node := range root.Get("ignore").Items() {
			line := file.position(node.Get("path").Span().Start).Line
			r.ignores[line] = append(r.ignores[line], listItem{root.Get("ignore"), i})
		}
	}
	if len(r.ignores[e.Start.Line]) != 1 {
		return nil
	}
	const title = "Delete the stale ignore"
	item := r.ignores[e.Start.Line][0]
	rules := item.node().Get("rule")
	switch i := slices.Index(rules.Strings(), string(e.Rule)); {
	case i < 0:
		return nil
	case len(rules.Items()) > 1:
		return r.without(title, file, listItem{rules, i})
	case file.text[item.node().Span().Start] == '{':
		return r.without(title, file, item)
	}
	return r.edit(title, file, tableLines(file, item.node()), "")
}

// tableLines returns the lines of a TOML table, and the blank line that sets it apart.
func tableLines(file *fileText, table *document.Node) document.Span {
	first, last := file.position(table.Span().Start).Line, 0
	for _, entry := range table.Entries() {
		last = max(last, file.position(entry.Value.Span().End).Line)
	}
	if first > 1 && strings.TrimSpace(file.line(first-1)) == "" && strings.TrimSpace(file.line(last+1)) == "" {
		first--
	}
	return document.Span{Start: file.offset(finding.Position{Line: first}), End: file.offset(finding.Position{Line: last + 1})}
}

// baselineEntry drops an entry, or lowers its count to what still occurs.
func (r *remover) baselineEntry(e baselineEntry, occurring int) *finding.Fix {
	file := r.textOf(BaselineName)
	if r.baselineItems == nil {
		r.baselineItems = map[recorded][]listItem{}
		root, _ := document.ParseJSON(file.text) // As for the configuration.
		for i, node := range root.Get("entries").Items() {
			written, _ := parseBaselineEntry(node)
			r.baselineItems[written.recorded] = append(r.baselineItems[written.recorded], listItem{root.Get("entries"), i})
		}
	}
	switch items := r.baselineItems[e.recorded]; {
	case len(items) != 1:
		return nil
	case occurring > 0:
		return r.edit("Lower the baseline entry's count", file, items[0].node().Get("count").Span(), strconv.Itoa(occurring))
	default:
		return r.without("Delete the stale baseline entry", file, items[0])
	}
}

// without deletes an item with the comma before it, or for the first with the one after it.
// Any set of such edits that do not overlap leaves a valid list.
func (r *remover) without(title string, file *fileText, item listItem) *finding.Fix {
	items, own := item.list.Items(), item.node().Span()
	span := own
	switch {
	case item.index > 0:
		span.Start = items[item.index-1].Span().End
	case len(items) > 1:
		span.End = items[1].Span().Start
	default:
		const space = " \t\n"
		span.Start = len(strings.TrimRight(file.text[:own.Start], space))
		if rest, ok := strings.CutPrefix(strings.TrimLeft(file.text[own.End:], space), ","); ok {
			span.End = len(file.text) - len(rest)
		}
	}
	if strings.ContainsAny(file.text[span.Start:own.Start]+file.text[own.End:span.End], "#/") {
		return nil // The comment there may be about a neighbour.
	}
	return r.edit(title, file, span, "")
}

func (r *remover) edit(title string, file *fileText, span document.Span, text string) *finding.Fix {
	if r.checksums[file] == 0 {
		r.checksums[file] = finding.ChecksumOf(file.text)
	}
	edit := finding.Edit{Start: file.position(span.Start), End: file.position(span.End), Text: text}
	return &finding.Fix{Title: title, Edits: []finding.Edit{edit}, Checksum: r.checksums[file]}
}

// position is the inverse of offset.
func (f *fileText) position(offset int) finding.Position {
	line := sort.SearchInts(f.lineStarts, offset+1)
	if line == len(f.lineStarts) && line > 1 && !strings.HasSuffix(f.text, "\n") {
		line-- // The text's end starts no line.
	}
	before := f.text[f.lineStarts[line-1]:offset]
	if f.ascii {
		return finding.Position{Line: line, Column: 1 + len(before)}
	}
	return finding.Position{Line: line, Column: 1 + utf8.RuneCountInString(before)}
}
