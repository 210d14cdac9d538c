package golang

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/flow/ir"
)

// checkLowered holds the outline, and the search for names, to go/parser.
func checkLowered(t *testing.T, name, text string) {
	t.Helper()
	lowered, _ := lowerFile(name, text)
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	for i := 0; err == nil && i < len(file.Decls); i++ {
		for _, declared := range namesOf(file.Decls[i]) {
			if lowered.Pending.Named(declared); lowered.Bindings[declared] == nil && !strings.Contains(text, declared+" = ") {
				t.Errorf("%s: %s is not found", name, declared)
			}
		}
	}
	lowered.Pending.Within(func(ir.Span) bool { return true })
	for _, fn := range lowered.Funcs {
		fn.Ready()
	}
	if err == nil && len(lowered.Skipped) > 0 && lowered.SkipCause == "" {
		t.Errorf("%s: valid text at offset %d was skipped", name, lowered.Skipped[0].Start)
	}
}

func namesOf(decl ast.Decl) (names []string) {
	if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil {
		return []string{fn.Name.Name}
	}
	if general, ok := decl.(*ast.GenDecl); ok {
		for _, spec := range general.Specs {
			if value, ok := spec.(*ast.ValueSpec); ok && value.Names[0].Name != "_" {
				names = append(names, value.Names[0].Name)
			}
		}
	}
	return names
}

// PAWL_GO_SOURCES names a larger tree to check, such as Go's own.
func TestRealCodeIsLowered(t *testing.T) {
	dir := os.Getenv("PAWL_GO_SOURCES")
	if dir == "" {
		dir = ".."
	}
	tree := os.DirFS(dir)
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !Language.Owns(name) {
			return err
		}
		text, err := fs.ReadFile(tree, name)
		checkLowered(t, name, strings.TrimPrefix(string(text), "\ufeff"))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func FuzzLower(f *testing.F) {
	f.Add("package a\ntype F func()\nvar a, b = 1,\nfunc() {}\ntype C chan func()\nfunc g() func()\nvar n = 1.\nfunc h() {}")
	f.Add("package a\nimport \"os\"\nconst (\n\tx = iota\n\ty\n)\nfunc (t *T[K]) f(a ...int) (err error) { for k, v := range a { switch { case k > v: return } } }")
	f.Fuzz(func(t *testing.T, text string) {
		// Only what is formatted is held to the parser, but nothing may crash.
		lowered, _ := lowerFile("a.go", text)
		lowered.Pending.Named("a")
		lowered.Pending.Within(func(ir.Span) bool { return true })
		for _, fn := range lowered.Funcs {
			if fn.Ready(); fn.Start > fn.End || int(fn.End) > len(text) {
				t.Errorf("%s has the span %v", fn.Name, fn.Span)
			}
		}
	})
}
