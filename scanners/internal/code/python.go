package code

import (
	"github.com/pawl/pawl/internal/flow/python"
	"github.com/pawl/pawl/scanners/internal/code/flowscan"
)

var pythonScanner = flowscan.New(python.Language, flowscan.Advice{
	Confine: "resolve both paths and test Path.is_relative_to",
	Spawn:   "pass an argument list to subprocess.run, with no shell",
	Batch:   "start the program that the batch file wraps",
	Extract: `pass filter="data"`,
}, "python", "pypy", "uv")
