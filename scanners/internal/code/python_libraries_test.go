package code

import (
	"strings"
	"testing"

	"github.com/pawl/pawl/scanners/internal/scantest"
)

func pythonFile(name string, lines ...string) scantest.Case {
	return fails(name, "a.py", strings.Join(lines, "\n")+"\n", pythonProgram)
}

func TestPythonSplitsThatStopEarly(t *testing.T) {
	scantest.Run(t, pythonOnly, []scantest.Case{
		pythonRoute("no limit", "a = a.split('/')[-1]", pythonOpen),
		pythonRoute("a limit of -1", "a = a.split('/', -1)[-1]", pythonOpen),
		pythonRoute("a limit", "a = a.split('/', 2)[-1]", pythonOpenFails),
		pythonRoute("a limit by name", "a = a.split(os.sep, maxsplit=1).pop()", pythonOpenFails),
		pythonRoute("a limit in a variable", "*_, a = a.split('/', depth)", pythonOpenFails),
		pythonRoute("after the first dot", "a = a.split('.', 1)[-1]", pythonOpenFails),
		pythonRoute("after the first slash", "a = a.partition('/')[-1]", pythonOpenFails),
		pythonRoute("after the last slash", "_, _, a = a.rpartition('/')", pythonOpen),
		pythonRoute("before the last slash", "a, _, _ = a.rpartition('/')", pythonOpenFails),
		pythonRoute("after the last colon", "a = a.rpartition(':')[2]", pythonOpenFails),
		pythonRoute("a test of all elements", "if '..' in a.split('/'): return", pythonOpen),
		pythonRoute("a test of the first element", "if '..' in a.split('/', 1): return", pythonOpenFails),
	})
}

func TestPythonValuesThatHoldNoPath(t *testing.T) {
	const parse = "from urllib.parse import urlparse"
	scantest.Run(t, pythonOnly, []scantest.Case{
		pythonRoute("converted to a number", "a = str(request.args.get('b', 1, type=int))", pythonOpen),
		pythonRoute("converted to text", "a = request.args.get('b', type=str)", pythonOpenFails),
		pythonRoute("input as the default of a number", "a = str(request.args.get('b', a, type=int))", pythonOpenFails),
		pythonRoute("the text of what was converted", "request.args.get('a', type=int)", pythonOpenFails),
		pythonRoute("a host", parse, "a = urlparse(a).hostname", pythonOpen),
		pythonRoute("a path after a known host", parse, "u = urlparse(a)", "if u.hostname != 'example.com': return", "a = u.path", pythonOpenFails),
		pythonRoute("the peer's address", "a = request.META.get('REMOTE_ADDR')", pythonOpen),
		pythonRoute("a forwarded address", "a = request.META.get('HTTP_X_FORWARDED_FOR')", pythonOpenFails),
		pythonRoute("known names without input", "for a in {'x', 'y'}.difference([a]): "+pythonOpen),
		pythonRoute("known names that are in input", "for a in {'x', 'y'}.intersection([a]): "+pythonOpen),
		pythonRoute("input without known names", "for a in {a}.difference(['x']): "+pythonOpenFails),
		pythonRoute("input minus known names", "for a in set([a]) - {'x'}: "+pythonOpenFails),
		pythonRoute("a stored file", "import flask, gridfs", "flask.send_file(gridfs.GridFS(db, a).get(a))"),
		pythonRoute("a task's result", "from celery.result import AsyncResult", "open(AsyncResult(a).result)"),
		pythonRoute("content", "from django.core.files.base import ContentFile", "import zipfile", "zipfile.ZipFile(ContentFile(a))"),
		pythonRoute("an absolute path is no option", "import subprocess", "subprocess.run(['git', 'log', Path(a).absolute()])"),
		pythonRoute("an absolute path is still a path", "«Path(a).absolute().read_text()»"),
	})
}

