package gocode

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/scanners/internal/scantest"
)

const imports = `package app

import (
	"archive/tar"
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	pb "example.com/api/proto"
	"example.com/app/store"
	"github.com/gin-gonic/gin"
	"github.com/mark3labs/mcp-go/mcp"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

`

// check scans each text as a file of a module, and expects the marked findings at one level.
func check(t *testing.T, level finding.Severity, texts map[string]string) {
	t.Helper()
	for name, text := range texts {
		text, other, _ := strings.Cut(text, "-- store --\n")
		scantest.Run(t, scanners, []scantest.Case{{Name: name, Path: "app.go", Text: imports + text, Severity: level, Files: map[string]string{
			"go.mod": "module example.com/app\n", "store/store.go": strings.Replace(imports, "package app", "package store", 1) + other,
		}}})
	}
}

// handler puts statements in a function where name comes from a request.
func handler(body string) string {
	return "func handle(w http.ResponseWriter, r *http.Request) {\n\tname := r.FormValue(\"name\")\n\t" + body + "\n}\n"
}

const (
	open     = "os.Open(filepath.Join(root, name))"
	reported = "os.Open(«filepath.Join(root, name)»)"
)

func TestValuesAreFollowed(t *testing.T) {
	check(t, finding.Error, map[string]string{
		"helper":        handler("«os.Open(locate(name))»") + `func locate(n string) string { return filepath.Join("/srv", n) }`,
		"thin wrapper":  handler(`read("a"); «read("/srv/" + name)»`) + `func read(p string) { os.Open(p) }`,
		"other package": handler("store.New(root).Load(name)") + "-- store --\ntype S struct{ root string }\nfunc New(root string) *S { return &S{root} }\nfunc (s *S) Load(name string) { " + reported + " }",
		"field of a typed receiver": "type server struct{ files *store.S }\nfunc (s *server) get(r *http.Request) { s.files.Load(r.PathValue(\"a\")) }\n" +
			"-- store --\ntype S struct{}\nfunc (s *S) Load(name string) { " + reported + " }",
		"interface": "type server struct{ files store.Loader }\nfunc (s *server) get(r *http.Request) { s.files.Load(r.PathValue(\"a\")) }\n" +
			"-- store --\ntype Loader interface{ Load(string) }\ntype disk struct{}\nfunc (disk) Load(name string) { " + reported + " }",
		"returned by another package": "func f() { for _, name := range store.Names(z) { " + reported + " } }\n" +
			"-- store --\nfunc Names(p string) (all []string) { z, _ := zip.OpenReader(p); for _, e := range z.File { all = append(all, e.Name) }; return all }",
		"goroutine":          handler("go func(name string) { " + reported + " }(name)"),
		"callback":           handler("each(name, func(name string) { "+reported+" })") + "func each(s string, f func(string)) { f(s) }",
		"table of functions": handler("actions[r.Method](name)") + "var actions = map[string]func(string){\"GET\": get}\nfunc get(name string) { " + reported + " }",
		"decoded in a helper": "type body struct { Name string; Page int }\nfunc decode(r *http.Request, v any) error { return json.NewDecoder(r.Body).Decode(v) }\n" +
			"func f(r *http.Request) { var b body; decode(r, &b); os.Open(«filepath.Join(root, b.Name)»); os.Open(fmt.Sprint(root, b.Page)) }",
		"builder":            handler(`var b strings.Builder; b.WriteString("ls "); fmt.Fprintf(&b, "%q", name); «exec.Command("sh", "-c", b.String())»`),
		"standard input":     handler(`cmd := exec.Command("bash"); «cmd.Stdin» = strings.NewReader("ls " + name)`),
		"pipe":               handler(`cmd := exec.Command("sh"); in, _ := cmd.StdinPipe(); «io.WriteString(in, "ls "+name)»`),
		"later arguments":    handler(`cmd := «exec.Command("git", "log")»; cmd.Args = append(cmd.Args, name)`),
		"program":            handler(`words := strings.Fields(name); «exec.Command(words[0], words[1:]...)»`),
		"embedded context":   "type ctx struct{ *gin.Context }\nfunc f(c *ctx) { name := c.Query(\"a\"); " + reported + " }",
		"gRPC":               "func (s *server) Get(ctx context.Context, in *pb.GetRequest) (*pb.Reply, error) { name := in.GetName(); " + reported + "; return nil, nil }",
		"mcp-go":             "func f(ctx context.Context, req mcp.CallToolRequest) { name, _ := req.RequireString(\"a\"); " + reported + " }",
		"mcp-go's own map":   "func f(ctx context.Context, req mcp.CallToolRequest) { name, ok := req.Params.Arguments[\"a\"].(string); if ok { " + reported + " } }",
		"a generic getter":   "func f(req mcp.CallToolRequest) { name, _ := get[string](req, \"a\"); " + reported + " }\nfunc get[T any](r mcp.CallToolRequest, k string) (T, error) { return r.GetArguments()[k].(T), nil }",
		"official MCP SDK":   "type input struct { Name string; Line int }\nfunc f(ctx context.Context, req *sdk.CallToolRequest, in input) (*sdk.CallToolResult, any, error) {\nos.Open(«filepath.Join(root, in.Name)»); os.Open(fmt.Sprint(in.Line)); return nil, nil, nil }",
		"link target":        "func f(r *tar.Reader) { h, _ := r.Next(); if filepath.IsLocal(h.Name) { «os.Symlink(h.Linkname, h.Name)» } }",
		"decoded afterwards": handler("if !filepath.IsLocal(name) { return }; name, _ = url.PathUnescape(name); " + reported),
	})
}

