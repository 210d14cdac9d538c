package flowscan

import (
	"cmp"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow/taint"
	"github.com/pawl/pawl/scanners/internal/literal"
)

const (
	// maxNeighbours is how many other files, nearest first, a scan of some files searches for their callers.
	maxNeighbours = 2000
	// maxReaders is how many files are read at once.
	maxReaders = 8
)

// importIndex lists, for each word in an import, the files that have it.
type importIndex struct {
	byWord  map[string]*[]string
	indexed map[string]bool
}

func (p *project) index(names []string) {
	if p.imports.byWord == nil {
		p.imports = importIndex{byWord: map[string]*[]string{}, indexed: map[string]bool{}}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return p.imports.indexed[name] })
	for i, imports := range p.readImports(names) {
		name := names[i]
		p.imports.indexed[name] = true
		for word := range strings.FieldsFuncSeq(imports, isNotInName) {
			if files := p.imports.byWord[word]; files == nil {
				p.imports.byWord[strings.Clone(word)] = &[]string{name}
			} else if (*files)[len(*files)-1] != name {
				*files = append(*files, name)
			}
		}
	}
}

// readImports returns importsIn of each file. Reading is most of the work, so it uses every core.
func (p *project) readImports(names []string) []string {
	all := make([]string, len(names))
	var group sync.WaitGroup
	workers := min(runtime.GOMAXPROCS(0), maxReaders)
	for first := range workers {
		group.Go(func() {
			for i := first; i < len(names); i += workers {
				all[i] = p.settings.Change.Recall(names[i], func() (imports, target string) {
					if file := p.open(names[i]); file != nil {
						return p.importsIn(file.Text), file.Target
					}
					return "", ""
				})
			}
		})
	}
	group.Wait()
	return all
}

func isNotInName(r rune) bool {
	return r < 0x80 && r != '_' && r != '-' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
}

// importKeywords start an import in JavaScript or Python.
var (
	importKeywords = []string{"import", "require(", "from "}
	importMatcher  = sync.OnceValue(func() *literal.Matcher { return literal.New(importKeywords) })
)

// importsIn returns a copy of the pieces of a text that may name the modules it imports.
func (p *project) importsIn(text string) string {
	if p.language.DetachedMethods {
		header, _, _ := strings.Cut(text, "\nfunc ")
		_, header, _ = strings.Cut(header, "import")
		header, _, _ = strings.Cut(header, "\n)")
		return strings.Clone(header)
	}
	const longest = 300
	var statements strings.Builder
	for _, hit := range importMatcher().Append(nil, text) {
		if text[hit.Start:hit.End] != importKeywords[hit.Literal] {
			continue // The matcher ignores case.
		}
		rest, end := text[hit.End:], "\n"
		if strings.HasPrefix(rest, " (") {
			end = ")"
		}
		statement, _, _ := strings.Cut(rest[:min(len(rest), longest)], end)
		statements.WriteString(statement)
		statements.WriteByte('\n')
	}
	return statements.String()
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
			if word := p.importedAs(name); !words[word] && p.imports.byWord[word] != nil {
				words[word] = true
				for _, importer := range *p.imports.byWord[word] {
					if !seen[importer] {
						seen[importer], all = true, append(all, importer)
					}
				}
			}
		}
	}
	return all
}

// allImporters returns the files that may import some others, directly or through a file that exports them again.
func (p *project) allImporters(paths []string) []string {
	if !p.indexedAll {
		p.indexedAll = true
		// What tests pass says nothing of what the program does.
		p.index(slices.DeleteFunc(slices.Clone(p.ownPaths()), func(name string) bool { return p.isTest(name) }))
	}
	return p.reach(paths, p.hops())
}

// indexNeighbours indexes the files that are nearest to some others.
func (p *project) indexNeighbours(paths []string) {
	others := p.nearest(paths)
	// A test is never the caller that is sought.
	p.index(slices.DeleteFunc(others[:min(len(others), maxNeighbours)], p.isTest))
}

// nearest returns the language's files, first those that share most folders with one of some others.
func (p *project) nearest(paths []string) []string {
	dirs := map[string]bool{}
	for _, name := range paths {
		for dir := path.Dir(name); !dirs[dir]; dir = path.Dir(dir) {
			dirs[dir] = true
		}
	}
	others, depth := slices.Clone(p.ownPaths()), map[string]int{}
	for _, name := range others {
		dir := path.Dir(name)
		for !dirs[dir] {
			dir = path.Dir(dir)
		}
		depth[name] = len(dir)
	}
	slices.SortStableFunc(others, func(a, b string) int { return cmp.Compare(depth[b], depth[a]) })
	return others
}
