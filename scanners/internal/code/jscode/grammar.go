package jscode

import (
	"strings"

	"github.com/pawl/pawl/internal/parse/token"
	"github.com/pawl/pawl/scanners/internal/code/program"
)

// grammar is JavaScript's, with TypeScript's additions.
type grammar struct{}

func (grammar) IsKeyword(name string) bool {
	switch name {
	case "if", "else", "for", "while", "do", "switch", "case", "catch", "function", "return", "throw", "new", "delete",
		"typeof", "void", "await", "yield", "in", "of", "instanceof", "const", "let", "var", "default", "export",
		"extends", "as", "satisfies":
		return true
	default:
		return false
	}
}

// StartsStatement follows automatic semicolon insertion.
func (grammar) StartsStatement(f *program.File, i int) bool {
	switch tok := f.Token(i); {
	case !tok.StartsLine, tok.Kind != token.Name && tok.Text != "++" && tok.Text != "--" && tok.Text != "@":
		return false
	case tok.Text == "in" || tok.Text == "instanceof" || tok.Text == "as" || tok.Text == "satisfies":
		return false
	}
	before := f.Text(i - 1)
	return f.EndsOperand(i-1) || before == "}" || before == "++" || before == "--" || before == "const" && f.Text(i-2) == "as" ||
		f.Token(i-1).Kind == token.Markup
}

func (grammar) Trim(e program.Expr) program.Expr {
	f := e.File
	if inside, ok := e.Enclosed("("); ok { // as in the (0, cp.exec) that compilers write
		parts := inside.Split(",")
		return parts[len(parts)-1]
	}
	switch i := e.Find("as", "satisfies"); {
	case i > e.Start && e.Find("?", "=>", "+", "||", "??") < 0:
		return e.To(i)
	case e.First() == "await":
		return e.From(e.Start + 1)
	case e.First() == "String" && f.Text(e.Start+2) == "raw" && f.Next(e.Start+3) == e.End:
		return e.From(e.Start + 3)
	case f.Text(e.End-1) == "!":
		return e.To(e.End - 1)
	default:
		return e
	}
}

func (grammar) Branches(e program.Expr) []program.Expr {
	i := e.Find("?", "=>")
	if i < 0 {
		if operands := e.Split("||", "??"); len(operands) > 1 {
			return operands
		}
		if operands := e.Split("&&"); len(operands) > 1 {
			return operands[len(operands)-1:]
		}
		return nil
	}
	for j, open := i, 0; j < e.End && e.File.Text(i) == "?"; j = e.File.Next(j) {
		switch e.File.Text(j) {
		case "?":
			open++
		case ":":
			if open--; open == 0 {
				return []program.Expr{e.File.Range(i+1, j), e.From(j + 1)}
			}
		}
	}
	return nil
}

func (grammar) Imported(callee string, args []program.Expr) []string {
	if len(args) == 0 {
		return nil
	}
	switch program.LastName(callee) {
	case "require", "import", "__require", "createRequire()", "getBuiltinModule":
		return args[0].Strings()
	case "promisify", "__importStar", "__importDefault", "__toESM", "_interopRequireDefault", "_interopRequireWildcard":
		return args[0].Origins()
	case "bind":
		return []string{strings.TrimSuffix(callee, ".bind")}
	default:
		return nil
	}
}

func (grammar) Canonical(origin string) string {
	module, member, dotted := strings.Cut(strings.TrimPrefix(origin, "node:"), ".")
	switch module {
	case "path/posix", "path/win32", "pathe", "upath":
		module = "path"
	case "fs/promises", "fs-extra", "graceful-fs":
		module = "fs"
	case "child_process", "path", "fs", "os", "url", "process", "execa", "cross-spawn", "shelljs":
	default:
		return origin
	}
	switch first, rest, more := strings.Cut(member, "."); first {
	case "default", "posix", "win32", "promises":
		member, dotted = rest, more
	}
	if !dotted {
		return module
	}
	return module + "." + member
}
