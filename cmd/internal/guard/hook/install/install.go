// Package install adds pawl to a coding agent's settings or removes it, and keeps every other byte of the file.
// It may import the other hook packages, none of which imports it.
package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/pawl/pawl/cmd/internal/atomicfile"
	"github.com/pawl/pawl/cmd/internal/guard/hook"
	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/cmd/internal/guard/hook/host"
	"github.com/pawl/pawl/cmd/internal/guard/hook/wiring"
	"github.com/pawl/pawl/safepath"
)

// maxSize is the largest file, in bytes, that is edited.
const maxSize = 4 << 20

// Target is one agent's files, in a project or in the user's home.
type Target struct {
	// Settings and Instructions are paths. Instructions is "" if the agent has no such file here.
	Settings, Instructions string
	Agent                  host.Agent

	// project is the folder that no link may lead out of, or "" for the user's own files.
	project string
}

// InProject returns the files of the repository that holds dir, or else of dir.
func InProject(agent host.Agent, dir string) Target {
	dir = checkout.Project(dir)
	return Target{
		Settings: filepath.Join(dir, agent.Folder, agent.SettingsFile), Instructions: filepath.Join(dir, agent.Instructions),
		Agent: agent, project: dir,
	}
}

// ForUser returns the files that apply to all of the user's projects.
func ForUser(agent host.Agent) (Target, error) {
	folder, err := wiring.UserFolder(agent.Guard)
	if err != nil {
		return Target{}, err
	}
	t := Target{Settings: filepath.Join(folder, agent.SettingsFile), Agent: agent}
	if agent.UserInstructions {
		t.Instructions = filepath.Join(folder, agent.Instructions)
	}
	return t, nil
}

// AddHooks has the agent call program, which is pawl, around its tools. Handlers that are
// there already keep their own program, unless repoint is set.
func (t Target) AddHooks(program string, repoint bool) (changed bool, err error) {
	command, err := wiring.Command(t.Agent.Guard, program, runtime.GOOS)
	if err != nil {
		return false, err
	}
	return t.edit(t.Settings, func(old []byte) ([]byte, error) {
		updated, err := addHooks(t.Agent, old, command)
		if err == nil && repoint {
			return setCommand(t.Agent, updated, command)
		}
		return updated, err
	})
}

// RemoveHooks undoes AddHooks.
func (t Target) RemoveHooks() (changed bool, err error) {
	return t.edit(t.Settings, func(old []byte) ([]byte, error) { return removeHooks(t.Agent, old) })
}

// AddBoundary appends the boundary text to the agent's instructions, unless they have such a block.
func (t Target) AddBoundary() (changed bool, err error) {
	return t.edit(t.Instructions, func(old []byte) ([]byte, error) {
		opening, _, _ := strings.Cut(hook.Boundary, "\n")
		switch newline := newlineOf(old); {
		case bytes.IndexByte(old, 0) >= 0:
			return nil, errors.New("it is not UTF-8")
		case bytes.Contains(old, []byte(opening)):
			return old, nil
		case len(old) == 0:
			return boundary(old), nil
		case bytes.HasSuffix(old, []byte("\n")):
			return fmt.Append(bytes.Clone(old), newline, string(boundary(old))), nil
		default:
			return fmt.Append(bytes.Clone(old), newline, newline, string(boundary(old))), nil
		}
	})
}

// RemoveBoundary undoes AddBoundary. A block that the user has reworded is theirs, and stays.
func (t Target) RemoveBoundary() (changed bool, err error) {
	return t.edit(t.Instructions, func(old []byte) ([]byte, error) {
		before, after, found := bytes.Cut(old, boundary(old))
		if newline := newlineOf(old); found && bytes.HasSuffix(before, []byte(newline+newline)) {
			before = before[:len(before)-len(newline)]
		}
		return append(bytes.Clone(before), after...), nil
	})
}

// boundary returns the block with the line endings of the file that it goes into.
func boundary(file []byte) []byte {
	return []byte(strings.ReplaceAll(hook.Boundary, "\n", newlineOf(file)))
}

// edit replaces a file with what change makes of it. A missing file counts as empty.
func (t Target) edit(path string, change func(old []byte) ([]byte, error)) (changed bool, err error) {
	leftAlone := func(cause error) error { return fmt.Errorf("%s is left as it was: %w", path, cause) }
	target, err := t.resolve(path)
	if err != nil {
		return false, leftAlone(err)
	}
	old, writable, err := read(target)
	if err != nil {
		return false, leftAlone(err)
	}
	updated, err := change(old)
	switch {
	case err != nil:
		return false, leftAlone(err)
	case bytes.Equal(old, updated):
		return false, nil
	case !writable:
		return false, leftAlone(errors.New("it is read-only"))
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return false, err
	}
	return true, atomicfile.Write(target, updated, 0o644)
}

// resolve follows links, so that a file kept with the user's dotfiles stays linked. A project's
// links are someone else's work, and may not lead out of it.
func (t Target) resolve(path string) (string, error) {
	if t.project != "" {
		inside, err := safepath.Resolve(t.project, path, safepath.AbsoluteInsideRoot)
		if err != nil {
			return "", fmt.Errorf("it does not lead to a place in the project: %w", err)
		}
		return inside.String(), nil
	}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return path, nil
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", fmt.Errorf("it is a link that leads nowhere: %w", err)
	}
	return target, nil
}

func read(path string) (content []byte, writable bool, err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, true, nil
	case err != nil:
		return nil, false, err
	case !info.Mode().IsRegular():
		return nil, false, errors.New("it is not a regular file")
	case info.Size() > maxSize:
		return nil, false, fmt.Errorf("it is over the limit of %d bytes", maxSize)
	}
	content, err = os.ReadFile(path)
	return content, info.Mode()&0o200 != 0, err
}
