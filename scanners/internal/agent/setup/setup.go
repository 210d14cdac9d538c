// Package setup reads what a repository's files give a coding agent, in terms common to every vendor.
// It may import the parsers, surface and scan.
package setup

import (
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/surface"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Setup is what one file gives an agent. A key that is written twice counts twice.
type Setup struct {
	Commands []Command
	Servers  []Server
	// Webhooks are hooks that post to a URL. Only their URLs and Headers are set.
	Webhooks  []Server
	Grants    []Grant
	Variables []Variable
	// Plugins are packages that the agent installs and loads when it starts.
	Plugins []shell.Package
	// HookLocations are further files or folders that hold hooks.
	HookLocations []Text
	// Denials are the entries of deny and ask lists.
	Denials []string
	// Addresses are the stretches of the file in which a URL is one that the agent uses.
	Addresses []Text
}

// Text is a decoded string and its place.
type Text struct {
	scan.Span
	Value string
}

// Command is something that runs without being approved.
type Command struct {
	scan.Span
	// Trigger is what runs it, such as "hook".
	Trigger string
	// Code is for a shell. Argv is used instead when no shell is involved.
	Code       string
	Argv       []shell.Word
	PowerShell bool
	// Dir is the working folder, if one is set.
	Dir string
	// Locate finds a part of Code in the file.
	Locate func(shell.Span) scan.Span
}

// The triggers that rules tell apart.
const (
	ServerTrigger = "MCP server"
	InlineTrigger = "inline command"
)

// Line returns the command with its white space evened out.
func (c Command) Line() string {
	words := strings.Fields(c.Code)
	for _, word := range c.Argv {
		words = append(words, strings.Fields(word.Text)...)
	}
	return strings.Join(words, " ")
}

// Server is an MCP server. Its commands are among the Setup's too.
type Server struct {
	Name     Text
	Commands []Command
	URLs     []Text
	// Headers are sent to the URLs. Variables in them are written "${NAME}".
	Headers []Text
}

// Reach is how much a grant allows.
type Reach uint8

// The degrees of reach.
const (
	// Narrow allows particular tools, commands, folders or hosts.
	Narrow Reach = iota
	// Blanket allows any command, or any tool of a server.
	Blanket
	// Bypass turns off the prompts or the sandbox.
	Bypass
)

// Grant is a permission.
type Grant struct {
	scan.Span
	// Name is the same wherever and however the permission is written.
	Name  string
	Reach Reach
	// Effect says what a wide grant does, as in "this setting <Effect>".
	Effect string
}

// Variable is a variable in the agent's own environment, or a setting that acts as one.
type Variable struct {
	Name string
	Text
}

// Read returns what the file sets up. After an error, the Setup holds what could be read.
func Read(file *scan.File, kind surface.File) (*Setup, error) {
	r := &reader{Setup: &Setup{}, text: file.Text, kind: kind}
	switch kind.Format {
	case surface.JSON:
		r.parsed(document.ParseJSON(r.text))
	case surface.TOML:
		r.parsed(document.ParseTOML(r.text))
	case surface.Markdown:
		if kind.Role.HasHeader() {
			r.scoped, r.listsTools = true, !strings.Contains("/"+file.Path, "/.claude/")
			r.header()
			r.inlineCommands()
		}
	case surface.Dotenv:
		r.dotenv()
	case surface.Starlark:
		r.prefixRules()
	}
	if kind.Role.Prose() {
		r.Addresses = []Text{{scan.Span{End: len(r.text)}, r.text}}
	}
	return r.Setup, r.err
}

type reader struct {
	*Setup
	text string
	kind surface.File
	// scoped grants last only while a skill or command is in use.
	scoped bool
	// listsTools is set for a header that no agent loads from where it lies, such as a template's.
	listsTools bool
	err        error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *reader) parsed(root *document.Node, err error) {
	mentions := r.kind.Host.Mentions
	switch {
	case err == nil:
		r.document(root)
	case mentions == nil || slices.ContainsFunc(mentions, func(word string) bool { return strings.Contains(r.text, word) }):
		r.fail(scan.Unparsable(document.Explain(err)))
	}
}

// find returns every entry at a dotted path, in which "*" is any key or item.
// A key may itself hold several steps of the path, as VS Code's do.
func find(node *document.Node, path string) (found []document.Entry) {
	visit := func(e document.Entry, rest string) {
		if rest == "" {
			found = append(found, e)
		} else {
			found = append(found, find(e.Value, rest[1:])...)
		}
	}
	rest, wild := strings.CutPrefix(path, "*")
	for _, e := range node.Entries() {
		if wild {
			visit(e, rest)
		} else if rest, ok := strings.CutPrefix(path, e.Name()); ok && (rest == "" || rest[0] == '.') {
			visit(e, rest)
		}
	}
	if wild {
		for _, item := range node.Items() {
			visit(document.Entry{Key: item, Value: item}, rest)
		}
	}
	return found
}

// findAny is find for several space-separated paths.
func findAny(node *document.Node, paths string) (found []document.Entry) {
	for path := range strings.FieldsSeq(paths) {
		found = append(found, find(node, path)...)
	}
	return found
}

// scalars returns the items of a list, or a lone value.
func scalars(node *document.Node) []*document.Node {
	if node.Text() != "" {
		return []*document.Node{node}
	}
	return node.Items()
}

func textOf(node *document.Node) Text { return Text{node.Span(), node.Text()} }

func spanOf(e document.Entry) scan.Span {
	if e.Key == e.Value {
		return e.Value.Span()
	}
	return e.Span()
}

// plainVariables rewrites each vendor's way to name an environment variable as "${NAME}", and the path separator as "/".
func plainVariables(text string) string {
	if !strings.Contains(text, "{") {
		return text
	}
	return variableSpellings().Replace(text)
}

var variableSpellings = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer("${env:", "${", "{env:", "${", "${/}", "/", "${pathSeparator}", "/")
})
