// Package gitlab reads a .gitlab-ci.yml and its local includes into jobs, images and outside includes.
// It may import model, scan and internal/parse.
package gitlab

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/pawl/pawl/internal/parse/budget"
	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/scanners/internal/scan"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// FileName is the name of a pipeline's first file.
const FileName = ".gitlab-ci.yml"

// maxFiles leaves room for child pipelines. GitLab takes 150 includes in each.
const maxFiles = 1000

// Pipeline is a configuration with all that it includes from its own repository.
type Pipeline struct {
	Root     *model.File
	Jobs     []Job
	Images   []Image
	Includes []Include
}

// Image is what a job or one of its services runs in.
type Image struct {
	Name    *model.Text
	Service bool
}

// Include is configuration from outside the repository.
type Include struct {
	// Source is a URL, a project or a component.
	Source *model.Text
	// Ref is the revision of a project or a component.
	Ref string
	// IsURL tells a remote file, which HasIntegrity if its hash is given.
	IsURL, HasIntegrity bool
}

// node is a value in one of the pipeline's files.
type node struct {
	*document.Node
	file *model.File
}

func (n node) get(keys ...string) node { return node{n.Get(keys...), n.file} }

// each returns the items of a sequence, or else the value itself.
func (n node) each() (nodes []node) {
	for _, item := range n.Items() {
		nodes = append(nodes, node{item, n.file})
	}
	if kind := n.Kind(); kind != document.Sequence && kind > document.Null {
		return []node{n}
	}
	return nodes
}

type loader struct {
	*Pipeline
	tree *scan.Tree
	seen map[string]bool
	// definitions holds each top-level key's values, the one that wins last. names has the keys in order.
	definitions map[string][]node
	names       []string
	texts       map[*document.Node]*model.Text
	// work bounds extends and references, which multiply the size of a file.
	work budget.Steps
	err  error
}

// Load reads the pipeline that starts in the file. After an error it holds what could be read.
func Load(tree *scan.Tree, source *scan.File) (*Pipeline, error) {
	l := &loader{
		Pipeline: &Pipeline{Root: &model.File{Source: source, IsGitLab: true}}, tree: tree,
		seen: map[string]bool{source.Path: true}, definitions: map[string][]node{}, texts: map[*document.Node]*model.Text{},
		work: budget.Of(maxSteps),
	}
	l.err = cmp.Or(l.read(l.Root), l.err)
	l.readJobs()
	return l.Pipeline, l.err
}

func (l *loader) text(n node) *model.Text {
	if l.texts[n.Node] == nil {
		l.texts[n.Node] = &model.Text{File: n.file, Node: n.Node}
	}
	return l.texts[n.Node]
}

func (l *loader) read(file *model.File) error {
	if len(file.Source.Text) > model.MaxSize {
		return scan.OverLimit(0, "bytes", model.MaxSize)
	}
	documents, err := document.ParseYAMLStream(file.Source.Text)
	if err != nil {
		return scan.Unparsable(document.Explain(err))
	}
	// A first document may be a header, which declares inputs.
	for _, root := range documents {
		l.include(node{root.Get("include"), file})
		for _, entry := range root.Entries() {
			value := node{entry.Value, file}
			if l.definitions[entry.Name()] == nil {
				l.names = append(l.names, entry.Name())
			}
			l.definitions[entry.Name()] = append(l.definitions[entry.Name()], value)
			l.images(entry.Name(), value)
			l.include(value.get("trigger", "include"))
		}
	}
	return nil
}

func (l *loader) images(key string, value node) {
	add := func(images node, service bool) {
		for _, image := range images.each() {
			if image.Node = cmp.Or(image.Get("name"), image.Node); image.Kind() == document.String && !isReference(images) {
				l.Images = append(l.Images, Image{l.text(image), service})
			}
		}
	}
	switch key {
	case "image", "services":
		add(value, key == "services")
	case "variables":
	default:
		add(value.get("image"), false)
		add(value.get("services"), true)
	}
}

func (l *loader) include(list node) {
	for _, item := range list.each() {
		remote, project, component := item.get("remote"), item.get("project"), item.get("component")
		switch {
		case strings.Contains(item.Text(), "://"):
			l.Includes = append(l.Includes, Include{Source: l.text(item), IsURL: true})
		case remote.Text() != "":
			l.Includes = append(l.Includes, Include{Source: l.text(remote), IsURL: true, HasIntegrity: item.Get("integrity").Text() != ""})
		case project.Text() != "":
			l.Includes = append(l.Includes, Include{Source: l.text(project), Ref: item.Get("ref").Text()})
		case component.Text() != "":
			_, ref, _ := strings.Cut(component.Text(), "@")
			l.Includes = append(l.Includes, Include{Source: l.text(component), Ref: ref})
		default:
			for _, name := range l.localFiles(cmp.Or(item.Get("local").Text(), item.Text())) {
				l.includeFile(name)
			}
		}
	}
}

func (l *loader) localFiles(pattern string) []string {
	if pattern == "" {
		return nil
	}
	if pattern = path.Join(l.Root.Source.Dir(), pattern); !strings.Contains(pattern, "*") {
		return []string{pattern}
	}
	// To GitLab, ** crosses folders in the middle of a name too.
	pattern = strings.ReplaceAll(strings.ReplaceAll(pattern, "**", "**/*"), "**/*/", "**/")
	paths, err := l.tree.Paths()
	l.err = cmp.Or(l.err, err)
	return slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !doublestar.MatchUnvalidated(pattern, name) })
}

// includeFile passes over a file that is missing, as its name may hold a variable.
func (l *loader) includeFile(name string) {
	if extension := path.Ext(name); l.seen[name] || extension != ".yml" && extension != ".yaml" {
		return
	}
	if l.seen[name] = true; len(l.seen) > maxFiles {
		l.err = scan.OverLimit(0, "includes", maxFiles)
		return
	}
	source, err := l.tree.Open(name)
	if err == nil {
		err = l.read(&model.File{Source: source, IsGitLab: true})
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) && l.err == nil {
		l.err = scan.Unparsable(0, fmt.Sprintf("it includes %s, which cannot be read: %v", scan.Quote(name), err))
	}
}
