// Package library holds what the flow engine knows of Go's libraries, one table for each.
// It imports only the tables' format.
package library

import (
	"strings"

	"github.com/pawl/pawl/internal/flow/model"
)

// All returns the tables.
func All() []model.Library {
	return []model.Library{
		builtins(), text(), checks(), files(), processes(), archives(), pawl(),
		netHTTP(), routers(), gin(), echo(), fiber(), otherFrameworks(), rpc(), mcp(),
	}
}

// The types of the package "builtin" that the front end gives to parameters that are decoded input.
const (
	ToolInput = "toolInput"
	RPCInput  = "rpcInput"
	RPCStream = "rpcStream"
)

// CleaningRouter is the module that the front end imports to describe a router which refuses ".." in a request's path.
// The names of the variables that may be read follow it, after spaces.
const CleaningRouter = "(router)"

const ownModule = "github.com/pawl/pawl/"

// IsOwn reports whether an import path is that of safepath or safeexec, whose tables count even where their code is at hand.
func IsOwn(path string) bool {
	name, ok := strings.CutPrefix(path, ownModule)
	return ok && (name == "safepath" || name == "safeexec")
}

func pawl() model.Library {
	return model.Library{
		{Names: ownModule + "safepath.{Resolve,TryResolve,Lexical,TryLexical}", Checks: model.Traversal, Sanitizes: model.Option},
		{Names: ownModule + "safeexec.Program", Process: &model.Process{Words: []model.Arg{"0.Name", "0.Args"}, QuotesBatch: true}},
	}
}

// in puts a package before each of a list of names.
func in(pkg, names string) string {
	return pkg + "." + strings.Join(strings.Fields(names), " "+pkg+".")
}

func opens(args ...model.Arg) (sinks []model.Sink) {
	for _, arg := range args {
		sinks = append(sinks, model.Sink{Danger: model.Traversal, Arg: arg})
	}
	return sinks
}

func of(args ...model.Arg) []model.Arg { return args }