func TestChecksThatHold(t *testing.T) {
	const validator = "func vet(n string) error { if strings.Contains(n, \"..\") { return errors.New(\"no\") }; return nil }\n"
	check(t, 0, map[string]string{
		"error result":          handler("if err := vet(name); err != nil { return }; "+open) + validator,
		"wrapped error":         handler("if outer(name) != nil { return }; "+open) + validator + "func outer(n string) error { if err := vet(n); err != nil { return err }; return nil }",
		"path and error":        handler("p, err := store.Safe(name); if err != nil { return }; os.Open(p); "+open) + "-- store --\nfunc Safe(n string) (string, error) { if !filepath.IsLocal(n) { return \"\", bad(n) }; return filepath.Join(root, n), nil }",
		"predicate":             handler("if !store.Plain(name) { return }; "+open) + "-- store --\nvar word = regexp.MustCompile(`^[a-z0-9._-]+$`)\nfunc Plain(n string) bool { return n != \"\" && word.MatchString(n) }",
		"panics":                handler("must(name); "+open) + "func must(n string) { if strings.ContainsAny(n, `/\\`) { panic(n) } }",
		"characters":            handler("if !plain(name) { return }; "+open) + "func plain(n string) bool { for _, c := range n { if !(c >= 'a' && c <= 'z' || c == '-') { return false } }; return true }",
		"segments":              handler(`for _, s := range strings.Split(name, "/") { if s == ".." { return } }; ` + open),
		"listed":                handler(`if !slices.Contains([]string{"a", "b"}, name) { return }; ` + open),
		"switch":                handler(`switch name { case "a", "b": default: return }; ` + open),
		"replaced":              handler(`if strings.Contains(name, "..") { name = "index" }; ` + open),
		"flag":                  handler("ok := false; if filepath.IsLocal(name) { ok = true }; if !ok { return }; " + open),
		"cleaned":               handler(`name = filepath.Clean(name); if name == ".." || strings.HasPrefix(name, "../") { return }; ` + open),
		"unchanged by cleaning": handler(`if path.Clean("/"+name) != "/"+name { return }; ` + open),
		"replacer":              handler(`name = strings.NewReplacer("/", "_", "\\", "_").Replace(name); ` + open),
		"mapped":                handler(`name = strings.Map(func(c rune) rune { if c == '/' { return -1 }; return c }, name); ` + open),
		"looked up":             handler(`row, _ := db.Get(name); os.Open(row.Path)`),
		"all entries first":     "func f(z *zip.Reader) { for _, e := range z.File { if !filepath.IsLocal(e.Name) { return } }; for _, e := range z.File { os.Create(filepath.Join(root, e.Name)) } }",
		"quoted":                handler(`exec.Command("sh", "-c", "ls -- '"+strings.ReplaceAll(name, "'", "'\\''")+"'")`),
		"leading dash":          handler(`if name != "" && strings.HasPrefix(name, "-") { return }; exec.Command("git", "log", name)`),
		"first byte":            handler(`if len(name) > 0 && name[0] == '-' { return }; exec.Command("git", "log", name)`),
		"every argument":        handler(`all := strings.Fields(name); for _, a := range all { if strings.HasPrefix(a, "-") { return } }; exec.Command("git", append([]string{"log"}, all...)...)`),
		"no option":             handler(`exec.Command("git", "commit", "-m", name); exec.Command("git", "log", "--author="+name, "--end-of-options", name); exec.Command("ls", name)`),
		"constants only":        `func run(s string) { exec.Command("sh", "-c", s) }` + "\nfunc a() { run(\"ls\") }\nfunc b() { run(\"pwd\") }",
	})
}

