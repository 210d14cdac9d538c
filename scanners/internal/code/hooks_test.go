package code

import (
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestHooksOfFormsAndModels(t *testing.T) {
	program := func(name, text string) scantest.Case {
		return fails(name, "a.py", "import os\n"+text+"\n", pythonProgram)
	}
	form := func(name, base, hook, use string) scantest.Case {
		return program(name, "class F("+base+"):\n    a = CharField()\n    b = CharField()\n    def "+hook+"\ndef f(request):\n    a = F(request.POST).cleaned_data['a']\n    "+use)
	}
	model := func(name, hook, use string) scantest.Case {
		return program(name, "class M(BaseModel):\n    a: str\n    b: str\n    @model_validator(mode='after')\n    def check(self):\n        "+hook+
			"\n        return self\n@app.post('/')\ndef f(m: M):\n    a = m.a\n    "+use)
	}
	const clean = "clean(self):\n        data = super().clean()\n        "
	scantest.Run(t, pythonOnly, []scantest.Case{
		form("a field's hook that cleans", "Form", "clean_a(self): return os.path.basename(self.cleaned_data['a'])", pythonOpen),
		form("a field's hook that only trims", "Form", "clean_a(self): return self.cleaned_data['a'].strip()", pythonOpenFails),
		form("the form's hook", "Form", clean+"if '..' in data.get('a'): raise ValidationError('no')", pythonOpen),
		form("an error that is added", "Form", clean+"if '..' in data['a']: self.add_error('a', 'no')", pythonOpen),
		form("another field", "Form", clean+"if '..' in data['b']: raise ValidationError('a')", pythonOpenFails),
		form("only at times", "Form", clean+"if data['b'] and '..' in data['a']: raise ValidationError('no')", pythonOpenFails),
		form("a serializer's hook", "Serializer", "validate(self, data):\n        if '..' in data['a']: raise ValueError\n        return data", pythonOpen),
		form("a test of the length", "Serializer", "validate_a(self, a):\n        if len(a) > 9: raise ValueError\n        return a", pythonOpenFails),
		form("an optional field", "Form", clean+"if data.get('a') and '..' in data['a']: raise ValidationError('no')", pythonOpen),
		form("its own method", "Form", "clean_a(self): return self.plain(self.cleaned_data['a'])\n    def plain(self, a): return os.path.basename(a)", pythonOpen),
		form("filled from another field", "Form", clean+"data['a'] = data['b']", pythonOpenFails),
		form("filled from the raw data", "Form", clean+"data['a'] = self.data['a'].strip()", pythonOpenFails),
		asWarning(form("a record must have it", "Form", "clean_a(self):\n        Repo.objects.get(name=self.cleaned_data['a'])\n        return self.cleaned_data['a']", pythonOpenFails)),
		form("no record may have it", "Form", "clean_a(self):\n        a = self.cleaned_data['a']\n        if Repo.objects.filter(name=a).exists(): raise ValueError\n        return a", pythonOpenFails),
		form("a record must have another", "Form", clean+"Repo.objects.get(name=data['b'], kind='a')", pythonOpenFails),
		form("a validator of lengths", "Form", clean+"MaxLengthValidator(9)(data['a'])", pythonOpenFails),
		asWarning(form("a validator of patterns", "Form", clean+"RegexValidator(WORD)(data['a'])", pythonOpenFails)),
		program("an added error does not leave", "class F(Form):\n    a = CharField()\n    def clean(self):\n        a = self.request.POST['a']\n"+
			"        if '..' in a: self.add_error('a', 'no')\n        "+pythonOpenFails),
		model("a model's field from another", "self.a = self.b", pythonOpenFails),
		model("a model's hook", "if '..' in self.a: raise ValueError", pythonOpen),
		model("a model's other field", "if '..' in self.b or not self.a: raise ValueError", pythonOpenFails),
	})
}

func TestWhatRunsBeforeAPythonRoute(t *testing.T) {
	const imports = "from fastapi import Depends\nfrom flask import request\nfrom needs import place, check\n"
	route := func(name, text, needs string) scantest.Case {
		return beside(fails(name, "a.py", imports+text+"\n", pythonProgram), "needs.py", imports+needs+"\n")
	}
	const checks = "def check(a: str):\n    if '..' in a: raise ValueError"
	scantest.Run(t, pythonOnly, []scantest.Case{
		route("a dependency of another file", "@app.get('/')\ndef f(a=Depends(place)): "+pythonOpenFails, "def place(name: str): return name"),
		route("a class", "@app.get('/')\ndef f(p=Depends(place)): open(«'/srv/' + p.name»)", "class place:\n    def __init__(self, name: str): self.name = name"),
		route("its number", "@app.get('/')\ndef f(a=Depends(place)): "+pythonOpen, "def place(name: int): return str(name)"),
		route("its segment of the route", "@app.get('/{name}')\ndef f(a=Depends(place)): "+pythonOpen, "def place(name: str): return name"),
		route("one that the route lists", "@app.get('/', dependencies=[Depends(check)])\ndef f(a: str): "+pythonOpen, checks),
		route("one for another parameter", "@app.get('/', dependencies=[Depends(check)])\ndef f(b: str): open(«'/srv/' + b»)", checks),
		route("a direct call", "def g(a=Depends(place)): "+pythonOpenFails+"\n@app.get('/')\ndef f(b: str): g(b)", "def place(): return 'x'"),
		route("a decorator's argument", "@app.route('/')\n@place\ndef f(a): "+pythonOpenFails, "def place(f):\n    def inner(): return f(request.args['a'])\n    return inner"),
		route("a decorator's own value", "@app.route('/')\n@place\ndef f(a): "+pythonOpen, "def place(f):\n    def inner(): return f(current_user())\n    return inner"),
	})
}

func TestRulesOfJavaScriptSchemas(t *testing.T) {
	zod := func(name, schema, use string) scantest.Case {
		return nodeRoute(name, "const { z } = require('zod'); { const { a } = z.object("+schema+".parse(req.body); "+use+" }")
	}
	joi := func(name, rule, then string) scantest.Case {
		return nodeRoute(name, "const Joi = require('joi'); const check = (s, v) => s.validate(v); { const { value, error } = check(Joi.object({ a: Joi.string()"+rule+
			" }), req.body); "+then+"; const a = value.a; "+nodeReadFails+" }")
	}
	dto := func(name, decorator, use string) scantest.Case {
		return fails(name, "a.ts", nodeImports+"import { Body } from '@nestjs/common'\nclass D { "+decorator+" a: string }\nclass C { f(@Body() { a }: D) { "+use+" } }", nodeApp)
	}
	scantest.Run(t, Scanners, []scantest.Case{
		zod("an issue", "{ a: z.string().superRefine((s, c) => { if (s.includes('..')) c.addIssue({}) }) })", nodeRead),
		zod("an issue of length", "{ a: z.string().superRefine((s, c) => { if (s.length > 9) c.addIssue({}) }) })", nodeReadFails),
		zod("a refinement of the whole", "{ a: z.string() }).refine((v) => !v.a.includes('..'))", nodeRead),
		zod("one of another field", "{ a: z.string(), b: z.string() }).refine((v) => !v.b.includes('..'))", nodeReadFails),
		asWarning(joi("Joi's pattern", `.required().pattern(/^\w+$/)`, "if (error) return")),
		asWarning(joi("Joi's list", ".valid('a', 'b')", "if (error) return")),
		joi("Joi's error is ignored", ".alphanum()", "log(error)"),
		joi("Joi's length", ".max(9).allow('')", "if (error) return"),
		dto("a strict pattern", `@Matches(/^\w+$/)`, nodeRead),
		dto("a pattern of the end", `@Matches(/\.json$/)`, nodeReadFails),
		dto("a transform that cleans", "@Transform(({ value }) => path.basename(value))", nodeRead),
		dto("one from another field", "@Transform(({ obj }) => obj.b)", nodeReadFails),
		dto("one that trims", "@Transform(({ value }) => value.trim())", nodeReadFails),
	})
}
