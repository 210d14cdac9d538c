package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/pawl/pawl/cmd/internal/atomicfile"
	"github.com/pawl/pawl/cmd/internal/version"
	"github.com/pawl/pawl/internal/parse/document"
)

const (
	preCommitName = ".pre-commit-config.yaml"
	hookCommand   = "pawl scan --staged"
)

// PreCommit writes pre-commit's configuration, or adds pawl to the one that is there.
func (p Project) PreCommit() (string, error) {
	entry := fmt.Sprintf("- repo: %s\n  rev: %q\n  hooks:\n    - id: pawl\n", version.Home, p.Ref)
	stat, err := p.Root.Store().Stat(preCommitName)
	if errors.Is(err, fs.ErrNotExist) {
		done, err := p.create(preCommitName, "repos:\n"+indent(entry, "  "))
		return done + " To turn it on, run: pre-commit install", err
	}
	raw, err := p.read(preCommitName)
	if err != nil {
		return "", err
	}
	edited, err := addEntry(string(raw), entry)
	switch {
	case err == nil && edited == string(raw):
		return "Kept " + preCommitName + ", which runs pawl.", nil
	case err == nil && !stat.Type.IsRegular():
		err = errors.New("it is a symlink")
	}
	if err != nil {
		return "", fmt.Errorf("%s is left alone, since %w; add this under repos:\n%s", preCommitName, err, strings.TrimSpace(entry))
	}
	return "Added pawl to " + preCommitName + ".", atomicfile.Write(filepath.Join(p.Root.Dir, preCommitName), []byte(edited), 0o644)
}

func indent(text, by string) string {
	return by + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+by) + "\n"
}

// addEntry inserts lines at the end of the list of repos, and leaves every other byte as it is.
func addEntry(raw, entry string) (string, error) {
	text := parsable(raw)
	root, err := document.ParseYAML(text)
	if err != nil {
		return "", fmt.Errorf("it does not parse (%w)", err)
	}
	if runsPawl(root) {
		return raw, nil
	}
	repos := root.Get("repos").Items()
	if len(repos) == 0 {
		return "", errors.New("it lists no repos")
	}
	lines := strings.SplitAfter(raw, "\n")
	first := strings.Count(text[:repos[len(repos)-1].Span().Start], "\n")
	for first > 0 && !strings.HasPrefix(strings.TrimSpace(lines[first]), "-") {
		first--
	}
	margin := lines[first][:len(lines[first])-len(strings.TrimLeft(lines[first], " "))]
	last := first
	for i := first + 1; i < len(lines); i++ {
		if content := strings.TrimSpace(lines[i]); content != "" && strings.HasPrefix(lines[i], margin+" ") {
			last = i
		} else if content != "" && content[0] != '#' {
			break
		}
	}
	added := indent(entry, margin)
	if !strings.HasSuffix(lines[last], "\n") {
		added = "\n" + added
	}
	if strings.Contains(raw, "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	lines[last] += added
	edited := strings.Join(lines, "")
	root, err = document.ParseYAML(parsable(edited))
	if err != nil || !runsPawl(root) || len(root.Get("repos").Items()) != len(repos)+1 {
		return "", errors.New("its repos are not a plain block list")
	}
	return edited, nil
}

func runsPawl(root *document.Node) bool {
	for _, repo := range root.Get("repos").Items() {
		for _, hook := range repo.Get("hooks").Items() {
			if hook.Get("id").Text() == "pawl" {
				return true
			}
		}
	}
	return false
}

// GitHook writes git's own pre-commit hook.
func (p Project) GitHook() (string, error) {
	if err := p.Root.NeedGit("--git-hook"); err != nil {
		return "", err
	}
	name, err := p.Root.Repo.Path("hooks/pre-commit")
	if err != nil {
		return "", err
	}
	shown := name
	if relative, inside := p.Root.Relative(name); inside {
		shown = relative
	}
	switch existing, err := os.ReadFile(name); {
	case mentions(string(existing), hookCommand) && !isExecutable(name):
		return "", fmt.Errorf("git skips %s, which is not executable; run: chmod +x %[1]s", shown)
	case mentions(string(existing), hookCommand):
		return "Kept " + shown + ", which runs pawl.", nil
	case !errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%s exists and is left alone; add this line to it: %s || exit", shown, hookCommand)
	}
	return "Wrote " + shown + ".", createFile(name, "#!/bin/sh\nexec "+hookCommand+"\n", 0o755)
}

// isExecutable is true on Windows, where git goes by the "#!" line.
func isExecutable(name string) bool {
	info, err := os.Stat(name)
	return runtime.GOOS == "windows" || err == nil && info.Mode()&0o100 != 0
}
