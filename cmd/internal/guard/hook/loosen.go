package hook

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/cmd/internal/guard/hook/command"
	"github.com/pawl/pawl/cmd/internal/guard/hook/wiring"
	"github.com/pawl/pawl/internal/policy/surface"
)

// settingsFiles returns the files that can loosen pawl here, and in any project whose agent's folder one of the paths is in.
func (c *call) settingsFiles(paths ...string) []wiring.File {
	dirs := append([]string{c.Dir}, c.Projects...)
	for _, path := range paths {
		for _, folder := range []string{path, filepath.Dir(path)} {
			if surface.IsHostFolder(filepath.Base(folder)) {
				dirs = append(dirs, filepath.Dir(folder))
			}
		}
	}
	return wiring.Files(dirs, c.proxyConfigs())
}

func (c *call) askAboutLoosening(file wiring.File) Verdict {
	return c.askUser("this call removes or loosens pawl's checks in " + file.Label)
}

// guardSettingsWrites asks about a write that would leave a settings file weaker than it is.
func (c *call) guardSettingsWrites(writes []Write) Verdict {
	for _, write := range writes {
		path := absolute(c.Dir, write.Path)
		place := c.places.Of(path)
		if c.isProgram(place, false) {
			return c.askUser("this call replaces the pawl program")
		}
		for _, file := range c.settingsFiles(path) {
			if !place.Is(c.places.Of(file.Path)) {
				continue
			}
			now := file.Text()
			outcomes, known := write.outcomes(now)
			if !known && file.AtRisk(string(c.Arguments)) || slices.ContainsFunc(outcomes, func(text string) bool { return weakens(file, now, text) }) {
				return c.askAboutLoosening(file)
			}
		}
	}
	return Verdict{}
}

func weakens(file wiring.File, now, next string) bool {
	return file.Strength(next).WeakerThan(file.Strength(now))
}

// outcomes returns what a file may hold after the write. Of several matches, a host replaces the first or all.
func (w Write) outcomes(now string) (texts []string, known bool) {
	if len(w.Edits) == 0 {
		return []string{w.Text}, !w.Partial
	}
	for _, count := range []int{1, -1} {
		text := strings.ReplaceAll(now, "\r\n", "\n")
		for _, edit := range w.Edits {
			switch old := strings.ReplaceAll(edit.Old, "\r\n", "\n"); {
			case old == "":
				text += edit.New
			case strings.Contains(text, old):
				text = strings.Replace(text, old, edit.New, count)
			default:
				return nil, false
			}
		}
		texts = append(texts, text)
	}
	return texts, true
}

// guardSettingsChanges asks about a change that loosens pawl, or whose outcome is not known and could.
// With settled, nothing else in the call can change the source of a copy.
func (c *call) guardSettingsChanges(changes []command.Change, settled bool) Verdict {
	if len(changes) == 0 {
		return Verdict{}
	}
	files := c.settingsFiles(pathsOf(changes)...)
	for _, change := range changes {
		place := c.places.Of(change.Path)
		removes := change.How == command.Removed && change.Pattern == ""
		if change.Pattern == "" && change.How != command.Named && c.isProgram(place, removes) {
			return c.askUser("this call removes or replaces the pawl program")
		}
		if _, holdsHome := place.Holds(c.places.Of(c.home)); removes && holdsHome && checkout.IsFolder(c.home) {
			return c.askUser("this call removes a folder that holds $PAWL_HOME")
		}
		for _, file := range files {
			if below, ok := place.Holds(c.places.Of(file.Path)); ok {
				if v := c.judgeChange(change, file, below, settled); v.Action != 0 {
					return v
				}
			}
		}
	}
	return Verdict{}
}

