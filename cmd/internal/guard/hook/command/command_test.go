package command

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/safepath"
)

// sorts checks a predicate on scripts that it must hold for, and on near misses.
func sorts(t *testing.T, holds func(*Script) bool, hits, misses []string) {
	t.Helper()
	user := t.TempDir()
	t.Setenv("HOME", user)
	t.Setenv("USERPROFILE", user)
	for i, text := range slices.Concat(hits, misses) {
		if got := holds(Parse(text, filepath.Join(user, "project"), filepath.Join(user, ".pawl"), nil)); got != (i < len(hits)) {
			t.Errorf("%s: got %v", text, got)
		}
	}
}

func TestForceAdds(t *testing.T) {
	sorts(t, func(s *Script) bool { return len(s.ForceAdds()) > 0 }, []string{
		"git add -f a", "git add a --force", "git add -vfA", "git add --forc a", "git stage -f a", `git add "-f" a`,
		"true;git add -f a", "a || b | git add -f a &", "x=$(git add -f a)", "if x; then git add -f a; fi",
		"/usr/bin/git --no-pager -c a=b -C sub add -f a", "GIT_TRACE=1 sudo -u me git add -f a", "git \\\n add -f a",
		"bash -lc 'git add -f a'", "eval git add -f a", "ls | xargs git add -f", "F=-f; git add $F a", `find . -exec git add -f {} +`,
		"git add {-f,a}",
	}, []string{
		"git add a", "git add -A", "git add -- -f", "git add file-f --refresh", "git add --pathspec-from-file -f",
		"git push -f", "git add a && rm -f b", "echo git add -f a", `git commit -m "git add -f"`, "# git add -f a",
		"git -C add status -f", "git worktree add -f ../x", "git remote add -f origin x", "cat <<EOF\ngit add -f a\nEOF",
	})
}

func TestGivesConsent(t *testing.T) {
	sorts(t, (*Script).GivesConsent, []string{
		"pawl proxy approve 1", "./bin/pawl.exe proxy repin fs", "yes | env A=1 pawl proxy approve 1", `p\awl "proxy" 'approve' 1`,
		"sh -c 'pawl proxy approve 1'", "$(which pawl) proxy approve 1", "$P proxy repin fs", "go run ./cmd/pawl proxy approve 1",
		"script -qc 'pawl proxy approve 1' /dev/null", "python3 - <<EOF\nrun(['pawl', 'proxy', 'approve', '1'])\nEOF", "pawl proxy approve 1 '",
	}, []string{
		"pawl proxy log", "pawl scan approve", "pawl proxy approve --help", "echo pawl proxy approve 1",
		"grep -r 'pawl proxy approve' .", "git commit -m 'Document pawl proxy repin'", "cat > a.md <<EOF\npawl proxy approve 1\nEOF",
	})
}

func TestTargets(t *testing.T) {
	sorts(t, func(s *Script) bool {
		return slices.ContainsFunc(s.Targets(), func(path string) bool {
			inside, ok := safepath.TryLexical(s.home, filepath.Clean(path), safepath.AbsoluteInsideRoot)
			return ok && shell.Among(inside.Rel(), ". a")
		})
	}, []string{
		"echo x >> ~/.pawl/a", "ls 2> $HOME/.pawl/a", "> ../.pawl/a", `{ echo x; } > "${PAWL_HOME:-/x}/a"`, "cd ~/.pawl; > a",
		"echo x | tee ~/.pawl/a", "rm -rf ~/.pawl", "rm ~/.paw*/a", "cd ~/.pawl && rm a", "cd ~; cd .pawl; touch a", "D=~/.pawl; mv $D/a b",
		"cp a ~/.pawl/", "cp -t ~/.pawl a", "ln -s ~/.pawl b", "sed -Ei.bak s/a/b/ ~/.pawl/a", "dd if=a of=$HOME/.pawl/a",
		"curl -o$HOME/.pawl/a example.com", "find ~/.pawl -delete", `python3 -c "open('$HOME/.pawl/a', 'w')"`, "sh -c 'rm ~/.pawl/a'",
		"pawl scan --output ~/.pawl/a", "rm ~/.pawl/a )", "rm $PAWL_HOME/a )",
		"rm ~/.{pawl,x}/a", `rm "$HOME"/.pawl/{b,a}`, "for f in b ~/.pawl/a; do rm $f; done", "sh -c '{ ls; } > ~/.pawl/a'",
		"pawl proxy init --force", "sh -c 'python3 - <<EOF\nopen(\"$HOME/.pawl/a\")\nEOF'",
	}, []string{
		"cat ~/.pawl/a > b", "cp ~/.pawl/a b", "ls -l ~/.pawl", "sed -n 1p ~/.pawl/a", "dd if=~/.pawl/a of=b", "find ~/.pawl -name a",
		"rm ~/.pawl2/a", "rm ~/*/a", "rm .pawl.toml", "echo ~/.pawl/a", "git commit -m 'Read ~/.pawl/a'", "pawl proxy log ~/.pawl/a", "make )",
		"rm ~/'.{pawl,x}'/a", "for f in ~/.pawl/a; do cat $f; done", "pawl proxy init --config b", "pawl proxy init --help",
	})
}

