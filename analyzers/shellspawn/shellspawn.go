// Package shellspawn holds the analyzer for shells that are given text built at run time.
package shellspawn

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/govalue"
)

const (
	builtScript = "a shell parses text that is built at run time; " +
		"start the program from an argument list, with safeexec.Run or exec.Command"
	batchArguments = "cmd.exe parses a batch file's arguments, which os/exec does not escape; start it with safeexec.Run"
)

// New returns the analyzer for code/no-shell-spawn.
func New() *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: "shellspawn",
		Doc: `report shells that are started on text built at run time

A shell parses its text again, so data becomes commands. Start the program from an
argument list, or keep the script constant and pass values as positional parameters.`,
		Requires:         []*analysis.Analyzer{govalue.Analyzer},
		RunDespiteErrors: true,
		Run:              run,
	}
}

type checker struct{ *govalue.Index }

func run(pass *analysis.Pass) (any, error) {
	c := checker{govalue.Of(pass)}
	for _, file := range pass.Files {
		for node := range ast.Preorder(file) {
			if message := c.judge(c.launchOf(node)); message != "" {
				pass.Report(analysis.Diagnostic{
					Pos: node.Pos(), End: node.End(), Category: string(coderule.ShellSpawn), Message: message,
				})
			}
		}
	}
	return nil, nil
}

// launch is the start of a process.
type launch struct {
	// vectors are the ways in which the program and its arguments may be put together.
	vectors []vector
	// escapesBatch is set when the starter quotes a batch file's arguments.
	escapesBatch bool
}

func (c checker) judge(l launch) string {
	for _, v := range l.vectors {
		switch c.parserOf(v) {
		case coderule.Plain:
		case coderule.Batch:
			if !l.escapesBatch {
				return batchArguments
			}
		default:
			return builtScript
		}
	}
	return ""
}

func (c checker) launchOf(node ast.Node) launch {
	switch node := node.(type) {
	case *ast.CallExpr:
		return launch{vectors: c.startedBy(node)}
	case *ast.CompositeLit:
		if c.Member(node.Type, "os/exec", "golang.org/x/sys/execabs") == "Cmd" {
			return launch{vectors: c.withArgv(field(node, "Path"), field(node, "Args"))}
		}
		if name := field(node, "Name"); name != nil && c.Member(node.Type, "github.com/pawl/pawl/safeexec") == "Program" {
			return launch{vectors: product([]vector{{{Expr: name}}}, c.vectors(field(node, "Args"))), escapesBatch: true}
		}
	}
	return launch{}
}

func (c checker) startedBy(call *ast.CallExpr) []vector {
	args := call.Args
	if len(args) < 2 {
		return nil
	}
	switch c.Member(call.Fun, "os/exec", "golang.org/x/sys/execabs") {
	case "CommandContext":
		args = args[1:]
		fallthrough
	case "Command":
		if call.Ellipsis.IsValid() && len(args) == 2 && isSplit(args[0], args[1]) {
			return c.vectors(args[1].(*ast.SliceExpr).X)
		}
		reader := vectorReader{checker: c}
		return reader.arguments(args, call.Ellipsis.IsValid())
	}
	switch c.Member(call.Fun, "os", "syscall", "golang.org/x/sys/unix") {
	case "StartProcess", "Exec", "ForkExec":
		return c.withArgv(args[0], args[1])
	}
	return nil
}

// withArgv handles the starters whose list begins with the program's own name, which
// stands in for a path that says nothing.
func (c checker) withArgv(program, argv ast.Expr) []vector {
	vectors := c.vectors(argv)
	if program == nil || c.launchers(word{Expr: program}) == nil && !c.Fixed(program) {
		return vectors
	}
	for i, v := range vectors {
		if len(v) > 0 && !v[0].many {
			v = v[1:]
		}
		vectors[i] = slices.Concat(vector{{Expr: program}}, v)
	}
	return vectors
}

// isSplit reports whether two arguments are argv[0] and argv[1:].
func isSplit(first, rest ast.Expr) bool {
	index, isIndex := first.(*ast.IndexExpr)
	slice, isSlice := rest.(*ast.SliceExpr)
	return isIndex && isSlice && govalue.Name(index.X) == govalue.Name(slice.X) &&
		isNumber(index.Index, "0") && isNumber(slice.Low, "1") && slice.High == nil
}

func isNumber(e ast.Expr, want string) bool {
	literal, ok := e.(*ast.BasicLit)
	return ok && literal.Value == want
}

func field(literal *ast.CompositeLit, name string) ast.Expr {
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && govalue.Name(pair.Key) == name {
			return pair.Value
		}
	}
	return nil
}
