// Package setup writes the files that put a repository under pawl, and overwrites nothing.
// It may import source, version, safepath and internal.
package setup

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/pawl/pawl/cmd/internal/scan/source"
	"github.com/pawl/pawl/cmd/internal/version"
	"github.com/pawl/pawl/internal/policy/config"
	"github.com/pawl/pawl/safepath"
)

var (
	//go:embed templates/config.tmpl
	configTemplate string
	//go:embed templates/vendored.tmpl
	vendoredTemplate string
	//go:embed templates/workflow.tmpl
	workflowTemplate string
)

const workflowName = ".github/workflows/pawl.yml"

// Project is a repository that is being set up. Each method returns a line that says what it did.
type Project struct {
	Root *source.Root
	// Ref is the version of pawl that the workflow and the pre-commit entry name.
	Ref string
}

// fill replaces each $NAME in a template, given pairs of name and value.
func fill(template string, pairs ...string) string {
	return strings.NewReplacer(append(pairs, "\r\n", "\n")...).Replace(template)
}

// Config writes the configuration, with a suggestion for each vendored folder.
func (p Project) Config() (string, error) {
	text := fill(configTemplate, "$HOME", version.Home)
	for _, dir := range []string{"vendor", "third_party", "third-party", "external"} {
		if stat, err := p.Root.Store().Stat(dir); err == nil && stat.Type.IsDir() {
			text += fill(vendoredTemplate, "$FOLDER", dir)
		}
	}
	return p.create(config.FileName, text)
}

// Workflow writes a GitHub workflow, unless one already uses the Action.
func (p Project) Workflow(ctx context.Context) (string, error) {
	action := strings.TrimPrefix(version.Home, "https://github.com/")
	workflows, _ := p.Root.Store().Children(path.Dir(workflowName)) // There may be none yet.
	for _, workflow := range workflows {
		name := path.Join(path.Dir(workflowName), workflow.Name)
		if text, err := p.read(name); err == nil && mentions(string(text), action+"@") {
			return "Kept " + name + ", which runs pawl.", nil
		}
	}
	branch := "main"
	if p.Root.Repo != nil {
		branch = p.Root.Repo.DefaultBranch()
	}
	// An interrupted git names no branch, and the next run would keep a workflow for the wrong one.
	if err := ctx.Err(); err != nil {
		return "", err
	}
	return p.create(workflowName, fill(workflowTemplate, "$BRANCH", strconv.Quote(branch), "$ACTION", action+"@"+p.Ref))
}

// parsable drops a byte order mark and CRs. Other encodings are left to fail, since what is added to a file is UTF-8.
func parsable(text string) string {
	return strings.TrimPrefix(strings.ReplaceAll(text, "\r\n", "\n"), "\ufeff")
}

// mentions reports whether a script or a workflow holds the words on a line that is not commented out.
func mentions(text, words string) bool {
	for line := range strings.Lines(text) {
		if strings.Contains(line, words) && !strings.HasPrefix(strings.TrimSpace(line), "#") {
			return true
		}
	}
	return false
}

func (p Project) read(name string) ([]byte, error) {
	inside, err := safepath.Resolve(p.Root.Dir, filepath.FromSlash(name), safepath.RelativeOnly)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return inside.ReadFile()
}

// create writes a file of the repository, unless something has that name.
func (p Project) create(name, text string) (string, error) {
	if _, err := p.Root.Store().Stat(name); err == nil {
		return "Kept " + name + ", which exists.", nil
	}
	inside, err := safepath.Resolve(p.Root.Dir, filepath.FromSlash(name), safepath.RelativeOnly)
	if err == nil {
		err = createFile(inside.String(), text, 0o644)
	}
	if err != nil {
		return "", fmt.Errorf("cannot write %s: %w", name, err)
	}
	return "Wrote " + name + ".", nil
}

func createFile(name, text string, perm fs.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		os.Remove(name) // Half a file would be kept by the next run.
	}
	return err
}
