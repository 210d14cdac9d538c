package host

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/pawl/pawl/cmd/internal/guard/hook"
	"github.com/pawl/pawl/cmd/internal/guard/hook/checkout"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/surface"
)

// What hosts and MCP servers call their arguments, in lower case and without separators.
const (
	pathKeys = "filepath notebookpath absolutepath path relativepath pathinproject file filename targetfile paths files"
	dirKeys  = "workingdirectory dirpath workdir cwd workingdir directory"
	oldKeys  = "oldstring oldtext oldstr needle search find old"
	newKeys  = "newstring newtext newstr repl replacement replace new"
)

// arguments are the members of a tool's input.
type arguments map[string]safejson.Value

func argumentsOf(input safejson.Value) arguments {
	a := arguments{}
	for key, value := range input.Members() {
		a[strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(key, "_", ""), "-", ""))] = value
	}
	return a
}

// text returns the first string under one of the space-separated keys.
func (a arguments) text(keys string) (text string, found bool) {
	for key := range strings.FieldsSeq(keys) {
		if a[key].Kind() == safejson.String {
			return a[key].Text(), true
		}
	}
	return "", false
}

// texts returns every string under the keys, at any depth.
func (a arguments) texts(keys string) (texts []string) {
	for key := range strings.FieldsSeq(keys) {
		texts = slices.AppendSeq(texts, a[key].Strings())
	}
	return texts
}

// setTool fills in what the arguments mean. A tool of no known kind is read by its name's words and its arguments' names.
func setTool(e *hook.Event, name string, tool surface.ToolKind) {
	a := argumentsOf(e.Arguments)
	switch e.Tool = tool; tool {
	case surface.ShellTool:
		e.Command, _ = a.text("command")
	case surface.ReadTool:
		e.Path, _ = a.text(pathKeys)
	case surface.WriteTool:
		e.Writes = a.writes()
	case surface.FetchTool:
		e.URLs = urlsIn(a.texts("url urls prompt"))
	default:
		a.describe(e, wordsOf(name))
	}
	if dir, ok := a.text(dirKeys); ok && e.Command != "" && e.Name != "beforeShellExecution" {
		e.Projects = append(e.Projects, e.Dir)
		e.Dir = checkout.Anchor(cmp.Or(e.Dir, "."), dir)
	}
}

// writes reads a whole file, edits to one or to several, or a patch.
func (a arguments) writes() []hook.Write {
	if patch, _ := a.text("command input patch"); strings.Contains(patch, "*** Begin Patch") {
		return hook.ParsePatch(patch)
	}
	var write hook.Write
	write.Path, _ = a.text(pathKeys)
	write.Text, _ = a.text("content contents filetext text data")
	if part, ok := a.text("newsource newcode code body inserttext"); ok {
		write.Text, write.Partial = part, true
	}
	if mode, _ := a.text("mode"); mode == "append" || a["append"].IsTrue() {
		write.Edits, write.Text = []hook.Edit{{New: write.Text}}, ""
	}
	var others []hook.Write
	for _, edit := range slices.Concat([]arguments{a}, a.objects("edits"), a.objects("replacements")) {
		replacement, isEdit := edit.text(newKeys)
		old, _ := edit.text(oldKeys)
		edits := []hook.Edit{{Old: old, New: replacement}}
		if path, named := edit.text(pathKeys); isEdit && named && path != write.Path {
			others = append(others, hook.Write{Path: path, Edits: edits})
		} else if isEdit {
			write.Edits = append(write.Edits, edits...)
		}
	}
	for _, file := range a.objects("files") {
		delete(file, "files")
		others = append(others, file.writes()...)
	}
	if write.Path == "" && others != nil {
		return others
	}
	return append([]hook.Write{write}, others...)
}

func (a arguments) objects(key string) (objects []arguments) {
	for item := range a[key].Elements() {
		objects = append(objects, argumentsOf(item))
	}
	return objects
}

// nameWords are the words of a tool's name, with its server's.
type nameWords []string

func wordsOf(name string) nameWords {
	var spaced strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) && unicode.IsLower(rune(name[i-1])) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

func (n nameWords) has(words string) bool {
	return slices.ContainsFunc(n, func(word string) bool { return shell.Among(word, words) })
}

func urlsIn(texts []string) (urls []string) {
	for _, text := range texts {
		for word := range strings.FieldsSeq(text) {
			if strings.Contains(word, "://") {
				urls = append(urls, word)
			}
		}
	}
	return urls
}
