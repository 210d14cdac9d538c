package gopackage

import (
	"go/token"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow"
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

// Findings returns what the engine finds from the package's own files. Analyzers with the same predicates share the work.
func (p *Program) Findings(predicates []string) []taint.Finding {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	key := strings.Join(predicates, ",")
	if findings, ok := p.results[key]; ok {
		return findings
	}
	focus := func(name string) []ir.Span {
		if file := p.Files[name]; file != nil {
			return []ir.Span{ir.At(0, file.Size())}
		}
		return nil
	}
	starts := map[string][]ir.Span{}
	for _, name := range p.own {
		starts[name] = focus(name)
	}
	findings := engine().Analyze(taint.Options{
		Tree: p, Starts: starts, Focus: focus, Hits: focus, Predicates: predicates,
		// Those that import this package are analysed after it.
		Importers: func([]string) []string { return nil },
	}).Findings
	if p.results == nil {
		p.results = map[string][]taint.Finding{}
	}
	p.results[key] = findings
	return findings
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
