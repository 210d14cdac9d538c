package flowscan

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/taint"
)

// maxNeighbours is how many other files, nearest first, a scan of some files searches for their callers.
const maxNeighbours = 2000

// importIndex lists, for each word in an import, the files that have it.
type importIndex struct {
	byWord  map[string][]string
	indexed map[string]bool
}

func (p *project) index(names []string) {
	if p.imports.byWord == nil {
		p.imports = importIndex{byWord: map[string][]string{}, indexed: map[string]bool{}}
	}
	for _, name := range names {
		if p.imports.indexed[name] {
			continue
		}
		p.imports.indexed[name] = true
		text, _ := p.Read(name)
		for _, statement := range p.importsIn(text) {
			for word := range strings.FieldsFuncSeq(statement, isNotInName) {
				if files := p.imports.byWord[word]; len(files) == 0 {
					p.imports.byWord[strings.Clone(word)] = []string{name}
				} else if files[len(files)-1] != name {
					p.imports.byWord[strings.Clone(word)] = append(files, name)
				}
			}
		}
	}
}

func isNotInName(r rune) bool {
	return r < 0x80 && r != '_' && r != '-' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
}

// importsIn returns the pieces of a text that may name the modules it imports.
func (p *project) importsIn(text string) (statements []string) {
	if p.language.DetachedMethods {
		header, _, _ := strings.Cut(text, "\nfunc ")
		_, header, _ = strings.Cut(header, "import")
		header, _, _ = strings.Cut(header, "\n)")
		return []string{header}
	}
	const longest = 300
	for _, keyword := range []string{"import", "require(", "from "} {
		for _, rest, found := strings.Cut(text, keyword); found; _, rest, found = strings.Cut(rest, keyword) {
			end := "\n"
			if strings.HasPrefix(rest, " (") {
				end = ")"
			}
			statement, _, _ := strings.Cut(rest[:min(len(rest), longest)], end)
			statements = append(statements, statement)
		}
	}
	return statements
}

// importedAs returns the word by which imports name a file.
func (p *project) importedAs(name string) string {
	if p.language.DetachedMethods {
		return path.Base(path.Dir(name))
	}
	return taint.Stem(name)
}

// reach returns the files, and the indexed ones that import them within so many hops.
func (p *project) reach(paths []string, hops int) []string {
	all, seen, words := slices.Clone(paths), map[string]bool{}, map[string]bool{}
	for _, name := range paths {
		seen[name] = true
	}
	for start := 0; hops > 0 && start < len(all); hops-- {
		latest := all[start:]
		start = len(all)
		for _, name := range latest {
			if word := p.importedAs(name); !words[word] {
				words[word] = true
				for _, importer := range p.imports.byWord[word] {
					if !seen[importer] {
						seen[importer], all = true, append(all, importer)
					}
				}
			}
		}
	}
	return all
}

func (p *project) ownPaths() []string {
	return slices.DeleteFunc(slices.Clone(p.Paths()), func(name string) bool { return !p.language.Owns(name) })
}

// allImporters returns the files that may import some others, directly or through a file that exports them again.
func (p *project) allImporters(paths []string) []string {
	if !p.indexedAll {
		p.indexedAll = true
		// What tests pass says nothing of what the program does.
		workspace := p.language.Open(p)
		p.index(slices.DeleteFunc(p.ownPaths(), func(name string) bool { return workspace.Role(name) == flow.Test }))
	}
	return p.reach(paths, p.hops())
}

// indexNeighbours indexes the files that are nearest to some others.
func (p *project) indexNeighbours(paths []string, workspace flow.Workspace) {
	dirs := map[string]bool{}
	for _, name := range paths {
		for dir := path.Dir(name); !dirs[dir]; dir = path.Dir(dir) {
			dirs[dir] = true
		}
	}
	others, depth := p.ownPaths(), map[string]int{}
	for _, name := range others {
		dir := path.Dir(name)
		for !dirs[dir] {
			dir = path.Dir(dir)
		}
		depth[name] = len(dir)
	}
	slices.SortStableFunc(others, func(a, b string) int { return cmp.Compare(depth[b], depth[a]) })
	// A test is never the caller that is sought, and at one hop it cannot lead to one.
	p.index(slices.DeleteFunc(others[:min(len(others), maxNeighbours)], func(name string) bool {
		return p.hops() == 1 && workspace.Role(name) == flow.Test
	}))
}