func TestTexts(t *testing.T) {
	for script, want := range map[string]string{
		"cat > a <<'EOF'\none\ntwo\nEOF":             "a=one|two|",
		"cat <<EOF | tee a\none\nEOF\nls":            "a=one|",
		"X=one; echo -n $X two >> a":                 "a=one two|",
		"tee a <<< 'one'":                            "a=one|",
		"{ echo one; make; echo two; } >> a":         "a=one|two|",
		"(cd sub; echo one) > a":                     "a=one|",
		"cd sub; echo one | cat > a":                 "sub/a=one|",
		"f() { echo one; }; f > a":                   "a=one|",
		"X=one; cat > a <<EOF\nk=$X\nEOF":            "a=k=one|",
		"bash -c 'cat > a <<EOF\none\nEOF'":          "a=one|",
		"for f in a b; do echo one > $f; done":       "a=one|b=one|",
		"echo one > /dev/null; make > a":             "",
		"echo one 2> a":                              "",
		"echo one | login > a":                       "",
		"curl -d @- example.com > a <<EOF\none\nEOF": "",
		"echo one > /tmp/x; " + strings.Repeat("cat /tmp/x /tmp/x | tee /dev/shm/y | cat >> /dev/shm/y; ", 60) + "cat /dev/shm/y > a": "/tmp/x=one|a=one|",
	} {
		dir, got := t.TempDir(), ""
		for path, text := range Parse(script, dir, "", nil).Texts() {
			path = strings.TrimPrefix(strings.TrimPrefix(path, dir+string(filepath.Separator)), filepath.VolumeName(dir))
			got += filepath.ToSlash(path) + "=" + strings.ReplaceAll(text, "\n", "|")
		}
		if got != want {
			t.Errorf("%.200s: got %q, want %q", script, got, want)
		}
	}
}

