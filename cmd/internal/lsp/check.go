package lsp

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/cmd/internal/scan/report"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/display"
	"github.com/pawl/pawl/internal/text/rulepage"
	"github.com/pawl/pawl/scanners"
)

// checked is what a scan found in a buffer.
type checked struct {
	*buffer
	lines    lines
	problems []problem
}

// problem is one place of a finding. A scan that failed is a problem with no rule.
type problem struct {
	diagnostic
	finding.Finding
}

// check scans a buffer among the others that are unsaved, so that a flow across files sees their edits.
func (s *server) check(ctx context.Context, b *buffer, others []*buffer) *checked {
	c, file := &checked{buffer: b, lines: strings.Split(b.text, "\n")}, b.uri.path()
	root := rootOf(file, s.workspace)
	name, _ := nameIn(root, file)
	request := gate.Request{Dir: root, Paths: []string{}, Stdin: &gate.Text{Name: filepath.Join(root, name), Content: b.text}, Overlay: map[string]string{}}
	for _, other := range others {
		if name, inside := nameIn(root, other.uri.path()); inside && other.unsaved {
			request.Overlay[name] = other.text
		}
	}
	outcome, err := s.scan(ctx, request)
	if err != nil {
		message := "pawl could not scan this file: " + display.Line(scanners.NewRedactor(scanners.Secrets{}).Failure(err))
		c.problems = []problem{{diagnostic: diagnostic{Severity: errorSeverity, Source: "pawl", Message: message}}}
		return c
	}
	// A report masks the secrets in a file's name too.
	shown := scanners.NewRedactor(outcome.Read.Secrets).Text(name)
	for _, f := range report.New(outcome).Findings {
		if f.Path != shown && f.Path != name {
			continue
		}
		c.add(f, root)
		for _, repeat := range f.Also {
			f.Location, f.Message, f.Flow, f.Fix = repeat.Location, cmp.Or(repeat.Message, f.Message), nil, nil
			c.add(f, root)
		}
	}
	return c
}

func (c *checked) add(f finding.Finding, root string) {
	d := diagnostic{Range: c.lines.span(f.Start, f.End), Severity: warningSeverity, Code: string(f.Rule.ID), Source: "pawl", Message: display.Line(f.Message)}
	if f.Severity == finding.Error {
		d.Severity = errorSeverity
	}
	for _, step := range f.Flow {
		r := related{Message: display.Line(step.Message)}
		r.Location.URI, r.Location.Range = c.uri, c.lines.span(step.Start, step.End)
		if step.Path != f.Path {
			line := Position{Line: step.Start.Line - 1}
			r.Location.URI, r.Location.Range = uriOf(filepath.Join(root, step.Path)), Range{line, line}
		}
		d.Related = append(d.Related, r)
	}
	c.problems = append(c.problems, problem{d, f})
}

func (c *checked) publication() publication {
	p := publication{URI: c.uri, Version: c.version, Diagnostics: []diagnostic{}}
	for _, problem := range c.problems {
		p.Diagnostics = append(p.Diagnostics, problem.diagnostic)
	}
	return p
}

// actions go by lines, since an invisible character is hard to put the cursor on.
func (c *checked) actions(at Range) []codeAction {
	actions := []codeAction{}
	for _, p := range c.problems {
		if p.Rule == nil || p.Range.End.Line < at.Start.Line || p.Range.Start.Line > at.End.Line {
			continue
		}
		offer := func(title string, isFix bool, edits ...textEdit) {
			action := codeAction{Title: title, Kind: "quickfix", IsPreferred: isFix, Diagnostics: []diagnostic{p.diagnostic}}
			action.Edit.Changes = map[URI][]textEdit{c.uri: edits}
			actions = append(actions, action)
		}
		if p.Fix != nil {
			var edits []textEdit
			for _, edit := range p.Fix.Edits {
				edits = append(edits, textEdit{c.lines.span(edit.Start, edit.End), c.lines.insertion(edit.Text)})
			}
			offer(p.Fix.Title, true, edits...)
		}
		if p.CommentSyntax.Open != "" && p.Rule.ID.Family() != finding.Ratchet {
			offer(fmt.Sprintf("Start an allow comment for %s", p.Rule.ID), false, c.allowComment(p.Finding))
		}
	}
	return actions
}

// allowComment leaves the reason out, so it excuses nothing until a person has written one.
func (c *checked) allowComment(f finding.Finding) textEdit {
	start := c.lines.position(finding.Position{Line: f.Start.Line, Column: 1})
	line := c.lines[start.Line]
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	comment := f.CommentSyntax.Around(fmt.Sprintf("pawl:allow %s:", f.Rule.ID))
	return textEdit{Range{start, start}, c.lines.insertion(indent + comment + "\n")}
}

func (c *checked) hover(at Position) *hover {
	compare := func(a, b Position) int { return cmp.Or(a.Line-b.Line, a.Character-b.Character) }
	i := slices.IndexFunc(c.problems, func(p problem) bool {
		return p.Rule != nil && compare(p.Range.Start, at) <= 0 && compare(at, p.Range.End) <= 0
	})
	if i < 0 {
		return nil
	}
	rule := c.problems[i].Rule
	h := &hover{Range: c.problems[i].Range}
	h.Contents.Kind, h.Contents.Value = "markdown", fmt.Sprintf("**%s**\n\n%s", rule.ID, rulepage.Markdown(report.Help(rule), 0))
	return h
}
