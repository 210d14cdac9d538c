package taint

import (
	"path"
	"strings"

	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// Stand-ins for the runner's own paths.
const (
	workspace   = "/workspace"
	runnerTemp  = "/runner/temp"
	eventFile   = "/runner/event.json"
	runnerFiles = "/runner/files/"
	// actionFiles is followed by an action's path in the tree. No checkout replaces what is there.
	actionFiles = "/runner/actions/"
)

// machine is the runner of one job.
type machine struct {
	// declaredEnv is env as the workflow gives it, before any step adds to it.
	env, declaredEnv map[string]value
	// files are those that the job has written.
	files map[string]value
	// trees are the folders that the job has filled from elsewhere. A nil one is trusted.
	trees map[string]*untrustedTree
	// refs are the git remotes and refs that hold an outsider's code.
	refs map[string]taint
	// permissions is nil when the token has the repository's default, which may be to write.
	permissions *model.Permissions
	// storesToken is set once a checkout has left the token on the disk.
	storesToken bool
	// tokenFiles are where it is, and the archives that hold those files.
	tokenFiles map[string]storedToken
	// archive is an artifact or a fork's code that a script has downloaded, and that is still to be unpacked.
	archive *untrustedTree
	// archiveIsFlat is set when a fork's archive has no folder of its own around its files.
	archiveIsFlat bool
}

// untrustedTree is a folder of an outsider's files.
type untrustedTree struct {
	kind Kind
	// at is where the job fetches it.
	at    model.Place
	taint taint
	// dataOnly is set when the outsider chooses what is in the files, but not which files there are.
	dataOnly bool
}

func newMachine(permissions *model.Permissions) *machine {
	return &machine{
		env: map[string]value{}, files: map[string]value{}, trees: map[string]*untrustedTree{},
		refs: map[string]taint{}, tokenFiles: map[string]storedToken{}, permissions: permissions,
	}
}

// resolve makes a path absolute, unless even its beginning is unknown.
func (t *task) resolve(name string) string {
	name = strings.ReplaceAll(strings.TrimSpace(name), `\`, "/")
	if strings.HasPrefix(name, "/") || strings.HasPrefix(name, unknown) || strings.HasPrefix(name, "~") {
		return path.Clean(name)
	}
	const longestPath = 4096
	if len(t.cwd)+len(name) > longestPath {
		return unknown
	}
	return path.Join(t.cwd, name)
}

func within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return ok && (rest == "" || rest[0] == '/')
}

// treeAt returns the outsider's tree that holds the absolute path, or nil.
func (m *machine) treeAt(name string) *untrustedTree {
	for len(m.trees) > 0 {
		if tree, ok := m.trees[name]; ok {
			return tree
		}
		i := strings.LastIndexByte(name, '/')
		if i <= 0 {
			break
		}
		name = name[:i]
	}
	return nil
}

// restore marks a folder as holding only the repository's own files.
func (t *task) restore(dir string) {
	t.work.Spend(len(t.trees))
	for name := range t.trees {
		if within(name, dir) {
			delete(t.trees, name)
		}
	}
	t.trees[dir] = nil
}

// checkOut puts a fork's code in a folder. The outsider already runs code in a job that has
// no privileges, so it matters only in the others.
func (t *task) checkOut(dir string, ref taint, at model.Place) {
	if t.privileged() && t.externallyAuthored && ref.confirmed {
		t.trees[dir] = &untrustedTree{kind: ForkCode, at: at, taint: ref.via(at, "the fork's code is checked out")}
	}
}

// untrustedArtifact returns the files that another run uploaded, or nil if no outsider started it.
func (t *task) untrustedArtifact(at model.Place) *untrustedTree {
	if t.event != "workflow_run" || !t.externallyTriggered {
		return nil
	}
	source := taint{source: "an artifact of the triggering run", shape: freeText, names: thread, confirmed: true}
	return &untrustedTree{kind: Artifact, at: at, taint: source.via(at, "a fork's run chooses the files in this artifact")}
}

const (
	forkFile    = "a file of the fork"
	forkCommits = "text from the fork's commits"
)

// contents is what reading a file of the tree gives.
func (tree *untrustedTree) contents() value {
	u := tree.taint
	if tree.kind == ForkCode {
		u.source, u.shape, u.names = forkFile, freeText, nothing
	}
	return tainted(u)
}

func (t *task) read(name string, at model.Place) value {
	name = t.resolve(name)
	if name == eventFile {
		return evaluator{t.scope, at}.eventText("").with(encoded)
	}
	if v, ok := t.files[name]; ok {
		t.work.Spend(len(v.text) / bytesPerUnit)
		return v.via(at, "the file is read")
	}
	if tree := t.treeAt(name); tree != nil {
		return tree.contents().via(at, "one of its files is read")
	}
	return opaque()
}

// readAll returns what the files at or below a path hold.
func (t *task) readAll(name string, at model.Place) value {
	all, dir := t.read(name, at), t.resolve(name)
	t.work.Spend(len(t.files) + len(t.trees))
	for _, file := range sortedKeys(t.files) {
		if within(file, dir) {
			all = either(all, t.files[file])
		}
	}
	for _, name := range sortedKeys(t.trees) {
		if tree := t.trees[name]; tree != nil && within(name, dir) {
			all = either(all, tree.contents())
		}
	}
	return all.withoutText()
}

func (t *task) write(name string, data []value, appends bool, at model.Place) {
	name = t.resolve(name)
	if kind, ok := strings.CutPrefix(name, runnerFiles); ok {
		for _, line := range splitLines(data) {
			t.writeLine(kind, line, at)
		}
		return
	}
	if name == unknown || strings.HasPrefix(name, "/dev/") {
		return
	}
	v := concat(data...).via(at, "it is written to a file")
	if old, ok := t.files[name]; ok && (appends || t.branches > 0) {
		v = concat(old, v)
	}
	t.work.Spend(len(v.text) / bytesPerUnit)
	t.files[name] = v
}

// execute reports the outsider's tree, if any, in which a program runs or lies. It is not
// sure when the program is not known to run what it finds there.
func (t *task) execute(name string, sure bool, at model.Place) {
	name = t.resolve(name)
	tree := t.treeAt(name)
	if _, own := t.files[name]; own || tree == nil || tree.dataOnly {
		return
	}
	if tree.kind == ForkCode && tree.taint.names == commit && t.reviewed() {
		return
	}
	flow := Flow{Kind: tree.kind, At: tree.at, Exploitable: sure && t.externallyTriggered && !t.approved}
	if !t.externallyTriggered || t.approved {
		flow.Detail = "after approval"
	}
	t.report(flow, tree.taint, Hop{At: at, Note: "this runs its files with the repository's privileges"})
}
