package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/pawl/pawl/internal/fixture"
	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/safeexec"
)

// forge stands in for GitHub: a repository with a pull request, and the permissions API.
type forge struct {
	*testing.T
	origin, head string
	// cloneFlags are added to those of the checkout.
	cloneFlags []string
}

func (f *forge) git(dir string, args ...string) string {
	f.Helper()
	result, err := safeexec.Run(f.Context(), safeexec.Program{Name: "git", Dir: dir, Args: append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)})
	if err != nil {
		f.Fatalf("git %v: %v: %s", args, err, result.Stderr)
	}
	return strings.TrimSpace(string(result.Stdout))
}

func (f *forge) commit(name, text string) string {
	f.Helper()
	file := filepath.Join(f.origin, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o600)); err != nil {
		f.Fatal(err)
	}
	f.git(f.origin, "add", "--all")
	f.git(f.origin, "commit", "--quiet", "--message", "change")
	return f.git(f.origin, "rev-parse", "HEAD")
}

// newForge opens a pull request that writes the texts to change.py in turn. main has a
// secret from before the fork, and gains another after it.
func newForge(t *testing.T, texts ...string) *forge {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	f := &forge{T: t, origin: t.TempDir()}
	f.git(f.origin, "init", "--quiet", "--initial-branch=main")
	f.git(f.origin, "config", "uploadpack.allowAnySHA1InWant", "true")
	f.commit("first.txt", "")
	f.commit("old.txt", fixture.Token(1))
	f.git(f.origin, "switch", "--quiet", "--create", "topic")
	for _, text := range texts {
		f.head = f.commit("change.py", text)
	}
	f.git(f.origin, "switch", "--quiet", "main")
	f.commit("later.txt", fixture.Token(2))
	f.git(f.origin, "switch", "--quiet", "--create", "merge")
	f.git(f.origin, "merge", "--quiet", "--no-ff", "--message", "merge", "topic")

	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		login := strings.TrimSuffix(strings.TrimPrefix(r.URL.Path, "/repos/acme/app/collaborators/"), "/permission")
		permission, known := map[string]string{"maintainer": "write", "triager": "read"}[login]
		if !known || r.Header.Get("Authorization") != "Bearer job" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprintf(w, `{"permission": %q}`, permission)
	}))
	t.Cleanup(api.Close)
	for name, value := range map[string]string{
		"GITHUB_API_URL": api.URL, "GITHUB_SERVER_URL": api.URL, "GITHUB_REPOSITORY": "acme/app", "INPUT_TOKEN": "job",
		"INPUT_LABEL": "pawl-accept", "GITHUB_SHA": f.git(f.origin, "rev-parse", "merge"), "PAWL_HOME": t.TempDir(),
	} {
		t.Setenv(name, value)
	}
	return f
}

func (f *forge) payload(action, label, sender, senderType string) string {
	return fmt.Sprintf(`{"action": %q, "label": {"name": %q}, "sender": {"login": %q, "type": %q}, "pull_request": {
		"labels": [{"name": "pawl-accept"}], "base": {"ref": "main", "sha": %q}, "head": {"ref": "topic", "sha": %q}}}`,
		action, label, sender, senderType, f.git(f.origin, "rev-parse", "main~1"), f.head)
}

type ending struct {
	status                       int
	log, summary, outputs, sarif string
}

// run checks out one commit, as actions/checkout does, and runs the Action there.
func (f *forge) run(ref, eventName, payload string) ending {
	f.Helper()
	work, temp := f.TempDir(), f.TempDir()
	f.git(work, append([]string{"clone", "--quiet", "--no-local", "--depth=1", "--branch", ref, f.origin, "."}, f.cloneFlags...)...)
	f.Chdir(work)
	f.Setenv("GITHUB_EVENT_NAME", eventName)
	f.Setenv("RUNNER_TEMP", temp)
	for _, name := range []string{"GITHUB_EVENT_PATH", "GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT"} {
		f.Setenv(name, filepath.Join(temp, name))
	}
	if err := os.WriteFile(os.Getenv("GITHUB_EVENT_PATH"), []byte(payload), 0o600); err != nil {
		f.Fatal(err)
	}
	var log strings.Builder
	e := ending{status: (&job{ctx: f.Context(), log: &log}).run()}
	read := func(name string) string { text, _ := os.ReadFile(name); return string(text) }
	e.log, e.summary, e.outputs = log.String(), read(os.Getenv("GITHUB_STEP_SUMMARY")), read(os.Getenv("GITHUB_OUTPUT"))
	if path := regexp.MustCompile(`(?m)^sarif=(.*)$`).FindStringSubmatch(e.outputs); path != nil {
		e.sarif = read(path[1])
	}
	if !strings.Contains(e.outputs, fmt.Sprintf("status=%d\n", e.status)) {
		f.Errorf("status %d, with the outputs %q", e.status, e.outputs)
	}
	return e
}

