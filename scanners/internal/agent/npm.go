package agent

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// followPackageScript follows "npm run" and its kin into package.json.
func (f *follower) followPackageScript(e *execution, c *shell.Command) {
	scripts := packageScripts(c)
	if len(scripts) == 0 {
		return
	}
	names := f.resolve(e, c, "package.json")
	if len(names) == 0 {
		return
	}
	name := names[0]
	manifest := manifestAt(f.tree, name)
	for _, entry := range manifest.root.Get("scripts").Entries() {
		if !slices.Contains(scripts, entry.Name()) {
			continue
		}
		next := e.started(c, manifest.file, entry.Name())
		next.dir = path.Dir(name)
		next.locate = func(s shell.Span) scan.Span { return entry.Value.Locate(manifest.file.Text, s.Start, s.End) }
		if f.first(next, name+"\x00"+entry.Name()+"\x00"+entry.Value.Text()) {
			f.addCode(next, entry.Value.Text(), false)
		}
	}
}

func packageScripts(c *shell.Command) []string {
	if c.Name != "npm" && c.Name != "pnpm" && c.Name != "yarn" && c.Name != "bun" {
		return nil
	}
	script := "install"
	for _, arg := range c.Args {
		if arg.Text != "run" && arg.Text != "run-script" && !strings.HasPrefix(arg.Text, "-") {
			script = arg.Text
			break
		}
	}
	if script != "install" && script != "i" && script != "ci" {
		return []string{"pre" + script, script, "post" + script}
	}
	if slices.ContainsFunc(c.Args, func(w shell.Word) bool { return w.Text == "--ignore-scripts" }) {
		return nil
	}
	return []string{"preinstall", "install", "postinstall", "prepare"}
}

type manifest struct {
	file *scan.File
	root *document.Node
}

// manifestAt returns a package.json. One that does not parse is empty, since no package manager would run it.
func manifestAt(tree *scan.Tree, name string) manifest {
	type key string
	return scan.Shared(tree, key(name), func() (m manifest) {
		if file, err := tree.Open(name); err == nil {
			m.file = file
			m.root, _ = document.ParseJSON(file.Text)
		}
		return m
	})
}
