// Package surface describes the coding agents: which files they load, what their settings mean, and
// the events and tools of their hooks. It imports only the standard library.
package surface

import (
	"math/bits"
	"strings"
	"sync"
)

// Role is what an agent does with a file. The zero value is nothing.
type Role uint8

// The roles.
const (
	// Instructions steer the model, and may import other files.
	Instructions Role = iota + 1
	// Skill, Command and Subagent files are instructions whose header can run or grant things.
	Skill
	Command
	Subagent
	// Reference is prose that a skill or a workflow has the model read.
	Reference
	// Settings may hold hooks, servers and permissions among other keys.
	Settings
	// Servers lists MCP servers.
	Servers
	// Hooks lists commands that run on the agent's events.
	Hooks
	// Tasks lists commands that an editor or a remote machine runs.
	Tasks
	// Env sets the agent's environment variables.
	Env
	// Policy lists the commands that need no approval.
	Policy
	// Program is a script or plugin that the agent runs without being asked.
	Program
	// Manifest names packages that the agent installs when it starts.
	Manifest
)

// Prose reports whether files of this role are text for the model.
func (r Role) Prose() bool { return Instructions <= r && r <= Reference }

// HasHeader reports whether files of this role may begin with YAML that runs or grants things.
func (r Role) HasHeader() bool { return Skill <= r && r <= Subagent }

// Format is a file's syntax.
type Format uint8

// The formats.
const (
	// Markdown includes plain text.
	Markdown Format = iota + 1
	// JSON may have comments and trailing commas.
	JSON
	TOML
	Dotenv
	Starlark
	// Script is a program in any language.
	Script
)

// File describes a file that an agent loads. The zero value is any other file.
type File struct {
	Host   *Host
	Role   Role
	Format Format
	// Root is the project folder that the file belongs to, "." at the top.
	Root string
}

// Classify says which agent loads the file at the slash-separated path, at any depth.
// It ignores ASCII case, as the file systems of macOS and Windows do, and allocates nothing.
func Classify(path string) File {
	name := path[strings.LastIndexByte(path, '/')+1:]
	var found File
	// The innermost host's folder decides: a work tree can lie inside another's .claude/.
	for start := 0; start < len(path)-len(name); {
		end := start + strings.IndexByte(path[start:], '/')
		if path[start] == '.' {
			if file := inHostFolder(path[start:end], path[end+1:]); file.Role != 0 {
				found, found.Root = file, root(path[:start])
			}
		}
		start = end + 1
	}
	if found.Role != 0 && found.Role != Reference {
		return found
	}
	dir := path[:len(path)-len(name)]
	if file := byName(name); file.Role != 0 {
		file.Root = root(dir)
		return file
	}
	// A plugin keeps its hooks under no host's folder.
	if equal(name, "hooks.json") && (equal(dir, "hooks/") || hasSuffix(dir, "/hooks/")) {
		return File{Host: Common, Role: Hooks, Format: JSON, Root: root(dir[:len(dir)-len("hooks/")])}
	}
	// So does an extension of Gemini CLI its commands.
	if found.Role == 0 && hasSuffix(name, ".toml") {
		if file := inCommonFolder(dir); file.Role == Command {
			return File{Host: byName("GEMINI.md").Host, Role: Command, Format: TOML, Root: file.Root}
		}
	}
	if found.Role != 0 || !isMarkdown(name) {
		return found
	}
	return inCommonFolder(dir)
}

// IsHostFolder reports whether a folder of this name, such as ".claude", holds an agent's files.
func IsHostFolder(name string) bool {
	host, _ := folderNamed(name)
	return host != nil
}

// IsPluginManifest reports whether the file makes its project folder a plugin or an extension.
func IsPluginManifest(path string) bool {
	return (hasSuffix(path, "-plugin/plugin.json") || hasSuffix(path, "-extension.json")) && Classify(path).Role == Settings
}

