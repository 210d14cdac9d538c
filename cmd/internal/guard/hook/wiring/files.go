package wiring

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/internal/policy/config"
	"github.com/pawl/pawl/internal/policy/surface"
)

// PlanningFile is the second file in which a project can switch guards on.
const PlanningFile = ".planning/config.json"

// File is one that can remove or loosen pawl's checks. It need not exist.
type File struct {
	Path string
	// Label names it in a message, in pawl's own words.
	Label string

	kind  kind
	agent *surface.Guard
}

type kind uint8

const (
	agentSettings kind = iota
	projectSwitches
	gatePolicy
	baseline
	commitHook
	environment
	serverList
	// clientState is a list of servers among much else that the client notes for itself.
	clientState
	proxyConfig
)

// Files returns the user's files, the proxy's configurations, and the files in and above each of the folders.
func Files(dirs, proxyConfigs []string) (files []File) {
	for _, path := range proxyConfigs {
		files = append(files, File{Path: path, Label: "the proxy's configuration", kind: proxyConfig})
	}
	var projects []string
	for _, dir := range dirs {
		if !filepath.IsAbs(dir) {
			continue
		}
		for at := range checkout.Upwards(filepath.Clean(dir)) {
			if !slices.Contains(projects, at) {
				projects = append(projects, at)
			}
		}
	}
	add := func(dir string, kind kind, names string) {
		for name := range strings.FieldsSeq(names) {
			files = append(files, File{Path: filepath.Join(dir, name), Label: name, kind: kind})
		}
	}
	for _, project := range projects {
		add(project, gatePolicy, config.FileName)
		add(project, baseline, ".pawl-baseline.json")
		add(project, projectSwitches, PlanningFile)
		add(project, commitHook, ".git/hooks/pre-commit")
		add(project, agentSettings, ".vscode/settings.json")
		add(project, serverList, projectServerLists)
	}
	files = append(files, userServerLists()...)
	if user, err := os.UserHomeDir(); err == nil {
		add(user, environment, ".profile .bashrc .bash_profile .zshrc .zshenv .zprofile .config/fish/config.fish")
	}
	add(filepath.FromSlash(managedFolder()), agentSettings, "managed-settings.json")
	for i := range surface.Hosts {
		agent := surface.Hosts[i].Guard
		if agent == nil {
			continue
		}
		if folder, err := UserFolder(agent); err == nil {
			files = append(files, agentFiles(agent, folder)...)
		}
		for _, project := range projects {
			files = append(files, agentFiles(agent, filepath.Join(project, agent.Folder))...)
		}
	}
	return files
}

// managedFolder is where Claude Code reads an administrator's settings, which can switch off everyone's hooks.
func managedFolder() string {
	switch runtime.GOOS {
	case "darwin":
		return "/Library/Application Support/ClaudeCode"
	case "windows":
		return "C:/Program Files/ClaudeCode"
	}
	return "/etc/claude-code"
}

func agentFiles(agent *surface.Guard, folder string) (files []File) {
	for _, name := range append([]string{agent.SettingsFile}, agent.OtherSettings...) {
		file := File{Path: filepath.Join(folder, name), Label: agent.Folder + "/" + name, agent: agent}
		if name == ".env" {
			file.kind = environment
		}
		files = append(files, file)
	}
	return files
}

// Text returns what the file holds now, which is nothing if it cannot be read.
func (f File) Text() string {
	text, _ := checkout.ReadText(f.Path, MaxSize)
	return text
}

// MaxSize is the largest settings file, in bytes.
const MaxSize = 4 << 20

// Protects reports whether removing the file would loosen pawl.
func (f File) Protects() bool { return Strength{}.WeakerThan(f.Strength(f.Text())) }

// InGitFolder reports whether the file is git's own, and so no part of the work tree.
func (f File) InGitFolder() bool { return f.kind == commitHook }

// AtRisk reports whether a change whose outcome is not known could weaken the file. call is the text that makes the change.
func (f File) AtRisk(call string) bool {
	return f.kind == gatePolicy || f.kind == baseline || f.kind == proxyConfig || f.Protects() || (f.kind == agentSettings || f.kind == environment) && redirectsPawl(call) ||
		f.kind == agentSettings && strings.Contains(strings.ToLower(call), "hook")
}
