package registry

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/safeexec"
)

const programTimeout = 15 * time.Second

// runApart runs one of the user's programs where no repository has a say: in an empty project of
// its own, and without the folders of PATH that a repository fills. The status is -1 if it did not run to its end.
func runApart(ctx context.Context, env environment, name string, args ...string) (out string, status int) {
	folders := slices.DeleteFunc(filepath.SplitList(env.get("PATH")), func(dir string) bool {
		return !filepath.IsAbs(dir) || strings.HasSuffix(filepath.ToSlash(filepath.Clean(dir)), "/node_modules/.bin")
	})
	program := findProgram(name, folders)
	if program == "" {
		return "", -1
	}
	dir, err := os.MkdirTemp("", "pawl-")
	if err != nil {
		return "", -1
	}
	defer os.RemoveAll(dir)
	// This ends npm's search for a project in the folders above.
	if os.WriteFile(filepath.Join(dir, "package.json"), []byte("{}"), 0o600) != nil {
		return "", -1
	}
	env = append(slices.Clone(env), "PATH="+strings.Join(folders, string(filepath.ListSeparator)))
	result, err := safeexec.Run(ctx, safeexec.Program{Name: program, Args: args, Dir: dir, Env: env, Timeout: programTimeout})
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		return "", -1
	}
	return strings.TrimSpace(string(result.Stdout)), result.ExitCode
}

func findProgram(name string, folders []string) string {
	if filepath.Base(name) != name {
		absolute, _ := filepath.Abs(name)
		return absolute
	}
	for _, dir := range folders {
		if program, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return program
		}
	}
	return ""
}

// askExternal returns OK when there is no checker, or it has nothing to say.
func (c *Checker) askExternal(ctx context.Context, request Request) Verdict {
	program := cmp.Or(c.options.External, c.env.get("PAWL_PACKAGE_CHECKER"))
	if program == "" || strings.HasPrefix(request.Name, "-") {
		return OK
	}
	args := []string{string(request.Ecosystem), request.Name}
	if shell.ProgramName(program) == "slopcheck" {
		args = []string{"scan", "--pkg", strings.Replace(args[0], string(Crates), cratesHost, 1), "--json", request.Name}
	}
	// Checkers exit with a failure to signal a bad verdict.
	out, status := runApart(ctx, c.env, program, args...)
	if status < 0 {
		return OK
	}
	return readVerdict(out)
}

// readVerdict reads a bare verdict, a JSON object with a "verdict" or "status", or an array of those.
func readVerdict(out string) Verdict {
	type answer struct{ Verdict, Status string }
	answers := []answer{{Verdict: strings.Trim(out, `[]"`)}}
	if strings.HasPrefix(out, "{") {
		out = "[" + out + "]"
	}
	var decoded []answer
	if json.Unmarshal([]byte(out), &decoded) == nil {
		answers = decoded
	}
	worst := OK
	for _, a := range answers {
		if verdict := Verdict(strings.ToUpper(cmp.Or(a.Verdict, a.Status))); verdict != Assumed && verdict.worseThan(worst) {
			worst = verdict
		}
	}
	return worst
}
