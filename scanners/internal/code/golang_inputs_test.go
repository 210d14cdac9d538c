package code

import (
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

// goImporting is a handler with further imports, in which a is input.
func goImporting(name, imports, body string) scantest.Case {
	return fails(name, "a.go", "package main\nimport (\"net/http\"; \"os\"; "+imports+")\nfunc f(w http.ResponseWriter, r *http.Request) { a := r.FormValue(\"a\"); "+body+" }\n", goModule)
}

func TestGoMappedText(t *testing.T) {
	maps := func(body string) string { return "a = strings.Map(func(c rune) rune { " + body + " }, a)" }
	scantest.Run(t, Scanners, []scantest.Case{
		goRoute("to lower case", "a = strings.Map(unicode.ToLower, a); "+goOpenFails),
		goRoute("spaces", maps("if c == ' ' { return '_' }; return c")+"; "+goOpenFails),
		goRoute("what cannot be printed", maps("if !unicode.IsPrint(c) { return -1 }; return c")+"; "+goOpenFails),
		goRoute("control characters", maps("if c < 0x20 || c == 0x7f { return -1 }; return c")+"; "+goOpenFails),
		goRoute("slashes", maps("if c == '/' { return '_' }; return c")+"; "+goOpen),
		goRoute("slashes in a switch", maps("switch c { case '/', ':': return '_' }; return c")+"; "+goOpen),
		goRoute("slashes in a list", maps(`if strings.ContainsRune("/:", c) { return '_' }; return c`)+"; "+goOpen),
		goRoute("all but some ranges", maps("if c >= 'a' && c <= 'z' || c == '.' || c == '-' { return c }; return '_'")+"; "+goOpen),
		goRoute("all but letters", maps("if unicode.IsLetter(c) || unicode.IsDigit(c) { return c }; return -1")+"; "+goOpen),
		goRoute("the original", "_ = strings.Map(func(c rune) rune { if c == '/' { return '_' }; return c }, a); "+goOpenFails),
	})
}

func TestGoCallsThatFill(t *testing.T) {
	const record = "var m struct{ Name string }; "
	scantest.Run(t, Scanners, []scantest.Case{
		goImporting("a copy", `"bytes"; "io"`, "var b bytes.Buffer; io.Copy(&b, r.Body); a = b.String(); "+goOpenFails),
		goImporting("a copy to a file", `"io"`, `out, _ := os.CreateTemp("", "x"); io.Copy(out, r.Body); a = out.Name(); `+goOpen),
		goImporting("a template", `"bytes"`, "var b bytes.Buffer; page.Execute(&b, a); a = b.String(); "+goOpenFails),
		goImporting("YAML", `"gopkg.in/yaml.v3"`, record+"yaml.NewDecoder(r.Body).Decode(&m); a = m.Name; "+goOpenFails),
		goImporting("other JSON", `"github.com/json-iterator/go"`, record+"jsoniter.Unmarshal([]byte(a), &m); a = m.Name; "+goOpenFails),
		goImporting("an upload's field", `"encoding/json"`, record+`u, _, _ := r.FormFile("u"); json.NewDecoder(u).Decode(&m); a = m.Name; `+goOpenFails),
		goImporting("an upload's name", `"io"`, `_, u, _ := r.FormFile("u"); a = u.Filename; `+goOpen),
		goImporting("a socket's message", `"github.com/gorilla/websocket"`, "var up websocket.Upgrader; c, _ := up.Upgrade(w, r, nil); _, m, _ := c.ReadMessage(); a = string(m); "+goOpenFails),
		goImporting("all matches", `"regexp"`, `for _, m := range regexp.MustCompile("<(.*?)>").FindAllStringSubmatch(a, -1) { «os.Open(m[1])» }`),
		goImporting("narrow matches", `"regexp"`, `for _, m := range regexp.MustCompile("<([a-z]+)>").FindAllStringSubmatch(a, -1) { os.Open(m[1]) }`),
		goImporting("markup removed", `"github.com/microcosm-cc/bluemonday"`, "a = bluemonday.StrictPolicy().Sanitize(a); "+goOpenFails),
		goImporting("a temporary folder's parent", `"path/filepath"`, `os.MkdirTemp(«filepath.Join(root, a)», "x")`),
		goImporting("its pattern", `"path/filepath"`, "os.MkdirTemp(root, a)"),
	})
}

func TestGoVariablesThatHoldSlashes(t *testing.T) {
	variable := goHandler("", `os.Open(«filepath.Join(root, mux.Vars(r)["path"])»)`)
	queries := func(arguments string) map[string]string {
		return map[string]string{"go.mod": goModule["go.mod"], "routes/a.go": "package routes\nfunc setUp() { route.Queries(" + arguments + ") }\n"}
	}
	gin := func(pattern string) string {
		return "package main\nimport (\"os\"; \"github.com/gin-gonic/gin\")\nfunc main() { gin.New().GET(\"" + pattern + "\", func(c *gin.Context) { «os.Open(c.Param(\"name\"))» }) }\n"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		fails("from the query", "a.go", variable, queries(`"p", "{path}"`)),
		warns("another is from the query", "a.go", variable, queries(`"path", "{page}"`)),
		fails("gin's wildcard", "a.go", gin("/f/*name"), goModule),
		warns("gin's segment", "a.go", gin("/f/:name"), goModule),
	})
}
