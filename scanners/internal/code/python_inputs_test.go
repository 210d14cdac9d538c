package code

import (
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

func TestPythonParsedContent(t *testing.T) {
	const modules = "import csv, io, json, pandas, yaml"
	scantest.Run(t, pythonOnly, []scantest.Case{
		pythonRoute("rows of a text", modules, "for row in csv.DictReader(io.StringIO(a)): «open(row['name'])»"),
		pythonRoute("read back", modules, "a = io.StringIO(a).read()", pythonOpenFails),
		pythonRoute("a stream where a path could be", modules, "pandas.read_csv(io.StringIO(a))"),
		pythonRoute("an upload's JSON", modules, "a = json.load(request.files['f'])['name']", pythonOpenFails),
		pythonRoute("an upload's bytes", modules, "a = json.loads(request.files['f'].read())['name']", pythonOpenFails),
		pythonRoute("an upload's YAML", modules, "a = yaml.safe_load(request.files['f'].stream)['name']", pythonOpenFails),
		pythonRoute("checked after parsing", modules, "a = json.loads(a)['name']", "if not a.isalnum(): return", pythonOpen),
		pythonRoute("the program's own file", modules, "a = json.load(open('a.json'))['name']", pythonOpen),
	})
}

func TestPythonCharacterChecks(t *testing.T) {
	const runs, runsFails = "os.system('ping ' + a)", "«os.system('ping ' + a)»"
	scantest.Run(t, pythonOnly, []scantest.Case{
		pythonRoute("some of a shell's characters", "if set(a) & set(';|'): return", runsFails),
		pythonRoute("all of them", "if set(a) & set(';|&$`\\n'): return", runs),
		pythonRoute("the known set first", "if {'/', '\\\\'} & set(a): return", pythonOpen),
		pythonRoute("an intersection without a slash", "if set(a).intersection('<>'): return", pythonOpenFails),
		pythonRoute("disjoint from a slash", "if not set(a).isdisjoint('/'): return", pythonOpen),
		pythonRoute("none but allowed ones", "if set(a) - set('abc'): return", pythonOpen),
		pythonRoute("others are only noted", "if set(a) - set('abc'): print(a)", pythonOpenFails),
		pythonRoute("translated spaces", "a = a.translate(str.maketrans(' ', '_'))", pythonOpenFails),
		pythonRoute("translated slashes", "a = a.translate(str.maketrans(' /', '__'))", pythonOpen),
		pythonRoute("dropped slashes", "a = a.translate(str.maketrans('', '', '/'))", pythonOpen),
		pythonRoute("slashes are no shell's syntax", "a = a.translate(str.maketrans('', '', '/'))", runsFails),
		pythonRoute("a table in a variable", "table = {32: '_', ord('<'): None}", "a = a.translate(table)", pythonOpenFails),
		pythonRoute("characters in a variable", "bad = '<>/'", "a = a.translate(str.maketrans(bad, '_' * len(bad)))", pythonOpen),
		pythonRoute("a table that is not seen", "a = a.translate(TABLE)", pythonOpen),
		pythonRoute("markup removed", "import bleach", "a = bleach.clean(a)", runsFails),
	})
}

func TestPythonFileCallsOfLibraries(t *testing.T) {
	scantest.Run(t, pythonOnly, []scantest.Case{
		pythonRoute("a temporary file's prefix", "import tempfile", "«tempfile.mkstemp(prefix=a)»"),
		pythonRoute("after a literal", "import tempfile", "tempfile.mkstemp(prefix=f'job-{a}', suffix=a)"),
		pythonRoute("its folder", "import tempfile", "tempfile.mkdtemp(dir=«os.path.join(ROOT, a)»)"),
		pythonRoute("a pattern", "for p in «Path(ROOT).glob(a)»: p.unlink()"),
		pythonRoute("part of a pattern", "for p in Path(ROOT).glob(f'*.{a}'): p.unlink()"),
		pythonRoute("saved by name", "image.save(«f'static/{a}.png'»)"),
		pythonRoute("saved in a storage", "record.file.save(f'static/{a}.png', content)"),
		pythonRoute("a saved sentence", "notes.save(f'Hello {a}, and/or goodbye.')"),
		pythonRoute("an uploaded file", "import boto3", "«boto3.client('s3').upload_file(a, 'b', 'k')»"),
		pythonRoute("an object's key", "import boto3", "boto3.client('s3').download_file('b', a, 'local')"),
		pythonRoute("XML by name", "import xml.etree.ElementTree as ET", "ET.parse(«os.path.join(ROOT, a)»)"),
		pythonRoute("JSON as text", "import pandas", "pandas.read_json(a)"),
		pythonRoute("settings", "import configparser", "«configparser.ConfigParser().read(a)»"),
		pythonRoute("a module", "import importlib.util", "«importlib.util.spec_from_file_location('m', a)»"),
		pythonRoute("a module's name", "import importlib.util", "importlib.util.spec_from_file_location(a, 'm.py')"),
	})
}

func TestFastAPIDependencies(t *testing.T) {
	route := func(name, pattern, params, use string) scantest.Case {
		return pythonFile(name, "from fastapi import Depends, Query", "def given("+params+"): return name",
			"@app.get('"+pattern+"')", "def h(a = Depends(given)): "+use)
	}
	scantest.Run(t, pythonOnly, []scantest.Case{
		route("a query's parameter", "/", "name: str", pythonOpenFails),
		route("an optional one", "/", "name: str | None = None", pythonOpenFails),
		route("a number", "/", "name: int", pythonOpen),
		route("a pattern", "/", "name: str = Query(pattern='^[a-z]+$')", pythonOpen),
		route("a segment", "/{name}", "name: str", pythonOpen),
		route("the rest of the path", "/{name:path}", "name: str", pythonOpenFails),
		route("another dependency", "/", "name: str = Depends(user)", pythonOpen),
		pythonFile("a check in it", "from fastapi import Depends", "def given(name: str):", "    if '/' in name: raise ValueError()", "    return name",
			"@app.get('/')", "def h(a = Depends(given)): "+pythonOpen),
		pythonFile("the address", "from fastapi import Request", "def h(request: Request): «open(request.url.path)»"),
		pythonFile("its scheme", "from fastapi import Request", "def h(request: Request): open(request.url.scheme)"),
	})
}

func TestDjangoViewsKeywords(t *testing.T) {
	view := func(name, pattern, use string) scantest.Case {
		return fails(name, "views.py", "from django.views import View\nclass V(View):\n    def get(self, request, *args, **kwargs): "+use+"\n",
			map[string]string{"requirements.txt": "django\n", "urls.py": "from django.urls import path\nfrom views import V\nurlpatterns = [path('" + pattern + "', V.as_view())]\n"})
	}
	scantest.Run(t, pythonOnly, []scantest.Case{
		view("keywords", "<path:p>", "«open(kwargs['p'])»"),
		view("the view's own", "<path:p>", "«open(self.kwargs['p'])»"),
		view("a segment", "<str:p>", "open(self.kwargs['p'])"),
		view("a number beside a path", "<int:n>/<path:p>", "open(kwargs['n'])"),
	})
}

func TestPythonFormsAndSchemas(t *testing.T) {
	form := func(name, field, use string) scantest.Case {
		return pythonFile(name, "from flask_wtf import FlaskForm", "class F(FlaskForm):", "    a = "+field, "def h():", "    f = F()", "    if f.validate_on_submit(): "+use)
	}
	schema := func(name, field, use string) scantest.Case {
		return pythonFile(name, "from flask import request", "from marshmallow import Schema, fields", "class S(Schema):", "    a = "+field, "def h(): "+use)
	}
	upload := func(name, use string) scantest.Case {
		return pythonFile(name, "import os, pandas", "import streamlit as st", "f = st.file_uploader('a')", use)
	}
	scantest.Run(t, pythonOnly, []scantest.Case{
		form("a text", "StringField('A', validators=[DataRequired()])", "«open(f.a.data)»"),
		form("a pattern", "StringField('A', [Regexp('^[a-z]+$')])", "open(f.a.data)"),
		form("a choice", "SelectField('A')", "open(f.a.data)"),
		form("an upload's name", "FileField()", "«open(f.a.data.filename)»"),
		schema("a text", "fields.Str()", "«open(S().load(request.json)['a'])»"),
		schema("a choice", "fields.Str(validate=OneOf(['x']))", "open(S().load(request.json)['a'])"),
		schema("the program's own data", "fields.Str()", "open(S().load(settings)['a'], request.args['mode'])"),
		upload("Streamlit's upload", "«open(f.name, 'wb')»"),
		upload("its base name", "open(os.path.basename(f.name), 'wb')"),
		upload("its content", "pandas.read_csv(f)"),
	})
}