func TestPullRequestIsJudgedByItsChangeAndUploadedWhole(t *testing.T) {
	f := newForge(t, "a = '"+fixture.Token(3)+"'\n", "b = '"+fixture.Token(4)+"'\n")
	for _, ref := range []string{"merge", "topic"} {
		e := f.run(ref, "pull_request", f.payload("opened", "", "stranger", "User"))
		if e.status != 1 || strings.Count(e.log, "::error title=secret/provider-token,file=change.py") != 2 || strings.Count(e.log, "::") != 4 ||
			!strings.Contains(e.log, "added in commit") || !strings.Contains(e.summary, "**Failed:** 2 errors") ||
			!strings.Contains(e.sarif, `"uri": "old.txt"`) || !strings.Contains(e.sarif, `"uri": "change.py"`) {
			t.Errorf("checkout of %s: %d\n%s\n%s", ref, e.status, e.log, e.summary)
		}
	}
	// pull_request_target checks out the base, where a scan would find nothing new.
	if e := f.run("main", "pull_request_target", f.payload("opened", "", "stranger", "User")); e.status != 2 || !strings.Contains(e.log, "not of this pull request") {
		t.Errorf("checkout of the base: %d\n%s", e.status, e.log)
	}
	if e := f.run("merge", "pull_request", "{}"); e.status != 2 || !strings.Contains(e.summary, "Could not scan") {
		t.Errorf("empty payload: %+v", e)
	}
}

func TestAChangedBaseCountsThoughTheMergeCommitIsStale(t *testing.T) {
	f := newForge(t, "a = 1\n")
	f.git(f.origin, "branch", "release", "main~2")
	payload := f.payload("edited", "", "stranger", "User")
	if e := f.run("merge", "pull_request", payload); e.status != 0 {
		t.Errorf("against main: %d\n%s", e.status, e.log)
	}
	e := f.run("merge", "pull_request", strings.Replace(payload, `"ref": "main"`, `"ref": "release"`, 1))
	if e.status != 1 || !strings.Contains(e.log, "file=old.txt") {
		t.Errorf("against release: %d\n%s", e.status, e.log)
	}
}

func TestAMergedPullRequestGetsAPlainScan(t *testing.T) {
	f := newForge(t, "")
	f.git(f.origin, "switch", "--quiet", "main")
	f.commit(".pawl.toml", "[[exclude]]\nglob = '*.txt'\nreason = 'samples'\n")
	payload := strings.Replace(f.payload("edited", "", "stranger", "User"), `"labels"`, `"merged": true, "labels"`, 1)
	if e := f.run("main", "pull_request", payload); e.status != 0 {
		t.Errorf("%d\n%s", e.status, e.log)
	}
}

func TestAPartialCloneIsJudgedLikeAWholeOne(t *testing.T) {
	f := newForge(t, "a = '"+fixture.Token(3)+"'\n", "a = 1\n")
	f.git(f.origin, "config", "uploadpack.allowFilter", "true")
	f.git(f.origin, "switch", "--quiet", "topic")
	f.head = f.commit("deep/code.py", "import os, sys\nos.system('ls ' + sys.argv[1])\n")
	for _, f.cloneFlags = range [][]string{{"--filter=blob:none"}, {"--filter=blob:none", "--sparse"}, {"--filter=tree:0", "--depth=100"}} {
		e := f.run("topic", "pull_request", f.payload("opened", "", "stranger", "User"))
		if e.status != 1 || !strings.Contains(e.log, "added in commit") || !strings.Contains(e.log, "file=deep/code.py") {
			t.Errorf("%v: %d\n%s", f.cloneFlags, e.status, e.log)
		}
	}
}

func TestALongBranchIsFetchedToItsStart(t *testing.T) {
	texts := []string{"a = '" + fixture.Token(3) + "'\n"}
	for i := range 55 {
		texts = append(texts, fmt.Sprint("a = ", i))
	}
	f := newForge(t, texts...)
	if e := f.run("merge", "pull_request", f.payload("opened", "", "stranger", "User")); !strings.Contains(e.log, "Failed: 1 error") || !strings.Contains(e.log, "added in commit") {
		t.Errorf("%d\n%s", e.status, e.log)
	}
}

