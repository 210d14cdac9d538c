// Package golang is the flow engine's front end for Go. It needs no toolchain and no types: it cuts a file into
// declarations, and parses one when the engine needs it. It may import the engine's contract and its own tables.
package golang

import (
	"go/token"
	"strings"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/golang/library"
	"github.com/pawl/pawl/internal/flow/taint"
)

// Language is the front end.
var Language = &flow.Language{
	Name:            "Go",
	Owns:            func(path string) bool { return strings.HasSuffix(path, ".go") },
	Triggers:        triggers,
	Focus:           focus,
	Lower:           lowerFile,
	Handover:        partInHandover,
	Getters:         []string{".Value(", "c.Get(", "ctx.Get(", ".MustGet(", "c.GetString(", ".Locals("},
	Libraries:       library.All,
	Open:            openWorkspace,
	Private:         func(name string) bool { return !token.IsExported(name) },
	ExportsGlobals:  true,
	DetachedMethods: true,
	MayDeclare:      mayDeclare,
}

// Advice is how findings are fixed in Go.
var Advice = taint.Advice{
	Confine: "use safepath.Resolve or os.Root",
	Spawn:   "start the program from an argument list, with safeexec.Run or exec.Command",
	Batch:   "start it with safeexec.Run",
}
