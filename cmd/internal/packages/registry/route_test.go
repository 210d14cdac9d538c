package registry

import (
	"cmp"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/text/treefs"
)

type files = map[string]string

// TestRoutes sends nothing: it looks at where a name would go.
func TestRoutes(t *testing.T) {
	const (
		a, b, c    = "https://a.invalid", "https://b.invalid", "https://c.invalid"
		withheld   = "named only by this change"
		uvExplicit = "[[tool.uv.index]]\nname = 'own'\nurl = '" + a + "/simple'\nexplicit = true\n"
	)
	usual := []string{"npm_config_registry=" + c}
	for name, test := range map[string]struct {
		request           Request
		env               []string
		project, proposed files
		want              string
	}{
		"flag first":          {request: Request{Registry: a}, env: usual, project: files{".npmrc": "registry=" + b}, want: a},
		"then environment":    {env: []string{"NPM_CONFIG_REGISTRY=" + c}, project: files{".npmrc": "registry=" + b}, want: c},
		"nearest npmrc":       {request: Request{Manifest: "p/q/package.json"}, project: files{".npmrc": "registry=" + a, "p/.npmrc": "\xef\xbb\xbf; c\r\nregistry = " + b + "/ # d\r\n"}, want: b},
		"edited npmrc":        {project: files{".npmrc": "registry=" + a}, proposed: files{".npmrc": "registry=" + b}, want: a},
		"variable":            {env: []string{"KEY=k"}, project: files{".npmrc": "registry=" + a + "/${KEY}"}, want: "holds a variable"},
		"scope":               {request: Request{Name: "@acme/a", Registry: b}, project: files{".npmrc": "@acme:registry=" + a}, want: a + " private"},
		"other scope":         {request: Request{Name: "@other/a"}, env: usual, project: files{".npmrc": "@acme:registry=" + a}, want: c},
		"Yarn scope":          {request: Request{Name: "@acme/a"}, env: usual, project: files{".yarnrc.yml": "npmScopes:\n  acme:\n    npmRegistryServer: " + a}, want: a + " private"},
		"classic Yarn scope":  {request: Request{Name: "@acme/a"}, env: usual, project: files{".yarnrc": `"@acme:registry" "` + a + `"`}, want: a + " private"},
		"pnpm scope by URL":   {request: Request{Name: "@acme/a"}, env: usual, project: files{"pnpm-workspace.yaml": "registries: {'" + a + "': {scopes: ['@acme']}}"}, want: a + " private"},
		"pnpm default by URL": {project: files{"pnpm-workspace.yaml": "registries: {'" + a + "': {scopes: ['@']}}"}, want: a},
		"Bun scope":           {request: Request{Name: "@acme/a"}, env: usual, project: files{"bunfig.toml": "install.scopes.acme.url = '" + a + "'"}, want: a + " private"},
		"Bun variable":        {project: files{"bunfig.toml": "install.registry = '$URL'"}, want: "holds a variable"},
		"new scope":           {request: Request{Name: "@acme/a"}, env: usual, proposed: files{".npmrc": "@acme:registry=" + a}, want: withheld},

		"PyPI":          {request: Request{Ecosystem: PyPI}, env: usual, want: publicPyPI},
		"pip's mirror":  {request: Request{Ecosystem: PyPI}, env: []string{"PIP_INDEX_URL=" + a + "/simple/"}, want: a},
		"extra index":   {request: Request{Ecosystem: PyPI, Manifest: "requirements.txt"}, project: files{"requirements.txt": "--extra-index-url " + a + "/simple\n"}, want: a + " private " + publicPyPI},
		"popular name":  {request: Request{Ecosystem: PyPI, Name: "numpy"}, env: []string{"PIP_EXTRA_INDEX_URL=" + a}, want: publicPyPI},
		"named index":   {request: Request{Ecosystem: PyPI, Index: "own"}, project: files{"pyproject.toml": uvExplicit}, want: a + " private"},
		"unasked index": {request: Request{Ecosystem: PyPI}, project: files{"pyproject.toml": uvExplicit}, want: publicPyPI},
		"new index":     {request: Request{Ecosystem: PyPI, Index: "own"}, proposed: files{"pyproject.toml": uvExplicit}, want: withheld},
		"index option":  {request: Request{Ecosystem: PyPI, Index: a + "/simple", Manifest: "requirements.txt"}, project: files{"requirements.txt": "-i " + a + "/simple/\n"}, want: a},

		"crates.io":          {request: Request{Ecosystem: Crates}, env: usual, want: "https://crates.io"},
		"Cargo registry":     {request: Request{Ecosystem: Crates, Index: "own"}, project: files{".cargo/config.toml": "[registries.own]\nindex = 'sparse+" + a + "'\n"}, want: "cannot ask"},
		"new Cargo registry": {request: Request{Ecosystem: Crates, Index: "own"}, want: withheld},
	} {
		request := test.request
		request.Ecosystem, request.Name = cmp.Or(request.Ecosystem, NPM), cmp.Or(request.Name, "acme-text")
		checker := newChecker(t, Options{Environ: test.env, Project: treefs.Texts(test.project), Proposed: treefs.Texts(test.proposed)})
		got, err := checker.route(t.Context(), request)
		var words []string
		for _, from := range got.sources {
			if words = append(words, from.base.String()); from.private {
				words = append(words, "private")
			}
		}
		if err != nil || strings.Join(words, " ") != test.want && (got.refusal == nil || !strings.Contains(got.refusal.Error(), test.want)) {
			t.Errorf("%s: got %v, %v, %v; want %s", name, words, got.refusal, err, test.want)
		}
	}
}

