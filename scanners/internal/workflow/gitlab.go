package workflow

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/origin"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/gitlab"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
	"github.com/pawl/pawl/scanners/internal/workflow/taint"
)

var gitLabScanner = &scan.Scanner{
	Name:  "GitLab pipeline",
	Rules: []*finding.Rule{scriptInjection, downloadExecuted, unpinnedAction},
	Wants: func(file *scan.File, _ *scan.Settings) scan.Interest {
		if file.Name() == gitlab.FileName {
			return scan.Always
		}
		return scan.Never
	},
	MaxSize: model.MaxSize,
	Follows: func(name string, _ *scan.Settings) bool { return path.Base(name) == gitlab.FileName },
	Run:     runGitLab,
}

func runGitLab(pass *scan.Pass) error {
	pipeline, err := gitlab.Load(pass.Tree, pass.File)
	c := &check{pass: pass, file: pipeline.Root, repo: sharedProject(pass.Tree).repo}
	flows, overLimit := taint.AnalyzeGitLab(c.repo, pipeline)
	for _, flow := range flows {
		if flow.Kind == taint.Script {
			c.reportFlow(flow)
		}
	}
	c.pipelineDownloads(pipeline)
	c.pipelinePins(pipeline)
	if c.reported > maxFindings {
		return scan.OverLimit(0, "findings", maxFindings)
	}
	return cmp.Or(err, overLimit)
}

// pipelineDownloads reads a shell's commands as one script, since one may run what another saved.
// Where that does not parse, each is read by itself.
func (c *check) pipelineDownloads(pipeline *gitlab.Pipeline) {
	reported, read := map[model.Place]bool{}, map[string]bool{}
	var judge func(commands []*model.Text)
	judge = func(commands []*model.Text) {
		var script strings.Builder
		starts := make([]int, len(commands))
		for i, command := range commands {
			starts[i] = script.Len()
			script.WriteString(command.Masked() + "\n")
		}
		if clean := read[script.String()]; clean {
			return
		}
		hazards, err := shell.Downloads(script.String())
		read[script.String()] = err == nil && len(hazards) == 0
		for i := 0; err != nil && len(commands) > 1 && i < len(commands); i++ {
			judge(commands[i : i+1])
		}
		for _, hazard := range hazards {
			after, _ := slices.BinarySearch(starts, hazard.Start+1)
			if at := commands[after-1].At(hazard.Start-starts[after-1], hazard.End-starts[after-1]); !reported[at] {
				reported[at] = true
				c.emit(scan.Diagnostic{Rule: downloadExecuted, Pedantic: origin.Of(c.pass.Tree).Controls(hazard.URL)}, at, nil)
			}
		}
	}
	for _, job := range pipeline.Jobs {
		for _, commands := range job.Shells {
			judge(commands)
		}
	}
}

// pipelinePins leaves alone what ends in a variable or an input, which may supply the pin.
func (c *check) pipelinePins(pipeline *gitlab.Pipeline) {
	for _, image := range pipeline.Images {
		name := image.Name.String()
		if !strings.Contains(name[strings.LastIndexByte(name, '/')+1:], "$") {
			isOwn := strings.HasPrefix(strings.TrimLeft(name, "${"), "CI_REGISTRY")
			c.pinImage(image.Name, image.Service || isOwn)
		}
	}
	for _, include := range pipeline.Includes {
		d := scan.Diagnostic{Rule: unpinnedAction, Message: "whoever can push to this project can change what it runs; pin it to a full commit id"}
		source := include.Source.String()
		switch {
		case include.HasIntegrity, origin.IsCommitID(include.Ref), strings.Contains(include.Ref, "$"):
			continue
		case include.IsURL && slices.ContainsFunc(strings.Split(source, "/"), origin.IsCommitID):
			continue
		case include.IsURL:
			d.Message = "this server can change what the pipeline runs; give the file's hash in integrity"
		default:
			d.Key, _, _ = strings.Cut(source, "@")
			d.Pedantic = ascii.ContainsAny(source, "CI_PROJECT_PATH", "CI_PROJECT_NAMESPACE", "CI_PROJECT_ROOT_NAMESPACE")
		}
		c.emit(d, include.Source.Place(), nil)
	}
}
