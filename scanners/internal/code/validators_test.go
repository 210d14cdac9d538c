package code

import (
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestGoValidatorTags(t *testing.T) {
	decoded := func(fields, use string) scantest.Case {
		c := goImporting(fields, `"encoding/json"; "os/exec"`, "var q Q; json.NewDecoder(r.Body).Decode(&q); "+use)
		c.Text += "type Q struct{ " + fields + " }\n"
		return c
	}
	tagged := func(tag string) scantest.Case { return decoded("N string `"+tag+"`", "a = q.N; "+goOpenFails) }
	warned := func(c scantest.Case) scantest.Case { return warns(c.Name, c.Path, c.Text, c.Files) }
	const shell = `«exec.Command("sh", "-c", "ping " + q.N)»`
	scantest.Run(t, Scanners, []scantest.Case{
		warned(tagged(`binding:"required,hostname_rfc1123"`)),
		warned(tagged(`validate:"ip|fqdn"`)),
		warned(tagged(`validate:"excludesall=/\\"`)),
		warned(tagged(`binding:"uuid|eq=latest"`)),
		warned(tagged(`validate:"required|uuid"`)),
		warned(tagged(`binding:"alphanumspace"`)),
		warned(decoded("N string `validate:\"hostname\"`", shell)),
		warned(decoded("L []struct{ N string `binding:\"ip\"` }", "a = q.L[0].N; "+goOpenFails)),
		warned(decoded("L []string `binding:\"dive,ip\"`", "a = q.L[0]; "+goOpenFails)),
		decoded("N int `binding:\"oneof=1 2\"`", "a = string(q.N); "+goOpen),
		decoded("N string `validate:\"excludesall=/\"`", shell),
		decoded("N map[string]string `binding:\"dive,ip\"`", "for a := range q.N { "+goOpenFails+" }"),
		decoded("N map[string]string `binding:\"dive,keys,alpha,endkeys\"`", "for _, a := range q.N { "+goOpenFails+" }"),
		tagged(`validate:"excludesall=!?"`),
		tagged(`validate:"uuid4|filepath"`),
		tagged(`validate:"http_url"`),
		tagged(`binding:"ip_or_url"`),
		tagged(`json:"uuid" binding:"required"`),
	})
}

func TestGoLibraryChecks(t *testing.T) {
	const (
		check = `check := func(s string) error { if strings.Contains(s, "..") { return errors.New("bad") }; return nil }; `
		names = `"k8s.io/apimachinery/pkg/util/validation"`
	)
	scantest.Run(t, Scanners, []scantest.Case{
		goImporting("joined errors", `"errors"; "strings"`, check+`if err := errors.Join(check("b"), check(a)); err != nil { return }; `+goOpen),
		goImporting("joined errors of others", `"errors"; "strings"`, check+`if err := errors.Join(check("b"), check("c")); err != nil { return }; `+goOpenFails),
		goImporting("no complaints", names, "if all := validation.IsDNS1123Label(a); len(all) > 0 { return }; "+goOpen),
		goImporting("complaints ignored", names, "if all := validation.IsDNS1123Label(a); len(all) > 0 { println(1) }; "+goOpenFails),
		goImporting("a joined call runs after a failure", `"errors"; "strings"`, check+`println(errors.Join(check(a), os.Remove(«"/srv/" + a»)))`),
		goRoute("any method named Var", `a = rules.Var(a, "ip"); `+goOpenFails),
		goRoute("a rule that has failed", `if rules.Var(a, "uuid") != nil { `+goOpenFails+" }"),
		goRoute("after the last separator", "if i := strings.LastIndexAny(a, `/\\`); i >= 0 { a = a[i+1:] }; "+goOpen),
		goRoute("after the last colon", `if i := strings.LastIndexAny(a, ":"); i >= 0 { a = a[i+1:] }; `+goOpenFails),
		goRoute("a table that may lack the slash", `m := map[string]string{" ": "_"}; if strict() { m = map[string]string{"/": "_"} }; `+
			"for old, with := range m { a = strings.ReplaceAll(a, old, with) }; "+goOpenFails),
		goRoute("only Localize's error", "if _, err := filepath.Localize(a); err != nil { return }; "+goOpen),
		goRoute("none of Localize's results", "_, _ = «filepath.Localize(a)»"),
	})
}

func TestZodRefinements(t *testing.T) {
	parsed := func(name, schema, use string) scantest.Case {
		return nodeRoute(name, "const { z } = require('zod'); { const a = "+schema+".parse(req.query.b); "+use+" }")
	}
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("an issue does not throw", "const { z } = require('zod'); z.string().superRefine((s, c) => { if (a.includes('..')) c.addIssue({}); "+nodeReadFails+" }).parse(a)"),
		parsed("a refinement or any text", "z.union([z.string().superRefine((s, c) => { if (s.includes('..')) c.addIssue({}) }), z.string()])", nodeReadFails),
		parsed("a pipe", "z.string().trim().pipe(z.string().uuid())", nodeRead),
		parsed("a lax pipe", "z.string().trim().pipe(z.string().min(1))", nodeReadFails),
		parsed("a date", "z.string().date()", nodeRead),
		parsed("an ISO date", "z.iso.date()", nodeRead),
	})
}

