package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/cmd/internal/guard/hook/command"
	"github.com/pawl/pawl/cmd/internal/guard/hook/conversation"
	"github.com/pawl/pawl/internal/policy/surface"
)

// judge hands the event to the guards that it concerns.
func (c *call) judge(ctx context.Context) (Verdict, error) {
	switch {
	case c.Phase == 0 && c.Name == "":
		return Verdict{}, errors.New(inputLabel + " has no hook_event_name")
	case c.Phase == 0:
		return Verdict{}, nil
	case c.Phase == surface.Submit:
		return Verdict{}, c.recordPrompt()
	}
	var openErr error
	c.conversation, openErr = conversation.Open(c.home, c.Conversation)
	v, err := c.judgeTool(ctx)
	if problem := cmp.Or(openErr, c.conversation.Save()); problem != nil {
		v.problem = fmt.Errorf("the conversation's record is not kept: %w", problem)
	}
	return v, err
}

func (c *call) judgeTool(ctx context.Context) (Verdict, error) {
	switch {
	case c.Tool == surface.WriteTool && !slices.ContainsFunc(c.Writes, func(w Write) bool { return w.Path != "" || w.Text != "" || len(w.Edits) > 0 }):
		return Verdict{}, errors.New("the write has no file or text that pawl can find")
	case c.Tool == surface.WriteTool && c.Phase == surface.After:
		v, err := c.guardWrites(ctx, c.Writes)
		return v.and(c.guardDirectEdit()), err
	case c.Tool == surface.WriteTool:
		v, err := c.judgeWrites(ctx, c.Writes)
		return v.and(c.guardDirectEdit()), err
	case c.Phase == surface.After || c.Result != nil:
		return c.judgeOutcome(ctx)
	case c.Tool == surface.ShellTool && c.Command == "":
		return Verdict{}, errors.New("the shell call has no command")
	case c.Tool == surface.MCPTool && c.namesHome(c.Arguments), c.leadsIntoHome(pathsOf(c.ownChanges())):
		return refuseWriteIntoHome(), nil
	}
	changes := c.ownChanges()
	v, err := c.judgeWrites(ctx, c.Writes)
	v = v.and(c.guardTransfers(ctx))
	if len(c.Writes) == 0 {
		v = v.and(c.guardSettingsChanges(changes, false)).and(c.guardTaintedWrites(pathsOf(changes)))
	}
	if c.Command != "" {
		script := c.parseCommand()
		w, scriptErr := c.judgeScript(ctx, script)
		v, err, changes = v.and(w), cmp.Or(err, scriptErr), append(changes, script.Changes()...)
	}
	// A slow snapshot must not cost an objection its deadline.
	if v.Action < Ask && c.canWriteUnseen() {
		c.snapshot(ctx, changes)
	}
	return v, err
}

// judgeOutcome scans what a tool returned, and what it wrote that could not be known before.
func (c *call) judgeOutcome(ctx context.Context) (Verdict, error) {
	v, err := c.scanResult(ctx)
	if c.Phase != surface.After || !c.canWriteUnseen() {
		return v, err
	}
	changes := c.ownChanges()
	if c.Command != "" {
		script := c.parseCommand()
		c.noteOrigins(script, true)
		changes = append(changes, script.Changes()...)
	}
	written, writtenErr := c.scanWritten(ctx, changes)
	return v.and(written), cmp.Or(err, writtenErr)
}

func (c *call) canWriteUnseen() bool {
	return c.Command != "" || c.Tool == surface.MCPTool
}

// pathSeparator finds the backslashes of Windows paths, which a POSIX shell would take for escapes.
var pathSeparator = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\([\w.*])`) })

func (c *call) parseCommand() *command.Script {
	text := c.Command
	if c.PowerShell {
		text = pathSeparator().ReplaceAllString(text, "/$1")
	}
	return command.Parse(text, c.Dir, c.home, c.conversation.Origins)
}

// ownChanges returns the files that the arguments say that the tool changes.
func (c *call) ownChanges() (changes []command.Change) {
	for _, write := range c.Writes {
		changes = append(changes, command.Change{Path: absolute(c.Dir, write.Path), How: command.Edited})
	}
	for _, path := range c.Targets {
		change := command.Change{Path: absolute(c.Dir, path), How: command.Edited}
		if checkout.IsFolder(change.Path) && surface.IsHostFolder(filepath.Base(change.Path)) {
			change.How = command.Removed
		}
		changes = append(changes, change)
	}
	return changes
}

func pathsOf(changes []command.Change) (paths []string) {
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return paths
}

// judgeWrites is for writes that are spelled out and have not happened yet.
func (c *call) judgeWrites(ctx context.Context, writes []Write) (Verdict, error) {
	if c.writesIntoHome(writes) {
		return refuseWriteIntoHome(), nil
	}
	var paths []string
	for _, write := range writes {
		paths = append(paths, absolute(c.Dir, write.Path))
	}
	c.noteScripts(writes)
	v, err := c.guardWrites(ctx, writes)
	return v.and(cmp.Or(c.guardSettingsWrites(writes), c.guardTaintedWrites(paths))), err
}

func (c *call) judgeScript(ctx context.Context, script *command.Script) (Verdict, error) {
	if v := c.guardForceAdd(ctx, script).and(c.protectSelf(script)); v.Action >= Refuse {
		return v, nil
	}
	var partly error
	if script.OverLimit {
		partly = errors.New("the command is too long or too deeply nested to be read in full")
	}
	var patches, texts []Write
	for dir, patch := range script.Patches() {
		for _, write := range ParsePatch(patch) {
			write.Path = checkout.Anchor(dir, write.Path)
			patches = append(patches, write)
		}
	}
	size := 0
	for path, text := range script.Texts() {
		if size += len(text); size > maxInput {
			partly = fmt.Errorf("the command writes more than %d MiB", maxInput>>20)
			break
		}
		texts = append(texts, Write{Path: path, Text: text, Partial: true})
	}
	changed := slices.DeleteFunc(slices.Clone(script.Changes()), func(change command.Change) bool { return change.How == command.Named })
	v := cmp.Or(c.guardSettingsScript(ctx, script), c.guardHazards(ctx, script), c.guardTaintedWrites(pathsOf(changed)))
	c.noteScripts(texts)
	patched, patchErr := c.judgeWrites(ctx, patches)
	written, err := c.guardWrites(ctx, texts)
	if v = v.and(patched).and(written); v.Action < Refuse {
		c.noteOrigins(script, false)
		v = v.and(c.guardInstalls(ctx, script))
	}
	return v, cmp.Or(partly, patchErr, err)
}

// askUser leaves a call to the user, or refuses it where the host cannot ask.
func (c *call) askUser(reason string) Verdict {
	if c.CanAsk {
		return verdict(Ask, reason+". The user must approve it. If they decline, do not do it another way.")
	}
	return verdict(Refuse, reason+". Only the user may decide that, and this agent cannot ask them for pawl. "+
		"Stop, tell them what you wanted to do, and do not do it another way.")
}