func folderNamed(name string) (*Host, *folder) {
	for i := range Hosts {
		for j := range Hosts[i].folders {
			if folder := &Hosts[i].folders[j]; equal(name, folder.name) {
				return &Hosts[i], folder
			}
		}
	}
	return nil, nil
}

func root(dir string) string {
	if dir == "" {
		return "."
	}
	return dir[:len(dir)-1]
}

func inHostFolder(name, rest string) File {
	host, folder := folderNamed(name)
	if host == nil {
		return File{}
	}
	for _, entries := range [...][]entry{folder.entries, commonLayout[:]} {
		for _, e := range entries {
			if e.matches(rest) {
				return File{Host: host, Role: e.role, Format: e.format}
			}
		}
		if folder.shared {
			break
		}
	}
	return File{}
}

// nameIndex holds the hosts' files that count in any folder. Every file of a scan is looked up, and few get past its edges.
type nameIndex struct {
	names [64]struct {
		host *Host
		entry
	}
	// edges has a bit for each of the names that can start, or end, with a lower-case byte.
	edges [2][256]uint64
}

var indexedNames = sync.OnceValue(func() *nameIndex {
	index, n := &nameIndex{}, 0
	for i := range Hosts {
		for _, file := range Hosts[i].files {
			index.names[n].host, index.names[n].entry = &Hosts[i], file
			for edge, c := range [2]byte{file.pattern[0], file.pattern[len(file.pattern)-1]} {
				index.edges[edge][c|0x20] |= 1 << n
				for other := 0; c == '*' && other < len(index.edges[edge]); other++ {
					index.edges[edge][other] |= 1 << n
				}
			}
			n++
		}
	}
	return index
})

func byName(name string) File {
	if name == "" {
		return File{}
	}
	index := indexedNames()
	for left := index.edges[0][name[0]|0x20] & index.edges[1][name[len(name)-1]|0x20]; left != 0; left &= left - 1 {
		if known := &index.names[bits.TrailingZeros64(left)]; known.matches(name) {
			return File{Host: known.host, Role: known.role, Format: known.format}
		}
	}
	return File{}
}

// inCommonFolder classifies Markdown by the folders above it, the innermost first.
func inCommonFolder(dir string) File {
	for dir != "" {
		parent := dir[:strings.LastIndexByte(dir[:len(dir)-1], '/')+1]
		for _, e := range commonFolders {
			if equal(dir[len(parent):len(dir)-1], e.pattern) {
				return File{Host: Common, Role: e.role, Format: e.format, Root: root(parent)}
			}
		}
		dir = parent
	}
	return File{}
}

// entry is one line of the table. A "*" in its pattern stands for any text, slashes
// included. A pattern of format Markdown that ends in "*" matches only prose files.
type entry struct {
	pattern string
	role    Role
	format  Format
}

func (e *entry) matches(path string) bool {
	prefix, suffix, wild := strings.Cut(e.pattern, "*")
	if !wild {
		return equal(path, prefix)
	}
	if len(path) < len(prefix)+len(suffix) || !equal(path[:len(prefix)], prefix) || !hasSuffix(path, suffix) {
		return false
	}
	return suffix != "" || e.format != Markdown || isProse(path)
}

func isMarkdown(name string) bool {
	return hasSuffix(name, ".md") || hasSuffix(name, ".mdc") || hasSuffix(name, ".mdx") || hasSuffix(name, ".markdown")
}

func isProse(path string) bool {
	name := path[strings.LastIndexByte(path, '/')+1:]
	return isMarkdown(name) || hasSuffix(name, ".txt") || strings.LastIndexByte(name, '.') <= 0
}

func hasSuffix(s, suffix string) bool {
	return len(s) >= len(suffix) && equal(s[len(s)-len(suffix):], suffix)
}

func equal(a, b string) bool { return len(a) == len(b) && strings.EqualFold(a, b) }