func TestGradioDropdowns(t *testing.T) {
	dropdown := func(name, manifest, requirement, options, use string) scantest.Case {
		return fails(name, "ui/a.py", "import gradio as gr\ndef load(a): "+use+"\nbox = gr.Dropdown(['x', 'y']"+options+")\nbox.input(load, box)\n",
			map[string]string{manifest: requirement + "\n"})
	}
	const list, project = "requirements.txt", "pyproject.toml"
	scantest.Run(t, pythonOnly, []scantest.Case{
		dropdown("a version that checks", list, "gradio==5.2.0", "", pythonOpen),
		dropdown("the latest version", list, "gradio", "", pythonOpen),
		dropdown("a project's lower bound", project, "[project]\ndependencies = ['gradio[mcp] >= 6']", "", pythonOpen),
		dropdown("Poetry's", project, "[tool.poetry.dependencies]\ngradio = \"^5.1\"", "", pythonOpen),
		dropdown("an old version", list, "gradio==4.44.1", "", pythonOpenFails),
		dropdown("an upper bound", list, "gradio<5", "", pythonOpenFails),
		dropdown("another package", list, "gradio_client==5.0", "", pythonOpenFails),
		dropdown("no other values", list, "gradio", ", allow_custom_value=False", pythonOpen),
		dropdown("other values", list, "gradio", ", allow_custom_value=True", pythonOpenFails),
		dropdown("a text box beside it", list, "gradio", ").input(load, gr.Textbox()", pythonOpenFails),
		dropdown("unseen options", list, "gradio", ", **options", pythonOpenFails),
	})
}

func TestPythonSocketMessages(t *testing.T) {
	method := func(name, base, method, use string) scantest.Case {
		return pythonFile(name, "class A("+base+"):", "    def "+method+"(self, a): "+use)
	}
	socket := func(name string, body ...string) scantest.Case {
		return pythonFile(name, "from aiohttp import web", "async def f(r):", "    ws = web.WebSocketResponse()", "    "+strings.Join(body, "\n    "))
	}
	scantest.Run(t, pythonOnly, []scantest.Case{
		method("Tornado's socket", "websocket.WebSocketHandler", "on_message", pythonOpenFails),
		method("Tornado's streamed body", "web.RequestHandler", "data_received", pythonOpenFails),
		method("another handler's messages", "EventHandler", "on_message", pythonOpen),
		method("Channels", "AsyncJsonWebsocketConsumer", "receive_json", pythonOpenFails),
		method("an event from the server itself", "AsyncJsonWebsocketConsumer", "notify", pythonOpen),
		socket("aiohttp's messages", "async for m in ws:", "    a = m.json()['a']", "    "+pythonOpenFails),
		socket("aiohttp's next message", "a = await ws.receive_str()", pythonOpenFails),
		socket("aiohttp's close code", "a = str(ws.close_code)", pythonOpen),
	})
}

func TestFormsOfGenericViews(t *testing.T) {
	view := func(name, base, attribute, method, read, use string) scantest.Case {
		return pythonFile(name, "class Input("+base+"):", "    text = fields.CharField()", "    kind = fields.ChoiceField(['x'])",
			"class A(View):", "    "+attribute+" = Input", "    def "+method+":", "        a = "+read, "        "+use)
	}
	scantest.Run(t, pythonOnly, []scantest.Case{
		view("a form's text", "forms.Form", "form_class", "form_valid(self, f)", "f.cleaned_data['text']", pythonOpenFails),
		view("a form's choice", "forms.Form", "form_class", "form_valid(self, f)", "f.cleaned_data['kind']", pythonOpen),
		view("a serializer that is passed", "Serializer", "serializer_class", "perform_create(self, s)", "s.validated_data['text']", pythonOpenFails),
		view("a serializer that is asked for", "Serializer", "serializer_class", "create(self, request)", "self.get_serializer(data=request.data).validated_data['text']", pythonOpenFails),
		view("a serializer's choice", "Serializer", "serializer_class", "create(self, request)", "self.get_serializer(data=request.data).validated_data['kind']", pythonOpen),
	})
}
