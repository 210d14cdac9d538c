package workflow

import (
	_ "embed"
	"errors"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/origin"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/expr"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
	"github.com/pawl/pawl/scanners/internal/workflow/taint"
)

//go:embed doc/download-executed.md
var downloadExecutedDoc string

var downloadExecuted = &finding.Rule{
	ID:       "workflow/download-executed",
	Severity: finding.Warning,
	Message:  "this runs whatever the server sends; save the download, check its hash, then run it",
	Doc:      downloadExecutedDoc,
	CWE:      494,
}

// downloads also returns the first script that is past the shell reader's limits. One that is
// merely invalid is no error, as it may become valid once its expressions are filled in.
func (c *check) downloads() error {
	var unread error
	seen := map[*model.Text]bool{}
	for _, step := range c.file.AllSteps() {
		for text, language := range taint.Scripts(step) {
			if seen[text] {
				continue
			}
			seen[text] = true
			script, err := judge(text.Masked(), language)
			if failure, ok := errors.AsType[*shell.Error](err); ok && failure.Limit && unread == nil {
				unread = scan.Unparsable(text.At(failure.Offset, failure.Offset+1).Span().Start, failure.Cause)
			}
			for _, hazard := range script.Hazards {
				if hazard.Kind == shell.Download {
					c.emit(scan.Diagnostic{Rule: downloadExecuted, Pedantic: c.controls(hazard, text)}, text.At(hazard.Start, hazard.End), nil)
				}
			}
		}
	}
	return scan.Skipping(unread, downloadExecuted)
}

// controls reports whether a download is the project's own. The script was read with its expressions masked.
func (c *check) controls(download shell.Hazard, text *model.Text) bool {
	url := download.URL
	for _, x := range text.Exprs {
		if path := expr.Path(x.Node); x.Start >= download.Source.Start && x.End <= download.Source.End &&
			(path == "github.repository" || path == "github.repository_owner") && strings.HasSuffix(text.String()[:x.Start], ".com/") {
			url = strings.Replace(url, ".com/"+strings.Repeat("_", x.End-x.Start)+"/", ".com/${GITHUB_REPOSITORY}/", 1)
		}
	}
	return origin.Of(c.pass.Tree).Controls(url)
}

func judge(script string, language model.Language) (*shell.Script, error) {
	switch language {
	case model.Shell:
		return shell.Parse(script)
	case model.PowerShell, model.Cmd:
		return shell.PowerShell(script), nil
	default:
		return &shell.Script{}, nil
	}
}
