package main

import (
	"go/parser"
	gotoken "go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/pawl/pawl/"

// importGraph maps each of the module's packages to what its non-test files import, on any platform.
func importGraph(t *testing.T) map[string][]string {
	t.Helper()
	graph, root := map[string][]string{}, os.DirFS("../..")
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(gotoken.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
		if isGenerator := path.Base(name) == "gen.go"; err != nil || isGenerator {
			return err
		}
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			graph[path.Dir(name)] = append(graph[path.Dir(name)], strings.TrimPrefix(imported, module))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return graph
}

func within(pkg, tree string) bool { return pkg == tree || strings.HasPrefix(pkg, tree+"/") }

// layers are the top folders, lowest first. CONTRIBUTING.md draws them.
var layers = []string{"safeexec", "safepath", "internal", "analyzers", "scanners", "ratchet", "golangci-plugin", "cmd"}

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(layer string) bool { return within(pkg, layer) })
}

func TestNoImportPointsUp(t *testing.T) {
	for pkg, imports := range importGraph(t) {
		if layerOf(pkg) < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, imported := range imports {
			if layerOf(imported) > layerOf(pkg) {
				t.Errorf("%s imports %s, which is in a higher layer", pkg, imported)
			}
		}
	}
}

func TestImportRules(t *testing.T) {
	world := []string{"os", "net/http", "syscall"}
	rules := map[string][]string{
		"internal/finding":                {"internal/policy", "internal/parse", "internal/text", "internal/flow"},
		"safepath":                        {"internal", "github.com", "golang.org"},
		"safeexec":                        {"internal", "github.com", "golang.org"},
		"golangci-plugin":                 {"scanners", "ratchet", "cmd"},
		"cmd/internal/guard/proxy/policy": append([]string{"scanners"}, world...),
	}
	families := []string{"code", "unicode", "secret", "inject", "agent", "workflow", "deps"}
	for _, family := range families {
		forbidden := slices.Clone(world)
		for _, other := range families {
			if other != family {
				forbidden = append(forbidden, "scanners/internal/"+other)
			}
		}
		rules["scanners/internal/"+family] = forbidden
	}
	graph := importGraph(t)
	for tree, forbidden := range rules {
		var reached []string
		for pkg := range graph {
			if within(pkg, tree) && !strings.HasSuffix(pkg, "test") {
				reached = append(reached, pkg)
			}
		}
		if len(reached) == 0 {
			t.Errorf("there is no package in %s", tree)
		}
		for i := 0; i < len(reached); i++ {
			for _, imported := range graph[reached[i]] {
				if slices.ContainsFunc(forbidden, func(banned string) bool { return within(imported, banned) }) {
					t.Errorf("%s reaches %s, through %s", tree, imported, reached[i])
				}
				if !slices.Contains(reached, imported) {
					reached = append(reached, imported)
				}
			}
		}
	}
}