// judgeChange is for a change to the file itself, when below is ".", or to a folder above it.
func (c *call) judgeChange(change command.Change, file wiring.File, below string, settled bool) Verdict {
	if change.Pattern != "" && below != "." {
		// With no name to go by, find picks by age, size or type. That counts only within an agent's folder.
		matches, _ := filepath.Match(change.Pattern, filepath.Base(below))
		folderMatches, _ := filepath.Match(change.Pattern, filepath.Dir(below))
		if change.Pattern == "*" && !surface.IsHostFolder(filepath.Base(change.Path)) || !matches && !folderMatches {
			return Verdict{}
		}
		below = "."
	}
	next, known := change.Text, true
	switch {
	case change.How == command.Removed:
	case change.How == command.Copied:
		var err error
		if next, err = checkout.ReadText(filepath.Join(change.Source, below), wiring.MaxSize); err != nil && below != "." {
			return Verdict{}
		}
		known = err == nil && settled
	case below != ".":
		return Verdict{}
	case change.How == command.Appended:
		next = file.Text() + next
	case change.How != command.Overwritten:
		known = false
	}
	if _, err := os.Stat(file.Path); err != nil && !known && (change.How == command.Named || change.Pattern != "") {
		return Verdict{}
	}
	switch {
	case known && weakens(file, file.Text(), next):
		return c.askAboutLoosening(file)
	case !known && file.AtRisk(c.Command+next):
		return c.askUser("this call changes " + file.Label + " in a way that pawl cannot foresee, and so could loosen its checks. " +
			"An edit with the agent's own file tool needs no approval if it keeps them")
	}
	return Verdict{}
}

// isProgram reports whether a place is the pawl that runs the hooks, or a name on PATH that would be found instead.
// With orAbove, a folder that holds it counts.
func (c *call) isProgram(place checkout.Place, orAbove bool) bool {
	if !orAbove && !wiring.IsPawl(filepath.Base(place.Resolved)) && !wiring.IsPawl(filepath.Base(place.Path)) {
		return false
	}
	if running, err := os.Executable(); err == nil {
		if below, ok := place.Holds(c.places.Of(running)); ok && (orAbove || below == ".") {
			return true
		}
	}
	if strings.TrimSuffix(filepath.Base(place.Path), ".exe") != "pawl" {
		return false
	}
	_, err := exec.LookPath("pawl")
	return err == nil && slices.ContainsFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		return filepath.IsAbs(dir) && c.places.Of(dir).Is(c.places.Of(filepath.Dir(place.Path)))
	})
}

// guardSettingsScript asks about a script that removes or loosens pawl's checks.
func (c *call) guardSettingsScript(ctx context.Context, script *command.Script) Verdict {
	if deed := script.Loosening(); deed != "" {
		return c.askUser("this command " + deed)
	}
	if script.DisplacesProxy(sync.OnceValue(func() []string { return wiring.ProxyNames(c.settingsFiles()) })) {
		return c.askUser("this command removes or replaces pawl's proxy among an agent's MCP servers")
	}
	changes := script.Changes()
	if v := c.guardSettingsChanges(changes, script.IsOneCommand()); v.Action != 0 {
		return v
	}
	for _, restore := range script.Restores() {
		if file, ok := c.loosenedBy(ctx, restore); ok {
			return c.askAboutLoosening(file)
		}
	}
	if c.DirUncertain {
		return c.guardOtherFolders(changes)
	}
	return Verdict{}
}

// guardOtherFolders is for a host that does not say where a command runs. A file that is not
// in the reported folder, but is in one of pawl's or the agent's, may be meant there.
func (c *call) guardOtherFolders(changes []command.Change) Verdict {
	if strings.Contains(c.Command, c.Dir) {
		return Verdict{}
	}
	// elsewhere holds the relative names by which those files can be reached.
	elsewhere := sync.OnceValue(func() map[string]bool {
		names := map[string]bool{}
		entries, _ := os.ReadDir(c.home)
		for _, entry := range entries {
			names[entry.Name()] = !entry.IsDir()
		}
		for _, file := range c.settingsFiles() {
			if file.Protects() {
				names[filepath.Base(file.Path)], names[filepath.FromSlash(file.Label)] = true, true
			}
		}
		return names
	})
	for _, change := range changes {
		name, err := filepath.Rel(c.Dir, change.Path)
		if err != nil || change.How == command.Named || !elsewhere()[name] {
			continue
		}
		if _, err := os.Lstat(change.Path); err != nil {
			return verdict(Refuse, "this agent does not tell hooks where a command runs, and the file that this one changes could be "+
				"one of pawl's settings. If it is not, name it by its absolute path.")
		}
	}
	return Verdict{}
}
