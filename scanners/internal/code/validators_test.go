package code

import (
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestGoValidatorTags(t *testing.T) {
	tagged := func(tag, use string) scantest.Case {
		return goImporting(tag, `"encoding/json"`, "var q struct{ N string `"+tag+"` }; json.NewDecoder(r.Body).Decode(&q); a = q.N; "+use)
	}
	scantest.Run(t, Scanners, []scantest.Case{
		tagged(`binding:"required,hostname_rfc1123"`, goOpen),
		tagged(`validate:"ip|fqdn"`, goOpen),
		tagged(`validate:"excludesall=/\\"`, goOpen),
		tagged(`validate:"excludesall=!?"`, goOpenFails),
		tagged(`validate:"uuid4|filepath"`, goOpenFails),
		tagged(`validate:"http_url"`, goOpenFails),
		tagged(`validate:"dive,keys,alpha,endkeys,required"`, goOpenFails),
		tagged(`json:"uuid" binding:"required"`, goOpenFails),
	})
}

func TestGoLibraryChecks(t *testing.T) {
	const (
		check = `check := func(s string) error { if strings.Contains(s, "..") { return errors.New("bad") }; return nil }; `
		names = `"k8s.io/apimachinery/pkg/util/validation"`
	)
	replaces := func(pairs string) string {
		return "for old, with := range map[string]string{" + pairs + "} { a = strings.ReplaceAll(a, old, with) }; "
	}
	scantest.Run(t, Scanners, []scantest.Case{
		goImporting("joined errors", `"errors"; "strings"`, check+`if err := errors.Join(check("b"), check(a)); err != nil { return }; `+goOpen),
		goImporting("joined errors of others", `"errors"; "strings"`, check+`if err := errors.Join(check("b"), check("c")); err != nil { return }; `+goOpenFails),
		goImporting("no complaints", names, "if all := validation.IsDNS1123Label(a); len(all) > 0 { return }; "+goOpen),
		goImporting("complaints ignored", names, "if all := validation.IsDNS1123Label(a); len(all) > 0 { println(1) }; "+goOpenFails),
		goRoute("one variable's rule", `if err := rules.Var(a, "required,alphanum"); err != nil { return }; `+goOpen),
		goRoute("one variable's lax rule", `if err := rules.Var(a, "required"); err != nil { return }; `+goOpenFails),
		goRoute("after the last separator", "if i := strings.LastIndexAny(a, `/\\`); i >= 0 { a = a[i+1:] }; "+goOpen),
		goRoute("after the last colon", `if i := strings.LastIndexAny(a, ":"); i >= 0 { a = a[i+1:] }; `+goOpenFails),
		goRoute("a table of replacements", replaces(`":": "_", "/": "-"`)+goOpen),
		goRoute("a table without the slash", replaces(`":": "_", "*": "-"`)+goOpenFails),
		goRoute("only Localize's error", "if _, err := filepath.Localize(a); err != nil { return }; "+goOpen),
		goRoute("none of Localize's results", "_, _ = «filepath.Localize(a)»"),
	})
}

func TestZodRefinements(t *testing.T) {
	parsed := func(name, schema, use string) scantest.Case {
		return nodeRoute(name, "const { z } = require('zod'); { const a = "+schema+".parse(req.query.b); "+use+" }")
	}
	scantest.Run(t, Scanners, []scantest.Case{
		parsed("an issue", "z.string().superRefine((s, c) => { if (s.includes('..')) c.addIssue({}) })", nodeRead),
		parsed("another issue", "z.string().superRefine((s, c) => { if (s.length > 9) c.addIssue({}) })", nodeReadFails),
		parsed("no issue", "z.string().superRefine((s, c) => { if (s.includes('..')) return false })", nodeReadFails),
		parsed("an early return", "z.string().superRefine((s, c) => { if (s.length > 9) return; if (s.includes('..')) c.addIssue({}) })", nodeReadFails),
		parsed("a pipe", "z.string().trim().pipe(z.string().uuid())", nodeRead),
		parsed("a lax pipe", "z.string().trim().pipe(z.string().min(1))", nodeReadFails),
		parsed("a date", "z.string().date()", nodeRead),
		parsed("an ISO date", "z.iso.date()", nodeRead),
	})
}

func TestEntryNamesThatLibrariesCheck(t *testing.T) {
	const admZip = "const Zip = require('adm-zip'); for (const e of new Zip('a.zip').getEntries()) "
	yauzl := func(options, use string) string {
		return "require('yauzl').open('a.zip', {" + options + "}, (_, zip) => zip.on('entry', e => { const a = e.fileName; " + use + " }))"
	}
	scantest.Run(t, Scanners, []scantest.Case{
		nodeRoute("yauzl", yauzl("", nodeRead)),
		nodeRoute("yauzl without decoding", yauzl("decodeStrings: false", nodeReadFails)),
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
		pythonRoute("a session's default", "a = session.get(LAST_FILE, a)", pythonOpenFails),
	})
}

func TestPythonFrameworksOwnValues(t *testing.T) {
	program := func(name, text string) scantest.Case { return fails(name, "a.py", text+"\n", pythonProgram) }
	const (
		aiohttp = "from aiohttp.web import Request\n@route('GET', '/a')\nasync def f(request: Request, jobs: Jobs):\n    a = "
		agent   = "from pydantic_ai import RunContext\n@agent.tool\ndef f(ctx: RunContext[Needs], name: str):\n    a = "
	)
	guarded := func(checked, declared, use string) string {
		return "from fastapi import Depends, Header\ndef check(" + checked + ": str):\n    if not " + checked + ".isalnum(): raise ValueError\n" +
			"@app.get('/', dependencies=[Depends(check)])\ndef f(" + declared + "): " + use
	}
	modelled := func(route, use string) string {
		return "import flask_openapi3\n@api.get('" + route + "')\ndef f(path: Where):\n    a = path.a\n    " + use
	}
	serialized := func(test, use string) string {
		return "from rest_framework import serializers, viewsets\nclass S(serializers.Serializer):\n    a = serializers.CharField()\n" +
			"    def validate(self, data):\n        if " + test + ": raise ValueError\n        return data\n" +
			"class V(viewsets.ModelViewSet):\n    serializer_class = S\n    def perform_create(self, serializer):\n        a = serializer.validated_data['a']\n        " + use
	}
	scantest.Run(t, pythonOnly, []scantest.Case{
		program("an injected service", aiohttp+"jobs.folder\n    "+pythonOpen),
		program("the request beside it", aiohttp+"request.query['a']\n    "+pythonOpenFails),
		program("an agent's context", agent+"ctx.deps.folder\n    "+pythonOpen),
		program("the argument beside it", agent+"name\n    "+pythonOpenFails),
		program("a dependency checks it", guarded("a", "a: str", pythonOpen)),
		program("a dependency checks another", guarded("b", "a: str", pythonOpenFails)),
		program("a header of the same name", guarded("a", "a: str = Header()", pythonOpenFails)),
		program("a model of segments", modelled("/<a>", pythonOpen)),
		program("a model of a whole path", modelled("/<path:a>", pythonOpenFails)),
		program("validate checks it", serialized("not data['a'].isalnum()", pythonOpen)),
		program("validate on a serializer that is made", serialized("False", "pass")+"\ndef g(request):\n    a = S(data=request.data).validated_data['a']\n    "+pythonOpenFails),
		program("validate checks its length", serialized("len(data['a']) > 9", pythonOpenFails)),
	})
}
