// Package settings gathers the hooks' switches: the user's, tightened by the project's.
// Of the hook packages it may import checkout and wiring.
package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/cmd/internal/guard/hook/wiring"
	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/document/strictoml"
	"github.com/pawl/pawl/internal/policy/config"
)

const (
	// FileName is the user's file, in $PAWL_HOME.
	FileName = "config.toml"
	// version is the newest format of that file that this pawl reads.
	version = 1
)

// Settings are what applies to one call.
type Settings struct {
	config.Guards
	Packages config.Packages
	// AgentFiles are globs for further files that agents load as instructions.
	AgentFiles []string
	// UserProblem and ProjectProblem say why a file was not read in full.
	UserProblem, ProjectProblem error

	exemptPaths []string
}

// userFile is the format of the user's file.
type userFile struct {
	Version int `toml:"version"`
	config.Guards
	Packages config.Packages `toml:"packages"`
	Exempt   struct {
		Paths []string `toml:"paths"`
	} `toml:"exempt"`
}

// Load reads the user's file in home, and the project's files in and above each of the dirs.
// Whatever is wrong with one file, the others still count.
func Load(home string, dirs []string) Settings {
	s := Settings{Packages: config.DefaultPackages()}
	if home != "" {
		s.UserProblem = s.readUser(filepath.Join(home, FileName))
	}
	var seen []string
	for _, start := range dirs {
		if !filepath.IsAbs(start) {
			continue
		}
		for dir := range checkout.Upwards(start) {
			if slices.Contains(seen, dir) {
				break
			}
			seen = append(seen, dir)
			s.ProjectProblem = errors.Join(s.ProjectProblem,
				s.readProject(dir, config.FileName, document.ParseTOML),
				s.readProject(dir, wiring.PlanningFile, document.ParseJSON))
		}
	}
	return s
}

func (s *Settings) readUser(path string) error {
	text, err := readIfPresent(path)
	if text == "" {
		return err
	}
	file := userFile{Version: version, Packages: s.Packages}
	err = strictoml.Decode(path, text, &file)
	if err == nil {
		err = file.check(path)
	}
	if err == nil {
		s.Guards, s.Packages, s.exemptPaths = file.Guards, file.Packages, file.Exempt.Paths
		return nil
	}
	// One mistyped key must not switch off the guards that the other keys ask for.
	tree, _ := document.ParseTOML(text)
	s.tighten(tree)
	if found, ok := tree.Get("version").Int(); ok && found != version {
		return fmt.Errorf("%s: this pawl reads version %d, not %d; upgrade pawl if the file is newer", path, version, found)
	}
	return err
}

func (f *userFile) check(path string) error {
	if f.Version != version {
		return errors.ErrUnsupported
	}
	for _, exempt := range f.Exempt.Paths {
		if !filepath.IsAbs(exempt) && !strings.HasPrefix(exempt, "~/") || strings.Contains(exempt, "*") {
			return fmt.Errorf("%s: exempt.paths: %q is not the absolute path of one file", path, exempt)
		}
	}
	return nil
}

// readProject takes what it can from a file, and leaves its checking to the gate.
// The error quotes none of it, since a host may show that to the agent.
func (s *Settings) readProject(dir, name string, parse func(string) (*document.Node, error)) error {
	text, err := readIfPresent(filepath.Join(dir, name))
	if text != "" {
		var tree *document.Node
		tree, err = parse(text)
		s.tighten(tree)
	}
	if err != nil {
		return fmt.Errorf("the project's %s cannot be read or parsed, so its switches are not in force", name)
	}
	return nil
}

func readIfPresent(path string) (string, error) {
	text, err := checkout.ReadText(path, config.MaxSize)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return "", nil
	}
	return text, err
}

// tighten applies each value that is stricter than the one in force.
func (s *Settings) tighten(tree *document.Node) {
	switchOn := func(setting *bool, keys ...string) { *setting = *setting || tree.Get(keys...).IsTrue() }
	raise := func(setting *int, keys ...string) {
		value, _ := tree.Get(keys...).Int()
		*setting = max(*setting, value)
	}
	switchOn(&s.Security.InjectionBlocking, "security", "injection_blocking")
	switchOn(&s.Hooks.WriteBlocking, "hooks", "write_blocking")
	switchOn(&s.Hooks.WorkflowGuard, "hooks", "workflow_guard")
	switchOn(&s.Hooks.PackageGuard, "hooks", "package_guard")
	switchOn(&s.Packages.RequireRepo, "packages", "require_repo")
	raise(&s.Packages.MinAgeDays, "packages", "min_age_days")
	raise(&s.Packages.MinWeeklyDownloads, "packages", "min_weekly_downloads")
	s.AgentFiles = append(s.AgentFiles, tree.Get("inject", "agent_files").Strings()...)
}

// Exempts reports whether the user excused this very file from the read scanner.
func (s *Settings) Exempts(path string) bool {
	return slices.ContainsFunc(s.exemptPaths, func(exempt string) bool {
		return resolve(checkout.Anchor("", exempt)) == resolve(path)
	})
}

func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return filepath.Clean(path)
}
