package setup

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/cmd/internal/atomicfile"
	"github.com/pawl/pawl/cmd/internal/version"
	"github.com/pawl/pawl/internal/parse/document"
)

//go:embed templates/gitlab.tmpl
var gitLabTemplate string

const gitLabName = ".gitlab-ci.yml"

// GitLab writes a pipeline, or adds pawl's job to the end of the one that is there.
func (p Project) GitLab() (string, error) {
	stat, err := p.Root.Store().Stat(gitLabName)
	if errors.Is(err, fs.ErrNotExist) {
		return p.create(gitLabName, p.gitLabJob(nil))
	}
	raw, err := p.read(gitLabName)
	if err != nil {
		return "", err
	}
	text := string(raw)
	if mentions(text, "pawl scan") {
		return "Kept " + gitLabName + ", which runs pawl.", nil
	}
	before := lastDocument(text)
	addition := "\n" + p.gitLabJob(before.Get("stages").Strings())
	if !strings.HasSuffix(text, "\n") {
		addition = "\n" + addition
	}
	if strings.Contains(text, "\r\n") {
		addition = strings.ReplaceAll(addition, "\n", "\r\n")
	}
	if before.Get("pawl") != nil || lastDocument(text+addition).Get("pawl") == nil || !stat.Type.IsRegular() {
		return "", fmt.Errorf("%s is left alone, since a job named pawl cannot be added to its end; add this:\n%s", gitLabName, strings.TrimSpace(addition))
	}
	return "Added pawl to " + gitLabName + ".", atomicfile.Write(filepath.Join(p.Root.Dir, gitLabName), []byte(text+addition), 0o644)
}

// gitLabJob takes a stage that the pipeline has, as GitLab refuses any other.
func (p Project) gitLabJob(stages []string) string {
	stage := "test"
	if stages = slices.DeleteFunc(stages, func(name string) bool { return name == ".pre" }); len(stages) > 0 && !slices.Contains(stages, stage) {
		stage = strconv.Quote(stages[0])
	}
	return fill(gitLabTemplate, "$STAGE", stage, "$PACKAGE", strings.TrimPrefix(version.Home, "https://")+"/cmd/pawl@"+p.Ref)
}

// lastDocument returns a pipeline without its header, or nil if it does not parse.
func lastDocument(text string) *document.Node {
	documents, _ := document.ParseYAMLStream(parsable(text))
	if len(documents) == 0 {
		return nil
	}
	return documents[len(documents)-1]
}
