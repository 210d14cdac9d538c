package code

import (
	"github.com/pawl/pawl/internal/flow/js"
	"github.com/pawl/pawl/scanners/internal/code/flowscan"
)

var javaScriptScanner = flowscan.New(js.Language, flowscan.Advice{
	Confine: "call one shared containment function, such as assertWithinRoot, and use the path that it returns",
	Spawn:   "pass an argument list to execFile or spawn, with no shell",
	Batch:   "start it with cross-spawn, which escapes them",
}, "node", "nodejs", "zx", "deno", "bun", "tsx", "ts-node")