func TestOnlyAMaintainersLabelOnTheHeadCommitAccepts(t *testing.T) {
	f := newForge(t, "a = '"+fixture.Token(3)+"' # pawl:allow secret/provider-token: revoked in May\n")
	for _, c := range []struct {
		action, label, sender, senderType string
		status                            int
	}{
		{"labeled", "pawl-accept", "maintainer", "User", 0},
		{"synchronize", "", "maintainer", "User", 1},
		{"unlabeled", "pawl-accept", "maintainer", "User", 1},
		{"labeled", "bug", "maintainer", "User", 1},
		{"labeled", "pawl-accept", "triager", "User", 1},
		{"labeled", "pawl-accept", "stranger", "User", 1},
		{"labeled", "pawl-accept", "maintainer", "Bot", 1},
	} {
		e := f.run("merge", "pull_request", f.payload(c.action, c.label, c.sender, c.senderType))
		if e.status != c.status || !strings.Contains(e.summary, "| revoked in May |") || strings.Contains(e.summary, "adds the label") != (c.status == 1) {
			t.Errorf("%+v: %d\n%s\n%s", c, e.status, e.log, e.summary)
		}
	}
	labelled := f.payload("labeled", "pawl-accept", "maintainer", "User")
	f.git(f.origin, "switch", "--quiet", "topic")
	f.commit("more.txt", "pushed after the label")
	if e := f.run("topic", "pull_request", labelled); e.status != 1 || !strings.Contains(e.log, "moved on") {
		t.Errorf("after a push: %d\n%s", e.status, e.log)
	}
}

func TestOtherEventsGetAPlainScan(t *testing.T) {
	f := newForge(t, "")
	f.commit(".pawl.toml", "[[exclude]]\nglob = '*.txt'\nreason = 'samples'\n")
	for _, name := range []string{"push", "merge_group", "schedule"} {
		if e := f.run("merge", name, "{}"); e.status != 0 || !strings.Contains(e.sarif, `"results": []`) {
			t.Errorf("%s: %d\n%s", name, e.status, e.log)
		}
	}
	for value, status := range map[string]int{"true": 1, "yes": 2} {
		t.Setenv("INPUT_STRICT", value)
		if e := f.run("merge", "release", "{}"); e.status != status {
			t.Errorf("strict: %s: %d\n%s", value, e.status, e.log)
		}
	}
}

func TestNoScanStartsAfterAnInterrupt(t *testing.T) {
	t.Chdir(t.TempDir())
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	if status, err := (&job{ctx: ctx, log: io.Discard}).scan(nil); status != 2 || err == nil {
		t.Errorf("got %d, %v", status, err)
	}
}

func TestInputsReachTheProgramThroughItsEnvironmentOnly(t *testing.T) {
	text, err := os.ReadFile("../../../action.yml")
	if err != nil {
		t.Fatal(err)
	}
	action, err := document.ParseYAML(strings.ReplaceAll(string(text), "\r\n", "\n"))
	if err != nil {
		t.Fatal(err)
	}
	for _, step := range action.Get("runs", "steps").Items() {
		if strings.Contains(step.Get("run").Text(), "${{") {
			t.Errorf("step %q has an expression in its script", step.Get("name").Text())
		}
		if strings.HasPrefix(step.Get("uses").Text(), "actions/cache") && !strings.HasPrefix(step.Get("if").Text(), "steps.source.outputs.cache == 'true'") {
			t.Errorf("step %q uses the cache although an input or the event may forbid it", step.Get("name").Text())
		}
		if allowed := step.Get("env", "PAWL_CACHE").Text(); step.Get("id").Text() == "source" &&
			(strings.Contains(allowed, "||") || strings.Contains(allowed, "pull_request") || !strings.Contains(allowed, "default_branch") || !strings.Contains(allowed, "inputs.strict != 'true'")) {
			t.Errorf("the cache is not kept to the default branch: %s", allowed)
		}
		if step.Get("id").Text() == "scan" {
			for _, variable := range step.Get("env").Entries() {
				t.Setenv(variable.Name(), strings.Trim(variable.Value.Text(), "${} "))
			}
		}
	}
	in, err := readInputs()
	want := inputs{
		failOn: "inputs.fail-on", label: "inputs.label", only: "inputs.only", config: "inputs.config", policy: "inputs.policy",
		osvDB: "inputs.osv-db", category: "inputs.category", token: "inputs.token",
	}
	if in != want || err == nil || strings.Count(err.Error(), `not "inputs.`) != 3 {
		t.Errorf("got %+v, %v", in, err)
	}
}
