package autofix

import (
	"go/parser"
	"go/token"
	"path"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/jsparse"
	"github.com/pawl/pawl/internal/parse/pysyntax"
	"github.com/pawl/pawl/internal/parse/shell"
)

// syntaxErrors counts those in a text, or some of them, if pawl has a parser for its language.
func syntaxErrors(name, text string) int {
	var err error
	switch strings.ToLower(path.Ext(name)) {
	case ".py", ".pyi", ".pyw":
		return len(pysyntax.Parse(text).Errors)
	case ".js", ".jsx", ".mjs", ".cjs":
		return len(jsparse.Parse(text, 0, jsparse.JavaScript).Errors)
	case ".ts", ".mts", ".cts":
		return len(jsparse.Parse(text, 0, jsparse.TypeScript).Errors)
	case ".tsx":
		return len(jsparse.Parse(text, 0, jsparse.TSX).Errors)
	case ".go":
		_, err = parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
	case ".json", ".jsonc":
		_, err = document.ParseJSON(text)
	case ".toml":
		_, err = document.ParseTOML(text)
	case ".yml", ".yaml":
		_, err = document.ParseYAMLStream(text)
	case ".sh", ".bash":
		_, err = shell.Syntax(text)
	}
	if err != nil {
		return 1
	}
	return 0
}
