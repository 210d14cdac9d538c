package gopackage

import (
	"fmt"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/golang"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/taint"
)

// Program is a package with the code that it can reach. It is the engine's flow.Tree and flow.Workspace.
type Program struct {
	// Files are the package's own, by name.
	Files    map[string]*token.File
	own      []string
	packages map[string][]string

	mutex   sync.Mutex
	texts   map[string]string
	results map[string][]taint.Finding
}

var engine = sync.OnceValue(func() *taint.Engine {
	language := *golang.Language
	language.Open = func(tree flow.Tree) flow.Workspace {
		p, _ := tree.(*Program)
		return p
	}
	return taint.New(&language)
})

// Findings returns what the engine finds from the package's own files. Analyzers with the same arguments share the work.
func (p *Program) Findings(predicates, sources, sinks, sanitizers []string) []taint.Finding {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	key := fmt.Sprintf("%q", [][]string{predicates, sources, sinks, sanitizers})
	if findings, ok := p.results[key]; ok {
		return findings
	}
	starts, all := p.readersOf(sources), slices.Clone(p.own)
	for _, name := range p.own {
		starts[name] = []ir.Span{ir.At(0, p.Files[name].Size())}
	}
	for _, files := range p.packages {
		all = append(all, files...)
	}
	focus := func(name string) []ir.Span { return starts[name] }
	findings := engine().Analyze(taint.Options{
		Tree: p, Starts: starts, Focus: focus, Hits: focus, Predicates: predicates, Declared: coderule.Declared(sources, sinks, sanitizers),
		Importers: func(paths []string) []string {
			if p.Files[paths[0]] != nil {
				return nil // Those that import this package are analysed after it.
			}
			return all
		},
	}).Findings
	if p.results == nil {
		p.results = map[string][]taint.Finding{}
	}
	p.results[key] = findings
	return findings
}

// readersOf returns where the imported packages mention the project's own sources, which they may return.
func (p *Program) readersOf(sources []string) map[string][]ir.Span {
	mentions := map[string][]ir.Span{}
	if len(sources) == 0 {
		return mentions
	}
	for _, files := range p.packages {
		for _, name := range files {
			text, _ := p.Read(name)
			var spans []ir.Span
			for _, source := range sources {
				spans = append(spans, taint.Mentions(text, coderule.FunctionName(source))...)
			}
			if slices.SortFunc(spans, func(a, b ir.Span) int { return int(a.Start - b.Start) }); len(spans) > 0 {
				mentions[name] = spans
			}
		}
	}
	return mentions
}

// Read implements flow.Tree.
func (p *Program) Read(name string) (text string, ok bool) {
	if text, ok = p.texts[name]; !ok {
		if text, ok = readFile(name); ok && p.Files[name] != nil {
			p.texts[name] = text
		}
	}
	return text, ok
}

// IsFile implements flow.Tree.
func (p *Program) IsFile(name string) bool { return p.Files[name] != nil }

// List implements flow.Tree.
func (p *Program) List(string) []string { return nil }

// Paths implements flow.Tree.
func (p *Program) Paths() []string { return p.own }

// Resolve implements flow.Workspace.
func (p *Program) Resolve(from, imported string) flow.Module {
	if imported != flow.Siblings {
		if files := p.packages[imported]; files != nil {
			return flow.Module{Files: files}
		}
		return flow.Module{Library: golang.LibraryName(imported)}
	}
	for _, files := range p.packages {
		if p.Files[from] == nil && slices.Contains(files, from) {
			return flow.Module{Files: files}
		}
	}
	return flow.Module{Files: p.own}
}

// Entries implements flow.Workspace. It takes every package that others can import for a library.
func (p *Program) Entries(name string) []string {
	if text, _ := p.Read(name); golang.IsImportable(filepath.ToSlash(name), text) {
		return []string{name}
	}
	return nil
}

// Role implements flow.Workspace.
func (p *Program) Role(name string) flow.Role {
	if strings.HasSuffix(name, "_test.go") {
		return flow.Test
	}
	return flow.Shipped
}

// IsProgram implements flow.Workspace.
func (*Program) IsProgram(string) bool { return false }
