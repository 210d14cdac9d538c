package hook

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/cmd/internal/guard/hook/command"
	"github.com/pawl/pawl/cmd/internal/guard/hook/conversation"
	"github.com/pawl/pawl/cmd/internal/guard/hook/wiring"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/policy/surface"
)

const (
	// maxWatched bounds the files that a call names, and those that agents load, which are compared after it.
	maxWatched = 200
	// recent is how new a file with no snapshot must be to count as the call's work.
	recent = 15 * time.Minute
)

// watched is a file that is compared before and after a call.
type watched struct {
	path string
	info fs.FileInfo
	// named is set if the call names the file. Only then is it scanned beforehand, to tell old findings from new.
	named bool
	// settings is set for a file that can loosen pawl.
	settings *wiring.File
}

// watchList returns the existing files that the changes put new text in, the files that agents load, and pawl's settings.
func (c *call) watchList(changes []command.Change) (list []watched) {
	listed := map[string]int{}
	add := func(w watched) {
		if i, seen := listed[w.path]; seen {
			list[i].settings = w.settings
		} else if info, err := os.Stat(w.path); err == nil && info.Mode().IsRegular() {
			w.info, listed[w.path] = info, len(list)
			list = append(list, w)
		}
	}
	root := checkout.Project(c.Dir)
	for _, change := range changes {
		// Copies and logs hold no new text, unless an agent is to load them.
		_, inProject := c.places.Of(root).Holds(c.places.Of(change.Path))
		isNew := change.How == command.Edited || change.How == command.Redirected && inProject && filepath.Ext(change.Path) != ".log"
		if len(list) < maxWatched && change.How != command.Removed && (isNew || c.isAgentFile(c.projectName(change.Path))) {
			add(watched{path: change.Path, named: true})
		}
	}
	for _, path := range agentFilesIn(root) {
		add(watched{path: path})
	}
	for _, file := range c.settingsFiles() {
		if !file.Volatile() {
			add(watched{path: file.Path, settings: &file})
		}
	}
	return list
}

// agentFilesIn returns the files at the top of a project, and not deep in an agent's folder, that an agent loads.
func agentFilesIn(root string) (paths []string) {
	const deepest = 4 // as in .claude/skills/NAME/SKILL.md
	var visit func(dir string, depth int)
	visit = func(dir string, depth int) {
		entries, _ := os.ReadDir(filepath.Join(root, dir))
		for _, entry := range entries {
			switch name := dir + entry.Name(); {
			case len(paths) == maxWatched:
				return
			case !entry.IsDir():
				if surface.Classify(name).Role != 0 {
					paths = append(paths, filepath.Join(root, name))
				}
			case depth == 1 && surface.IsHostFolder(name), depth > 2 && depth < deepest,
				depth == 2 && slices.Contains(loadedFolders, entry.Name()):
				visit(name+"/", depth+1)
			}
		}
	}
	visit("", 1)
	return paths
}

var loadedFolders = []string{"rules", "skills", "commands", "prompts", "agents", "instructions", "steering"}

// snapshot notes the state of the files that a call may change, unless that is on record.
func (c *call) snapshot(ctx context.Context, changes []command.Change) {
	if !c.conversation.Snapshotted {
		c.conversation.Change(func(r *conversation.Record) { r.Snapshotted = true })
	}
	for _, w := range c.watchList(changes) {
		if old, ok := c.conversation.Snapshots[w.path]; !ok || !w.matches(old) || w.named && old.Findings == nil {
			_, _ = c.examine(ctx, w, w.named) // What cannot be scanned is reported after the call.
		}
	}
}

func (w watched) matches(s conversation.Snapshot) bool {
	return s.Size == w.info.Size() && s.Modified == w.info.ModTime().UnixNano()
}

// examine stores a file's snapshot and, with scan, returns the findings that the previous one lacks.
func (c *call) examine(ctx context.Context, w watched, scan bool) (added []finding.Finding, err error) {
	old := c.conversation.Snapshots[w.path]
	s := conversation.Snapshot{Size: w.info.Size(), Modified: w.info.ModTime().UnixNano()}
	if w.settings != nil {
		s.Strength = wiring.Strength{}
		for key, level := range w.settings.Strength(w.settings.Text()).OfHooks() {
			s.Strength[c.conversation.Digest(key)] = level
		}
	}
	if scan && s.Size > maxContext {
		if c.isAgentFile(c.projectName(w.path)) {
			err = errors.New("a file that agents load has changed, and is too large to scan")
		}
	} else if scan {
		text, _ := checkout.ReadText(w.path, maxContext)
		var found []finding.Finding
		found, err = c.scanWrite(ctx, Write{Path: w.path, Text: text})
		s.Findings = map[string]int{}
		for _, f := range found {
			// So short a digest tells findings apart, and cannot confirm a guess at a secret.
			key := c.conversation.Digest(string(f.Rule.ID) + f.Identity)[:3]
			if s.Findings[key]++; s.Findings[key] > old.Findings[key] {
				added = append(added, f)
			}
		}
	}
	c.conversation.Change(func(r *conversation.Record) { conversation.Put(&r.Snapshots, w.path, s) })
	return added, err
}

// scanWritten is the write guard for what could be known only after the call.
func (c *call) scanWritten(ctx context.Context, changes []command.Change) (Verdict, error) {
	var v Verdict
	var listed []string
	var problems []error
	for _, w := range c.watchList(changes) {
		old, known := c.conversation.Snapshots[w.path]
		if known && w.matches(old) || !known && (time.Since(w.info.ModTime()) > recent || !w.named && !c.conversation.Snapshotted) {
			continue
		}
		name := c.projectName(w.path)
		added, err := c.examine(ctx, w, w.named || c.isAgentFile(name))
		problems = append(problems, err)
		for _, f := range added {
			listed = append(listed, describeFinding(f, labelOf(ctx, name)+", "))
		}
		if w.settings != nil && c.conversation.Snapshots[w.path].Strength.WeakerThan(old.Strength) {
			v = v.and(loosened(w.settings))
		}
	}
	for _, file := range c.settingsFiles() {
		old, known := c.conversation.Snapshots[file.Path]
		if !known {
			continue
		}
		if _, err := os.Stat(file.Path); err != nil {
			c.conversation.Change(func(r *conversation.Record) { delete(r.Snapshots, file.Path) })
			if (wiring.Strength{}).WeakerThan(old.Strength) {
				v = v.and(loosened(&file))
			}
		}
	}
	if len(listed) > 0 {
		v = v.and(verdict(Advise, "this call wrote text that has findings. Fix it, or tell the user.\n"+abridge(listed)))
	}
	return v, errors.Join(problems...)
}

func loosened(file *wiring.File) Verdict {
	v := verdict(Advise, "this call removed or loosened pawl's checks in "+file.Label+". Unless the user approved that, undo it and tell them.")
	v.Notice = "pawl: the agent's last call removed or loosened pawl's checks in " + file.Label + "."
	return v
}

// labelOf names a file in a message, unless its name could be a payload.
func labelOf(ctx context.Context, name string) string {
	const plain, longest = "abcdefghijklmnopqrstuvwxyz0123456789._-", 40
	if base := filepath.Base(name); len(base) <= longest && strings.Trim(strings.ToLower(base), plain) == "" && isSafeToRepeat(ctx, base) {
		return base
	}
	return "a file"
}
