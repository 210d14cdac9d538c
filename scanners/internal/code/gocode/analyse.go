package gocode

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/pawl/pawl/analyzers"
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/flow/govalue"
	"github.com/pawl/pawl/scanners/internal/code/rules"
	"github.com/pawl/pawl/scanners/internal/scan"
)

const (
	// maxParsed is the most text of one file that is parsed.
	maxParsed = 4 << 20
	// maxRounds is the longest chain of constants that is followed from file to file.
	maxRounds = 32
	// maxVariants is how many platforms' declarations of one name are tried.
	maxVariants = 8
)

// analyse reports the findings in an excerpt, under each platform's constants.
func (u *unit) analyse(part excerpt) error {
	var found []scan.Diagnostic
	for variant, variants := 0, 1; variant < min(variants, maxVariants); variant++ {
		b := build{unit: u, variant: variant, own: excerpt{outline: part.outline, kept: slices.Clone(part.kept)}}
		diagnostics, err := b.run()
		if err != nil {
			return err
		}
		found, variants = append(found, diagnostics...), max(variants, b.variants)
	}
	reported := map[scan.Span]*finding.Rule{}
	for _, diagnostic := range found {
		if reported[diagnostic.Span] != diagnostic.Rule {
			reported[diagnostic.Span] = diagnostic.Rule
			rules.Emit(u.pass, diagnostic)
		}
	}
	return nil
}

// build is the package that is put together around an excerpt.
type build struct {
	*unit
	own      excerpt
	siblings map[string]*excerpt
	imports  map[string][]*sibling
	// variant chooses among the declarations of a name, and variants is the most that any has.
	variant, variants int
}

// run analyses the package, and does so again while the analyzers miss names that can be added.
func (b *build) run() ([]scan.Diagnostic, error) {
	b.siblings, b.imports = map[string]*excerpt{}, map[string][]*sibling{}
	asked := map[[2]string]bool{}
	for range maxRounds {
		grew := false
		var missing [][2]string
		diagnostics, err := b.runOnce(func(path, name string) {
			if key := [2]string{path, name}; !asked[key] {
				asked[key], missing = true, append(missing, key)
			}
		})
		for _, key := range missing {
			grew = b.add(key[0], key[1]) || grew
		}
		if err != nil || !grew {
			return diagnostics, err
		}
	}
	return nil, scan.OverLimit(0, "constants that are each declared from the next", maxRounds)
}

func (b *build) add(importPath, name string) bool {
	if importPath != "" {
		if b.imports[importPath] != nil {
			return false
		}
		b.imports[importPath] = b.exportersOf(importPath, name)
		return b.imports[importPath] != nil
	}
	places := b.declarationsOf(name)
	if len(places) == 0 {
		return false
	}
	b.variants = max(b.variants, len(places))
	p := places[min(b.variant, len(places)-1)]
	if p.name == b.pass.File.Path {
		return len(b.own.decls) > 0 && b.own.keep(p.decl)
	}
	if b.siblings[p.name] == nil {
		b.siblings[p.name] = &excerpt{outline: &p.outline}
	}
	return b.siblings[p.name].keep(p.decl)
}

func (b *build) runOnce(missing func(path, name string)) ([]scan.Diagnostic, error) {
	fset := token.NewFileSet()
	own, original, err := parse(fset, &b.own)
	if err != nil {
		return nil, err
	}
	files := []*ast.File{own}
	for _, name := range slices.Sorted(maps.Keys(b.siblings)) {
		if file, _, err := parse(fset, b.siblings[name]); err == nil {
			files = append(files, file)
		}
	}
	info := &types.Info{
		Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}, Types: map[ast.Expr]types.TypeAndValue{},
	}
	pkg, err := check(fset, "", files, standIns{fset: fset, sources: b.imports}, info)
	if err != nil {
		return nil, err
	}
	index := govalue.NewIndex(files, info)
	index.Missing = missing
	span := func(pos, end token.Pos) scan.Span {
		return scan.Span{Start: original(int(pos - own.FileStart)), End: original(int(end - own.FileStart))}
	}
	var found []scan.Diagnostic
	for _, analyzer := range analyzers.Suite(b.pass.Settings.Predicates...) {
		_, err := analyzer.Run(&analysis.Pass{
			Analyzer: analyzer, Fset: fset, Files: files[:1], Pkg: pkg, TypesInfo: info,
			ResultOf: map[*analysis.Analyzer]any{govalue.Analyzer: index},
			Report:   func(d analysis.Diagnostic) { found = append(found, convert(d, span)) },
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

func convert(d analysis.Diagnostic, span func(pos, end token.Pos) scan.Span) scan.Diagnostic {
	diagnostic := scan.Diagnostic{Span: span(d.Pos, d.End), Message: d.Message}
	for _, rule := range []*finding.Rule{rules.UnconfinedPathJoin, rules.UntrustedPathJoin, rules.ShellSpawn} {
		if string(rule.ID) == d.Category {
			diagnostic.Rule = rule
		}
	}
	for _, step := range d.Related {
		diagnostic.Flow = append(diagnostic.Flow, scan.Step{Span: span(step.Pos, step.End), Message: step.Message})
	}
	return diagnostic
}

// parse also returns the function that maps offsets back. Offsets, unlike lines, are
// not changed by //line directives.
func parse(fset *token.FileSet, part *excerpt) (*ast.File, func(int) int, error) {
	source, original := part.source()
	if len(source) > maxParsed {
		return nil, nil, scan.OverLimit(0, "bytes of code to analyse", maxParsed)
	}
	file, err := parser.ParseFile(fset, "", source, parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		first := slices.MinFunc(list, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset })
		// The parser's own words can quote the file.
		return nil, nil, scan.Unparsable(original(first.Pos.Offset), "it has a Go syntax error")
	} else if err != nil {
		return nil, nil, err
	}
	if deep := tooDeep(file); deep != nil {
		return nil, nil, scan.OverLimit(original(int(deep.Pos()-file.FileStart)), "levels of nesting", maxDepth)
	}
	return file, original, nil
}
