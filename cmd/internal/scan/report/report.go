// Package report renders the outcome of a scan, one format to a file.
// Everything in an outcome may come from a hostile repository, and is escaped here.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/pawl/pawl/cmd/internal/scan/gate"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/display"
)

// Format is a kind of report.
type Format string

// The formats.
const (
	Text     Format = "text"
	SARIF    Format = "sarif"
	JSON     Format = "json"
	GitHub   Format = "github"
	Markdown Format = "markdown"
)

// Formats lists them all.
func Formats() []Format { return []Format{Text, SARIF, JSON, GitHub, Markdown} }

// Options adjust a report.
type Options struct {
	// Passed is the verdict.
	Passed bool
	Color  bool
	// ShowPayloads lets injected text into the report.
	ShowPayloads bool
	// Category tells several SARIF uploads for one commit apart.
	Category string
}

// Render returns the whole report, so that a failure leaves no part of one behind.
func Render(format Format, outcome *gate.Outcome, options Options) ([]byte, error) {
	switch format {
	case SARIF:
		return renderSARIF(outcome, options, githubLimits)
	case JSON:
		return renderJSON(outcome, options)
	case GitHub:
		return renderGitHub(outcome, options), nil
	case Markdown:
		return renderMarkdown(outcome, options), nil
	default:
		return renderText(outcome, options), nil
	}
}

// splitMessage parts "what is wrong; what to do".
func splitMessage(f finding.Finding) (wrong, advice string) {
	wrong, advice, _ = strings.Cut(f.Message, "; ")
	return wrong, advice
}

// fullMessage is the message for formats that have no other place for the commit.
func fullMessage(f finding.Finding) string {
	if f.Commit == "" {
		return f.Message
	}
	return fmt.Sprintf("%s (added in commit %.12s)", f.Message, f.Commit)
}

// shownPayload returns the injected text of a finding, if it may be shown.
func shownPayload(f finding.Finding, options Options) string {
	if options.ShowPayloads && f.Rule.ID.Family() == finding.Inject {
		return f.Excerpt.Match
	}
	return ""
}

func place(at finding.Location) string {
	return fmt.Sprintf("%s:%d:%d", at.Path, at.Start.Line, at.Start.Column)
}

// Encode returns value as indented JSON in which invisible characters are spelled out.
func Encode[T any](value T) ([]byte, error) {
	var plain bytes.Buffer
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	// GitHub's runner obeys "##[" anywhere in a log.
	text := bytes.ReplaceAll(plain.Bytes(), []byte("##["), []byte(`##\u005b`))
	out := make([]byte, 0, len(text))
	for _, r := range string(text) {
		if r == '\n' || !display.IsHidden(r) {
			out = utf8.AppendRune(out, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out, nil
}
