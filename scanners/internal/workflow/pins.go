package workflow

import (
	_ "embed"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/origin"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
	"github.com/pawl/pawl/scanners/internal/workflow/rewrite"
)

//go:embed doc/unpinned-action.md
var unpinnedActionDoc string

var unpinnedAction = &finding.Rule{
	ID:       "workflow/unpinned-action",
	Severity: finding.Warning,
	Message:  "the owner of this action can change what the tag or branch runs; pin it to a full commit id",
	Doc:      unpinnedActionDoc,
	CWE:      829,
}

// pins leaves GitHub's own actions alone: whoever can change them can change the runner too.
func (c *check) pins() {
	for _, uses := range c.file.AllUses() {
		switch owner := uses.Owner(); {
		case uses.Image != "":
			c.pinImage(uses.Text, false)
		case uses.Action == "", len(uses.Text.Exprs) > 0, owner == "actions", owner == "github", origin.IsCommitID(uses.Ref):
		case strings.HasPrefix(uses.Action, "slsa-framework/slsa-github-generator/"):
			// Its attestations verify only when it is called by tag.
		default:
			fix := rewrite.Pin(uses, c.pass.Settings.Pins)
			c.emit(scan.Diagnostic{Rule: unpinnedAction, Key: uses.Action, Value: uses.Text.String(), Pedantic: c.owns(owner), Fix: fix}, uses.Text.Place(), nil)
		}
	}
	if strings.HasPrefix(c.file.Image.String(), "docker://") {
		c.pinImage(c.file.Image, false)
	}
	for _, job := range c.file.Jobs {
		for _, container := range job.Containers {
			// A test's database sees neither the job's files nor its secrets.
			harmless := container.Isolated && !slices.ContainsFunc(container.Env, holdsSecret) && !slices.ContainsFunc(job.Steps, c.publishes)
			for _, image := range job.Choices(container.Image) {
				c.pinImage(image, harmless)
			}
		}
	}
}

func holdsSecret(entry model.Var) bool {
	return ascii.ContainsAny(entry.Value.String(), "secrets.", "secrets[", "github.token")
}

// pinImage passes over an image whose end is an expression, which may supply a digest.
func (c *check) pinImage(image *model.Text, harmless bool) {
	name := strings.TrimSpace(image.String())
	if name == "" || strings.HasSuffix(name, "}}") {
		return
	}
	if _, digest, _ := strings.Cut(name, "@sha"); len(digest) < len("256:")+64 {
		rest, onGitHub := strings.CutPrefix(strings.TrimPrefix(strings.ToLower(name), "docker://"), "ghcr.io/")
		owner, _, _ := strings.Cut(rest, "/")
		folder, base := path.Split(rest) // The host may have a port.
		base, _, _ = strings.Cut(base, ":")
		c.emit(scan.Diagnostic{
			Rule: unpinnedAction, Value: folder + base, Pedantic: harmless || onGitHub && c.owns(owner),
			Message: "the owner of this image can change what the tag runs; pin it to a digest",
		}, image.Place(), nil)
	}
}
