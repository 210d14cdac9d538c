package golang

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/taint"
)

var triggers = append([]string{
	// Processes.
	"Command(", "Command (", "CommandContext(", "exec.Cmd{", "StartProcess(", "syscall.Exec(", "unix.Exec(", "ForkExec(", "safeexec.", `"git",`, `"hg",`, `"svn",`, `"sh",`, `"bash",`,
	// Containment tests.
	"HasPrefix", "CutPrefix(", "strings.Index(", "filepath.Rel(", "IsLocal(", ".Localize(", "safepath.",
	// Sources.
	"http.Request", "gin.Context", "echo.Context", "fiber.Ctx", "app.RequestContext", "fasthttp.RequestCtx", "restful.Request",
	"macaron.Context", "iris.Context", "buffalo.Context", ".Request.", ".Req.", ".URL.Query()", ".FormValue(", `.Param("`, `.Params("`, `.Query("`, ".Ctx.Input.",
	"Request) (", "Server) error", "StreamingServer[", ".Unimplemented", "connect.Request[", ".CallToolRequest", ".CallToolParams", ".ReadResourceRequest", ".GetPromptRequest", "mcp.AddTool(", "RegisterTool(",
	"ssh.Session", ".Payload", `"net/rpc"`, "package rpc", ".ReadJSON(", ".ReadMessage()", ".Body)", "Content-Disposition",
}, archiveImports...)

var archiveImports = []string{`/tar"`, `/zip"`, "mholt/archive", "/rardecode", "/sevenzip", `cpio"`}

// focus picks the triggers whose function can have a finding. Most cannot, and need not be parsed.
func focus(name, text string, hits []ir.Span) (spans []ir.Span) {
	s := sifter{text: text, inTest: isTest(name), isShared: !isTest(name) && !inFolder(name, "cmd")}
	for _, hit := range hits {
		switch trigger := text[hit.Start:hit.End]; {
		case slices.Contains(archiveImports, trigger):
			if int(hit.Start) < len(s.header()) {
				spans = append(spans, s.archiveUses()...)
			}
		case trigger == ".Unimplemented":
			if name, _, _ := strings.Cut(text[hit.End:], "\n"); !s.inTest && strings.HasSuffix(strings.TrimRight(name, " }\r"), "Server") {
				return []ir.Span{ir.At(0, len(text))} // Any method may be a service's.
			}
		case trigger == `"net/rpc"` || trigger == "package rpc":
			if !s.inTest && servesRPC(s.header()) {
				return []ir.Span{ir.At(0, len(text))}
			}
		case s.matters(trigger, int(hit.Start), int(hit.End)):
			spans = append(spans, hit)
		}
	}
	return spans
}

type sifter struct {
	text    string
	inTest  bool
	imports string
	// isShared is set if other modules may call the file's functions, whose parameters then count as sources.
	isShared bool
	// function is the latest declaration that was looked at, and found what it has been searched for.
	function ir.Span
	found    map[string]bool
}

// around reports whether the declaration around an offset has one of the texts.
func (s *sifter) around(offset int, texts ...string) bool {
	if offset < int(s.function.Start) || offset >= int(s.function.End) {
		end := len(s.text)
		if n := strings.Index(s.text[offset:], "\nfunc "); n >= 0 {
			end = offset + n
		}
		s.function = ir.At(max(strings.LastIndex(s.text[:offset], "\nfunc "), 0), end)
		s.found = map[string]bool{}
	}
	return slices.ContainsFunc(texts, func(text string) bool {
		has, ok := s.found[text]
		if !ok {
			has = strings.Contains(s.text[s.function.Start:s.function.End], text)
			s.found[text] = has
		}
		return has
	})
}

