// Package gopackage gives the flow engine a package and the project's other packages that it imports.
// It may import internal/flow.
package gopackage

import (
	"crypto/sha256"
	"fmt"
	"go/token"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/pawl/pawl/internal/flow/golang/library"
)

// Analyzer reports nothing, and gives a *Program.
var Analyzer = &analysis.Analyzer{
	Name:             "pawlpackages",
	Doc:              "tell each package where the code is that its values can flow into",
	FactTypes:        []analysis.Fact{new(reachable)},
	ResultType:       reflect.TypeFor[*Program](),
	RunDespiteErrors: true,
	Run:              run,
}

// reachable lists a package of the project, and those of the project that it imports, directly or not.
// What a function does depends on its arguments, so the engine summarises it where it is called.
type reachable struct {
	Packages []sources
}

type sources struct {
	Path  string
	Files []string
	// Sum changes with the files, so that a driver does not reuse results that they led to.
	Sum [sha256.Size]byte
}

func (*reachable) AFact() {}

func (r *reachable) String() string { return fmt.Sprintf("reaches %d packages", len(r.Packages)) }

func run(pass *analysis.Pass) (any, error) {
	p := &Program{packages: map[string][]string{}, texts: map[string]string{}, Files: map[string]*token.File{}}
	own, sum := sources{Path: pass.Pkg.Path()}, sha256.New()
	for _, file := range pass.Files {
		positions := pass.Fset.File(file.FileStart)
		own.Files, p.Files[positions.Name()] = append(own.Files, positions.Name()), positions
	}
	p.own = own.Files
	if isDependency(pass) {
		return p, nil
	}
	for _, name := range own.Files {
		text, _ := p.Read(name)
		sum.Write([]byte(text))
	}
	sum.Sum(own.Sum[:0])
	all := map[string]sources{own.Path: own}
	for _, imported := range pass.Pkg.Imports() {
		var fact reachable
		if pass.ImportPackageFact(imported, &fact) && (hasModule(pass) || repository(imported.Path()) == repository(own.Path)) {
			for _, other := range fact.Packages {
				all[other.Path], p.packages[other.Path] = other, other.Files
			}
		}
	}
	if pass.Pkg.Name() != "main" && !library.IsOwn(own.Path) {
		pass.ExportPackageFact(&reachable{Packages: slices.SortedFunc(maps.Values(all), func(a, b sources) int { return strings.Compare(a.Path, b.Path) })})
	}
	return p, nil
}

func hasModule(pass *analysis.Pass) bool { return pass.Module != nil && pass.Module.Path != "" }

// isDependency reports whether a package is another module's or the standard library's, which the tables describe.
func isDependency(pass *analysis.Pass) bool {
	if hasModule(pass) {
		return pass.Module.Version != "" || pass.Module.Path == "std"
	}
	host, _, _ := strings.Cut(pass.Pkg.Path(), "/")
	return !strings.Contains(host, ".")
}

// repository stands in for the module of a package that has none.
func repository(path string) string {
	elements := strings.SplitN(path, "/", 3)
	return strings.Join(elements[:min(2, len(elements))], "/")
}

func readFile(name string) (string, bool) {
	raw, err := os.ReadFile(name)
	// Spaces keep the offsets that the compiler has.
	if text, hasMark := strings.CutPrefix(string(raw), "\ufeff"); hasMark {
		return "   " + text, true
	}
	return string(raw), err == nil
}
