// Package report renders the outcome of a scan, one format to a file, with secrets masked
// and hostile text escaped. It may import gate and the layers below, and does no I/O.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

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
	GitLab   Format = "gitlab"
	Markdown Format = "markdown"
)

// Formats lists them all.
func Formats() []Format { return []Format{Text, SARIF, JSON, GitHub, GitLab, Markdown} }

// Options adjust a report.
type Options struct {
	// Passed is the verdict.
	Passed bool
	Color  bool
	// ShowPayloads lets injected text into the report.
	ShowPayloads bool
	// Fold shortens a long run of one warning in a text report.
	Fold bool
	// Category tells several SARIF uploads for one commit apart.
	Category string
}

// Render returns the whole report, so that a failure leaves no part of one behind.
func (r Report) Render(format Format, options Options) ([]byte, error) {
	switch format {
	case SARIF:
		return r.sarif(options, githubLimits)
	case JSON:
		return r.json(options)
	case GitHub:
		return r.github(options), nil
	case GitLab:
		return r.gitlab(options)
	case Markdown:
		return r.markdown(options), nil
	default:
		return r.text(options), nil
	}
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