func (s *sifter) matters(trigger string, start, end int) bool {
	const reach = 200
	before := s.text[max(0, start-reach):start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	if len(before) < reach && trigger != "Content-Disposition" && endsInText(before) {
		return false
	}
	after := s.text[end:min(len(s.text), end+reach)]
	switch trigger {
	case "Command(", "Command (", "CommandContext(":
		return strings.HasSuffix(strings.TrimSpace(s.text[:start]), ".") && s.startsProgram(start, after, trigger == "CommandContext(")
	case `"git",`, `"hg",`, `"svn",`:
		return s.isShared && strings.Contains(before, "(")
	case `"sh",`, `"bash",`:
		return !s.inTest && strings.Contains(before, "(")
	case "exec.Cmd{", "StartProcess(", "syscall.Exec(", "unix.Exec(", "ForkExec(", "safeexec.":
		return s.hasShellSign(start)
	case "HasPrefix", "CutPrefix(", "strings.Index(":
		return strings.HasSuffix(before, "filepath.") || !strings.HasSuffix(before, "bytes.") && s.comparesPaths(start, after)
	case "filepath.Rel(":
		return s.around(start, `".."`, `"../`, "`..")
	case "IsLocal(", ".Localize(", "safepath.":
		return !strings.Contains(before, "if ") && !strings.Contains(before, "return ") || strings.Contains(before, "_") || strings.Contains(before, "{")
	case "Server) error":
		return !s.inTest && strings.HasPrefix(before, "func (") && strings.Contains(before[strings.LastIndexByte(before, ' '):], "_")
	case "Request) (":
		return !s.inTest && strings.Contains(before, "context.Context")
	case ".Body)", "Content-Disposition":
		return !s.inTest && s.around(start, "Decode(", "Unmarshal(", "ParseMediaType(") && s.around(start, ".Do(", ".Get(", ".Post(")
	case "http.Request":
		return strings.Contains(s.header(), `net/http"`) && !isWordByte((after + " ")[0]) && s.usesRequest(before, end) && (!s.inTest || s.around(start, "filepath.Join("))
	case ".Request.", ".Req.", ".req.":
		return !s.inTest && (strings.HasPrefix(after, "URL") || strings.HasPrefix(after, "Form") || strings.HasPrefix(after, "PathValue"))
	case ".Payload":
		return !s.inTest && strings.Contains(s.header(), `crypto/ssh"`)
	case `.Query("`:
		return !s.inTest && !strings.Contains(after[:strings.IndexByte(after+`"`, '"')], " ")
	default:
		return slices.Contains(triggers, trigger) && (!s.inTest || s.around(start, "filepath.Join("))
	}
}

// endsInText reports whether the start of a line ends within a comment or a string.
func endsInText(line string) bool {
	line += " "
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '"', '\'':
			i = literalEnd(line, i) - 1
		case '/':
			i = max(i, commentEnd(line, i)-1)
		default:
			continue
		}
		if i == len(line)-1 {
			return true
		}
	}
	return false
}

// usesRequest reports whether the function that a request is a parameter of does anything with it.
func (s *sifter) usesRequest(before string, end int) bool {
	words := strings.FieldsFunc(before, func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) })
	if len(words) == 0 || !strings.HasSuffix(before, " *") || !strings.Contains(before, "func") {
		return true
	}
	s.around(end)
	name, body := words[len(words)-1], s.text[end:s.function.End]
	return slices.ContainsFunc(taint.Mentions(body, name), func(use ir.Span) bool {
		rest := body[use.End:]
		return !slices.ContainsFunc([]string{".Context()", ".Method", ".Proto", ".RemoteAddr", ".TLS", ".Close", ".ContentLength"}, func(harmless string) bool {
			return strings.HasPrefix(rest, harmless)
		})
	})
}

// header returns the start of the file, where its imports are.
func (s *sifter) header() string {
	if s.imports == "" {
		s.imports = s.text
		for _, declaration := range []string{"\nfunc ", "\nvar ", "\ntype ", "\nconst "} {
			s.imports, _, _ = strings.Cut(s.imports, declaration)
		}
	}
	return s.imports
}