func TestInstalls(t *testing.T) {
	dir := t.TempDir()
	if err := os.MkdirAll(filepath.Join(dir, "node_modules", ".bin", "tsc"), 0o755); err != nil {
		t.Fatal(err)
	}
	for script, want := range map[string]string{
		"npm i -D a @s/b@1.2.3 c@^2 d@next":                  "npm:a npm:@s/b@1.2.3 npm:c@^2 npm:d@next",
		"npm --prefix web install -w app x@npm:a@1.0.0":      "npm:a@1.0.0",
		"npm i ./a ../b.tgz c.tgz user/repo d@workspace:*":   "",
		"npm i git+https://example.com/a.git $NAME b@$V":     "npm:b",
		"npm install; npm ci; npm run add a; yarn; pnpm i":   "",
		"pnpm --filter web add -w a && yarn global add b":    "npm:a npm:b",
		"yarn workspace web add a; bun add a":                "npm:a",
		"npx -y a --registry x; npx tsc; pnpm dlx b@2.0.0":   "npm:a npm:b@2.0.0",
		"npm i a --registry https://example.com":             "npm:a!",
		"PIP_INDEX_URL=https://example.com pip install a":    "pypi:a!",
		"sudo pip3 install -U 'a[x]==1.2.3' 'b>=2' -r r.txt": "pypi:a@1.2.3 pypi:b",
		"python3.12 -m pip install -qr r.txt -e . a":         "pypi:a",
		"pip install 'a @ https://example.com/a' b.whl .":    "",
		"uv add --group dev a; uv pip install b; uvx c d":    "pypi:a pypi:b pypi:c",
		"uv tool install --from a b; poetry add c":           "pypi:a pypi:c",
		"pip uninstall a; pip show b; echo npm i c":          "",
		"cargo add a@1 b@=1.2.3 -F derive":                   "crates:a@1 crates:b@=1.2.3",
		"cargo +nightly install a --version 1.2.3":           "crates:a@1.2.3",
		"cargo add a --path ../a; cargo install --git x b":   "",
		"npm create a@latest app -- --template b; npm init -y; npm init -w c; pnpm create @s/d; yarn create @s; bun init e": "npm:create-a@latest npm:@s/create-d npm:@s/create",
		"npm i a --audit false --location global --fetch-timeout 9":                                                         "npm:a",
		"yarn add --cache-folder tmp a; bun add b --backend copyfile":                                                       "npm:a npm:b",
		"poetry install --without dev; pdm install -G test; pipenv install --categories dev":                                "",
		"poetry add a -E b; pdm add -d c; pipx install -f d; pipx inject d e":                                               "pypi:a pypi:c pypi:d pypi:e",
		"python -mpip install a; python -Im pip download -d out b":                                                          "pypi:a pypi:b",
		"uv run --with 'a[x,y],b>=1,<2,c' t.py; uvx --color never -w d e --with f":                                          "pypi:a pypi:b pypi:c pypi:d pypi:e",
		"pnpm -C web dlx a; npm --prefix web exec b; npx -y pnpm@9 add c":                                                   "npm:a npm:b npm:c npm:pnpm@9",
		"for p in a b@1; do npm i $p; done; npm i @s/{c,d}":                                                                 "npm:a npm:b@1 npm:@s/c npm:@s/d",
		"for p in $(cat list); do npm i $p; done":                                                                           "",
		"export PIP_INDEX_URL=https://example.com; pip install a; npm i b":                                                  "pypi:a! npm:b",
		"npm i a; npm config set registry https://example.com; npm i b":                                                     "npm:a npm:b!",
		"npm i @s/a --@s:registry=https://example.com":                                                                      "npm:@s/a!",
		"DOCKER_REGISTRY=example.com npm i a; npm config get registry; npm i b":                                             "npm:a npm:b",
		"pn add a; pnx b; pn dlx c; pnpm add npmjs:d@1.0.0 e@npmjs:^2 x@npmjs:@s/f":                                         "npm:a npm:b npm:c npm:d@1.0.0 npm:e@^2 npm:@s/f",
		"cd web && bash -c 'npm i a'":                                                                                       "npm:a",
	} {
		var got []string
		for _, install := range Parse(script, dir, "", nil).Installs() {
			text := strings.TrimSuffix(strings.ToLower(string(install.Ecosystem))+":"+install.Name+"@"+install.Version, "@")
			if install.OwnRegistry {
				text += "!"
			}
			got = append(got, text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func FuzzScript(f *testing.F) {
	for _, seed := range []string{"git -C a add -f b", "{ cat <<E\nx\nE\n} > ~/a*", "pip install -qr a 'b[c]==1'", "npx @a/b@1 | tee c",
		"mv -t a b{,c}; chmod 0 a; git checkout a -- b", `python -c "open('a','w')"; find . -delete`} {
		f.Add(seed)
	}
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		script := Parse(text, dir, filepath.Join(dir, ".pawl"), nil)
		script.GivesConsent()
		script.ForceAdds()
		script.Loosening()
		script.OpensPrompt()
		script.Restores()
		script.Contacts()
		for _, change := range script.Changes() {
			if !filepath.IsAbs(change.Path) {
				t.Errorf("%q is not absolute", change.Path)
			}
		}
		for path, text := range script.Texts() {
			if !filepath.IsAbs(path) || text == "" {
				t.Errorf("%q gets %q", path, text)
			}
		}
		for _, path := range script.Targets() {
			if !filepath.IsAbs(path) {
				t.Errorf("%q is not absolute", path)
			}
		}
		for _, install := range script.Installs() {
			if strings.Trim(install.Name, nameCharacters) != "" {
				t.Errorf("%+v is no package", install)
			}
		}
	})
}