func TestEntryNamesThatLibrariesCheck(t *testing.T) {
	const admZip = "const Zip = require('adm-zip'); for (const e of new Zip('a.zip').getEntries()) "
	yauzl := func(name, use string) string {
		return "require('yauzl').open('a.zip', options, (_, zip) => zip.on('entry', e => { const a = e." + name + "; " + use + " }))"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("yauzl with unknown options", yauzl("fileName.toString()", nodeReadFails)),
		nodeRoute("yauzl's name with a part removed", yauzl("fileName.replace('package/', '')", nodeReadFails)),
		nodeRoute("yauzl's name for a link", yauzl("fileName", "fs.symlinkSync(target, «'/srv/' + a»)")),
		nodeRoute("another library beside yauzl", "require('yauzl'); other.on('entry', e => { const a = e.entryName; "+nodeReadFails+" })"),
		nodeRoute("yauzl in a comment", "/* yauzl */ other.on('entry', e => { const a = e.fileName; "+nodeReadFails+" })"),
		nodeRoute("adm-zip's base name", admZip+"{ const a = e.name; "+nodeRead+" }"),
		nodeRoute("adm-zip's whole name", admZip+"{ const a = e.entryName; "+nodeReadFails+" }"),
	})
}

func TestPythonChoicesAndSearches(t *testing.T) {
	const resolved = "p = Path(a).resolve()"
	scantest.Run(t, pythonOnly, []scantest.Case{
		pythonRoute("other cases leave", "match a:", "    case 'a' | 'b': pass", "    case _: return", pythonOpen),
		pythonRoute("some other cases leave", "match a:", "    case 'a' | 'b': pass", "    case _ if len(a) > 9: return", pythonOpenFails),
		pythonRoute("a named test", "a = ''.join(filter(str.isalnum, a))", pythonOpen),
		pythonRoute("a lax named test", "a = ''.join(filter(str.isprintable, a))", pythonOpenFails),
		pythonRoute("a root is found", resolved, "if next((r for r in (Path('/a'), Path('/b')) if p.is_relative_to(r)), None) is None: return", "open(p)"),
		pythonRoute("an element is found", "a = next((n for n in request.json['all'] if n.endswith('.md')), None)", pythonOpenFails),
		pythonRoute("nothing is found", "a = next((n for n in ('b', 'c') if n == a), a)", pythonOpenFails),
		pythonRoute("a record", "a = db.session.get(Note, a).file", pythonOpen),
		pythonRoute("a session's default", "a = session.get(Keys.Path, a)", pythonOpenFails),
	})
}

func TestPythonFrameworksOwnValues(t *testing.T) {
	program := func(name, text string) scantest.Case { return fails(name, "a.py", text+"\n", pythonProgram) }
	const (
		agent     = "from pydantic_ai import RunContext\n@agent.tool\ndef f(ctx: RunContext[Needs], name: str):\n    a = "
		refuse    = "if '/' in a: raise ValueError"
		dependent = "@app.get('/', dependencies=[Depends(check)])\n"
		route     = "def f(a: str): " + pythonOpenFails
	)
	check := func(params, body string) string {
		return "from fastapi import Depends\ndef check(" + params + "):\n    " + body + "\n"
	}
	serialized := func(validate, before string) string {
		return "from rest_framework import serializers\nclass S(serializers.Serializer):\n    a = serializers.CharField()\n" +
			"    def validate(self, data):\n        " + validate + "\n        return data\n" +
			"def f(request):\n    s = S(data=request.data)\n    " + before + "\n    a = s.validated_data['a']\n    " + pythonOpenFails
	}
	scantest.Run(t, pythonOnly, []scantest.Case{
		program("a request under another name", "from aiohttp.web import Request as Req\n@routes.route('GET', '/a')\nasync def f(r: Req):\n    a = r.query['a']\n    "+pythonOpenFails),
		program("a body after a verb", "from pydantic import BaseModel\nclass B(BaseModel):\n    a: str\n@router.route('POST', '/a')\ndef f(b: B):\n    a = b.a\n    "+pythonOpenFails),
		program("an agent's context", agent+"ctx.deps.folder\n    "+pythonOpen),
		program("the argument beside it", agent+"name\n    "+pythonOpenFails),
		program("a second route without the dependency", check("a: str", refuse)+dependent+"@app.get('/b')\n"+route),
		program("a direct call of a route", check("a: str", refuse)+dependent+route+"\n@app.get('/b')\ndef g(b: str): f(b)"),
		program("a dependency that the request turns off", check("a: str, force: bool = False", "if force: return\n    "+refuse)+dependent+route),
		program("a dependency that checks afterwards", check("a: str", "yield\n    "+refuse)+dependent+route),
		program("a model of the path with any converter", "import flask_openapi3\n@api.get('/<everything:a>')\ndef f(path: Where):\n    a = path.a\n    "+pythonOpenFails),
		program("validate decodes after its check", serialized("if '/' in data['a']: raise ValueError\n        data['a'] = unquote(data['a'])", "s.is_valid()")),
		program("input stored after validate", serialized("if '/' in data['a']: raise ValueError", "s.validated_data['a'] = request.data['b']")),
	})
}