func TestMissingOrMalformedRegistry(t *testing.T) {
	if _, err := newChecker(t, Options{}).Check(t.Context(), []Request{{Ecosystem: NPM, Name: "a"}}); !errors.Is(err, ErrNoRegistry) {
		t.Errorf("got %v", err)
	}
	for _, address := range []string{"example.com", "file:///a", "https://", "https://example.com/?a"} {
		if _, err := newChecker(t, Options{}).route(t.Context(), Request{Ecosystem: NPM, Name: "a", Registry: address}); err == nil {
			t.Errorf("accepted %q", address)
		}
	}
}

func TestPrivateScopeStaysPrivate(t *testing.T) {
	public := serve(t, documents(nil))
	private := serve(t, reply(http.StatusOK, npmDocument(longAgo, withRepo)))
	home := t.TempDir()
	settings := "@acme:registry=" + private.URL + "/npm/\n" + strings.TrimPrefix(private.URL, "http:") + "/:_authToken=${WORD}\n"
	if err := os.WriteFile(filepath.Join(home, ".npmrc"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	checker := newChecker(t, Options{
		DownloadsAPI: public.URL, Environ: []string{"HOME=" + home, "WORD=sesame"},
		Project: treefs.Texts(files{".npmrc": strings.TrimPrefix(public.URL, "http:") + "/:_authToken=${WORD}\n"}),
	})
	if got := checkOne(t, checker, Request{Ecosystem: NPM, Name: "@acme/text", Registry: public.URL}); got.Verdict != OK || public.asked() != nil {
		t.Fatalf("got %s; the public servers were asked for %v", summary(got), public.asked())
	}
	checkOne(t, checker, Request{Ecosystem: NPM, Name: "other", Registry: public.URL})
	if own, other := private.requests[0].Header.Get("Authorization"), public.requests[0].Header.Get("Authorization"); own != "Bearer sesame" || other != "" {
		t.Errorf("the private registry got %q, and the public one %q", own, other)
	}
}

func TestPythonIndexes(t *testing.T) {
	main := serve(t, documents(files{"/pypi/open/json": pypiDocument(`"home_page": "https://example.com"`)}))
	extra := serve(t, documents(files{"/simple/own/": "<html></html>"}))
	checker := newChecker(t, Options{Environ: []string{"PIP_INDEX_URL=" + main.URL, "PIP_EXTRA_INDEX_URL=" + extra.URL + "/simple"}})
	for name, want := range map[string]Verdict{"own": Sus, "open": OK, "absent": Slop} {
		if got := checkOne(t, checker, Request{Ecosystem: PyPI, Name: name}); got.Verdict != want {
			t.Errorf("%s: got %s, want %s", name, summary(got), want)
		}
	}
	if want := []string{"/pypi/absent/json", "/pypi/open/json"}; !slices.Equal(main.asked(), want) {
		t.Errorf("the main index was asked for %v, want %v", main.asked(), want)
	}
}

func TestPyPIWithoutReleases(t *testing.T) {
	const project = `{"info": {"home_page": "https://example.com"}}`
	index := serve(t, documents(files{
		"/pypi/acme/json": project, "/pypi/plain/json": project, "/simple/plain/": "<html></html>",
		"/simple/acme/": `{"versions": ["1.0", "2.0"], "files": [{"filename": "acme-1.0.tar.gz", "upload-time": "` + longAgo + `"},
			{"filename": "acme-2.0-py3-none-any.whl", "upload-time": "` + yesterday + `"}]}`,
	}))
	for _, address := range []string{index.URL, index.URL + "/simple"} {
		checker := newChecker(t, Options{Environ: []string{"PIP_INDEX_URL=" + address}})
		for asked, want := range map[[2]string]string{
			{"acme", ""}: "OK", {"acme", "1.0.0"}: "OK", {"acme", "2.0"}: "SUS too-new", {"acme", "3.0"}: "SLOP", {"plain", "1.0"}: "SUS unknown-age",
		} {
			if got := summary(checkOne(t, checker, Request{Ecosystem: PyPI, Name: asked[0], Version: asked[1]})); !strings.HasPrefix(got, want) {
				t.Errorf("%v: got %s, want %s", asked, got, want)
			}
		}
	}
}

func TestPipConf(t *testing.T) {
	got := pipOptions("[global]\nindex-url = https://a.invalid\nextra-index-url =\n  https://b.invalid\n  https://c.invalid\nfind-links =\n  https://d.invalid\n")
	want := []pythonIndex{{address: "https://a.invalid", role: inPlaceOfPyPI}, {address: "https://b.invalid"}, {address: "https://c.invalid"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