func TestChecksThatDoNotHold(t *testing.T) {
	check(t, finding.Error, map[string]string{
		"error ignored":                   handler("_ = vet(name); "+reported) + "func vet(n string) error { if !filepath.IsLocal(n) { return os.ErrInvalid }; return nil }",
		"only its name":                   handler("if !validName(name) { return }; "+reported) + "func validName(n string) bool { return len(n) < 100 }",
		"loose pattern":                   handler("if !regexp.MustCompile(`^[\\w./]+$`).MatchString(name) { return }; " + reported),
		"unanchored":                      handler("if !regexp.MustCompile(`\\w+`).MatchString(name) { return }; " + reported),
		"its extension":                   handler(`if filepath.Ext(name) != ".txt" { return }; ` + reported),
		"absolute":                        handler(`if strings.Contains(name, "..") { return }; «os.Open(name)»`),
		"dash in a pattern":               handler("if regexp.MustCompile(`^[\\w-]+$`).MatchString(name) { «exec.Command(\"git\", \"log\", name)» }"),
		"another branch's end of options": handler(`args := []string{"log"}; if r.Method == "GET" { args = append(args, "--", "a") } else { args = append(args, name) }; «exec.Command("git", args...)»`),
		"double quotes":                   handler(`«exec.Command("sh", "-c", "ls \""+strings.ReplaceAll(name, "\"", "")+"\"")»`),
	})
}

func TestWeakerEvidenceIsAWarning(t *testing.T) {
	check(t, finding.Warning, map[string]string{
		"reply":                    "func f() { resp, _ := http.Get(u); var v struct{ Name string }; json.NewDecoder(resp.Body).Decode(&v); name := v.Name; " + reported + " }",
		"unknown function's field": handler("name = client(name).CertFile; " + reported),
		"route segment":            "func f(c *gin.Context) { name := c.Param(\"id\"); " + reported + " }",
		"exported parameter":       `func Clone(url string) { «git("clone", url)» }` + "\nfunc git(args ...string) { exec.Command(\"git\", args...) }",
		"configured command":       `func edit() { «exec.Command("sh", "-c", os.Getenv("EDITOR"))» }`,
		"sound test":               `func in(root, p string) bool { root, _ = filepath.EvalSymlinks(root); p, _ = filepath.EvalSymlinks(p); return «strings.HasPrefix(p, root+"/")» }`,
		"label":                    `func label(home, p string) string { if «strings.HasPrefix(filepath.Clean(p), home+"/")» { return "~" }; return p }`,
	})
}

func TestIdentityIsWhatAFindingMeans(t *testing.T) {
	identity := func(text string) string {
		found := scantest.Scan(t, scanners, scantest.Case{Path: "a.go", Text: imports + text})
		if len(found) != 1 {
			t.Fatalf("got %d findings in %s", len(found), text)
		}
		return found[0].Identity
	}
	known := identity(handler(`exec.Command("sh", "-c", "ls "+name)`))
	if identity("func other() {}\n"+handler("line := \"ls \" + name\nexec.Command(\"sh\",\n\"-c\", line)")) != known {
		t.Error("a variable and a move make the finding new")
	}
	if identity(handler(`exec.Command("sh", "-c", "ls "+name+r.FormValue("more"))`)) == known {
		t.Error("a new source leaves the finding known")
	}
}

func TestZipEntryAsLinkTarget(t *testing.T) {
	unpack := func(use string) string {
		return "func unpack(from, to string) {\n\tz, _ := zip.OpenReader(from)\n\tfor _, f := range z.File {\n\t\tr, _ := f.Open()\n\t\tdata, _ := io.ReadAll(r)\n\t\t" + use + "\n\t}\n}\n"
	}
	check(t, finding.Error, map[string]string{
		"unchecked": unpack("«os.Symlink(string(data), to)»"),
		"checked":   unpack("if filepath.IsLocal(string(data)) { os.Symlink(string(data), to) }"),
		"written":   unpack("os.WriteFile(to, data, 0o600)"),
		"a list":    unpack("os.Open(filepath.Join(to, string(data)))"),
	})
}
