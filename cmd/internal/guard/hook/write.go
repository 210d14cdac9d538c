package hook

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/safepath"
	"github.com/pawl/pawl/scanners"
)

const (
	// maxContext is the largest file, in bytes, within which an edit is judged.
	maxContext = 1 << 20
	// maxListed is how many findings a message lists.
	maxListed = 8
)

// guardWrites is the write guard. It names no file, since a name can be a payload too.
func (c *call) guardWrites(ctx context.Context, writes []Write) (Verdict, error) {
	var listed []string
	var problems []error
	serious := false
	for i, write := range writes {
		found, err := c.scanWrite(ctx, write)
		problems, serious = append(problems, err), serious || hasError(found)
		for _, f := range found {
			file := ""
			if len(writes) > 1 {
				file = fmt.Sprintf("file %d, ", i+1)
			}
			listed = append(listed, describeFinding(f, file))
		}
	}
	err := errors.Join(problems...)
	if len(listed) == 0 {
		return Verdict{}, err
	}
	list := abridge(slices.Compact(listed))
	if serious && c.settings.Hooks.WriteBlocking && c.Phase == surface.Before {
		return verdict(Refuse, "this write is refused. Fix the text, or tell the user; do not write it another way.\n"+list), err
	}
	return verdict(Advise, "the new text has findings. Fix it, or tell the user.\n"+list), err
}

func describeFinding(f finding.Finding, file string) string {
	return fmt.Sprintf("- %s (%sline %d): %s", f.Rule.ID, file, f.Start.Line, f.Rule.Message)
}

func abridge(lines []string) string {
	if len(lines) > maxListed {
		return fmt.Sprintf("%s\n- and %d more", strings.Join(lines[:maxListed], "\n"), len(lines)-maxListed)
	}
	return strings.Join(lines, "\n")
}

// scanWrite returns the findings that a write adds.
func (c *call) scanWrite(ctx context.Context, write Write) ([]finding.Finding, error) {
	path := absolute(c.Dir, write.Path)
	before, after, whole := write.texts(path)
	if after == "" {
		return nil, nil
	}
	name, options := c.scanOptions(path)
	if !whole && surface.Classify(name).Format == surface.TOML && surface.Classify(name).Role.Prose() {
		// A piece of a prompt in TOML does not parse, and is prose all the same.
		name, options.Settings.AgentFiles = "prompt.md", []string{"*"}
	}
	result, err := scanners.ScanText(ctx, name, after, options)
	if err != nil {
		return nil, err
	}
	found, incomplete := withoutIncomplete(result.Findings)
	if len(found) > 0 && before != "" {
		old, err := scanners.ScanText(ctx, name, before, options)
		if err != nil {
			return found, err
		}
		found = subtract(found, old.Findings)
	}
	if incomplete && whole {
		return found, errors.New("the new text could not be scanned in full")
	}
	return found, nil
}

// texts returns the file before and after its edits, so that new words are judged among their
// neighbours. If the edits do not apply to the file, it returns only the edits' own texts.
func (w Write) texts(path string) (before, after string, whole bool) {
	if len(w.Edits) == 0 {
		return "", w.Text, !w.Partial
	}
	before, err := checkout.ReadText(path, maxContext)
	after, whole = before, err == nil
	var olds, news []string
	for _, edit := range w.Edits {
		olds, news = append(olds, edit.Old), append(news, edit.New)
		// Of several matches, only the host knows which it takes.
		if whole = whole && edit.Old != "" && strings.Count(after, edit.Old) == 1; whole {
			after = strings.Replace(after, edit.Old, edit.New, 1)
		}
	}
	if whole {
		return before, after, true
	}
	return strings.Join(olds, "\n"), strings.Join(news, "\n"), false
}

// subtract removes one finding for each like one that was there before.
func subtract(found, old []finding.Finding) []finding.Finding {
	type key struct {
		rule     finding.RuleID
		identity string
	}
	counts := map[key]int{}
	for _, f := range old {
		counts[key{f.Rule.ID, f.Identity}]++
	}
	return slices.DeleteFunc(found, func(f finding.Finding) bool {
		counts[key{f.Rule.ID, f.Identity}]--
		return counts[key{f.Rule.ID, f.Identity}] >= 0
	})
}

// scanOptions returns the name to scan a file under, and its rules. A link to an agent's file is one too.
func (c *call) scanOptions(path string) (name string, options scanners.Options) {
	name = c.projectName(path)
	if target, err := filepath.EvalSymlinks(path); err == nil && target != path && !c.isAgentFile(name) {
		if linked := c.projectName(target); c.isAgentFile(linked) {
			name = linked
		}
	}
	forAgent := c.isAgentFile(name)
	options.Settings.AgentFiles = c.settings.AgentFiles
	if isPlanningFile(name) {
		options.Settings.AgentFiles = []string{"**"}
	}
	options.Enabled = func(rule *finding.Rule) bool {
		family := rule.ID.Family()
		return !rule.Pedantic && (family == finding.Secret || family == finding.Unicode || family == finding.Inject && forAgent)
	}
	return name, options
}

func (c *call) isAgentFile(name string) bool {
	return surface.Classify(name).Role != 0 || isPlanningFile(name) ||
		slices.ContainsFunc(c.settings.AgentFiles, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}

func isPlanningFile(name string) bool {
	return strings.Contains("/"+strings.ToLower(name), "/.planning/")
}

// projectName returns the name that the gate would know a file by, since the folders above a
// repository must not decide its rules. Any other file keeps its whole path.
func (c *call) projectName(path string) string {
	root := checkout.Project(c.Dir)
	// Within a vendor's folder, such as ~/.claude/commands, a file needs that name to be recognised.
	inVendorFolder := strings.HasPrefix(filepath.Base(root), ".") || strings.HasPrefix(filepath.Base(filepath.Dir(root)), ".")
	if inside, ok := safepath.TryLexical(root, path, safepath.AbsoluteInsideRoot); ok && !inVendorFolder {
		return filepath.ToSlash(inside.Rel())
	}
	return strings.TrimLeft(filepath.ToSlash(path[len(filepath.VolumeName(path)):]), "/")
}

func absolute(dir, path string) string { return filepath.Clean(checkout.Anchor(dir, path)) }