func (s *sifter) hasShellSign(offset int) bool {
	return s.around(offset, `"-c"`, `"-lc"`, `"-ec"`, `"/c"`, `"/C"`, "`-c`", `"-Command"`, `"sh"`, `/sh"`, `bash"`, "shell", "Shell", "SHELL",
		`.bat"`, `.BAT"`, `.cmd"`, `"cmd"`, `cmd.exe"`, "ComSpec", "COMSPEC")
}

// startsProgram looks at the program of a call of exec.Command.
func (s *sifter) startsProgram(offset int, after string, withContext bool) bool {
	if !strings.Contains(s.header(), `os/exec"`) && !strings.Contains(s.header(), `execabs"`) {
		return false
	}
	if withContext {
		_, after, _ = strings.Cut(after, ",")
	}
	if after = strings.TrimSpace(after); strings.HasPrefix(after, `"`) {
		if end := literalEnd(after, 0); end > 1 && end < len(after) && (after[end] == ',' || after[end] == ')') {
			program := coderule.ProgramName(after[1 : end-1])
			return coderule.LauncherOf(program) != coderule.Plain || s.isShared && taint.HasDangerousOptions(program)
		}
	}
	program, _, _ := strings.Cut(after, ",")
	if s.inTest {
		return s.hasShellSign(offset) && s.around(offset, "sh", "SH", "cmd\"", "Spec", "SPEC")
	}
	line, _, _ := strings.Cut(after, "\n")
	// A name that the function does not declare may be a constant.
	s.around(offset)
	isConstant := wordEnd(program, 0) == len(program) && !strings.Contains(s.text[s.function.Start:offset], program)
	return isConstant || s.hasShellSign(offset) || s.isShared && (taint.NamesProgram(program) || strings.Contains(line, "...)") || s.around(offset, `"git"`, `"ssh"`, `"tar"`, `"hg"`))
}

// comparesPaths looks at the arguments of a test for a prefix.
func (s *sifter) comparesPaths(offset int, after string) bool {
	depth := 0
	for i := 1; i < len(after); i++ {
		switch after[i] {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		case '"', '\'', '`':
			i = literalEnd(after, i) - 1
		case ',':
			if depth > 0 {
				continue
			}
			subject, prefix := after[:i], strings.TrimSpace(after[i+1:])
			if strings.HasPrefix(prefix, `"`) || strings.HasPrefix(prefix, "`") {
				return strings.HasPrefix(prefix[1:], "..") && s.around(offset, ".Rel(") || strings.Contains(subject, "[len(")
			}
			line, _, _ := strings.Cut(prefix, "\n")
			names := strings.ToLower(subject + line)
			return s.around(offset, "filepath.", "Separator", ".Clean(", ".Abs(", "os.Getwd") ||
				(strings.Contains(line, "+") || strings.Contains(s.header(), `filepath"`) || strings.Contains(s.header(), `"os"`) || s.around(offset, `"/"`)) && slices.ContainsFunc([]string{"sep", "dir", "root", "file", "dest", "dst", "home", "folder", "abs", "cwd"}, func(sign string) bool {
					return strings.Contains(names, sign)
				}) || strings.Contains(line, "+") && !strings.Contains(line[:strings.IndexByte(line+")", ')')], `"`) ||
				s.around(offset, "+= sep") || strings.Contains(s.header(), ` "path/filepath"`) && !strings.Contains(s.header(), `import "path/filepath"`)
		}
	}
	return depth >= 0
}

// archiveUses returns the places where a file that imports an archive package may get at an entry.
func (s *sifter) archiveUses() (spans []ir.Span) {
	for _, use := range []string{".Next()", ".File", ".Header", "archiver.", "archives."} {
		for offset := 0; ; {
			n := strings.Index(s.text[offset:], use)
			if n < 0 {
				break
			}
			offset += n + len(use)
			if (use != ".File" || wordEnd(s.text, offset) == offset && !strings.HasSuffix(s.text[:offset], "os.File") || strings.HasSuffix(s.text[:offset], "zip.File")) &&
				(!s.inTest || s.around(offset, "filepath.Join(")) {
				spans = append(spans, ir.At(offset-len(use), offset))
			}
		}
	}
	return spans
}
