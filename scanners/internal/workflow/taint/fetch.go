package taint

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
)

// git follows an outsider's code from a fetch to the work tree.
func (sh *bash) git(c command) []value {
	dir, own := sh.cwd, shell.ToolNamed("git").Parse(c.words(1))
	if name, ok := own.Get("-C"); ok {
		dir = sh.resolve(name.Text)
	}
	if len(own.Operands) == 0 {
		return nil
	}
	c = c.tail(own.Operands)
	operands := c.operands()
	ref, untrusted := sh.untrustedRef(operands)
	if source, ok := c.option("--source", "-s"); ok && c.arg(0) == "restore" {
		if ref, ok := sh.untrustedRef([]value{source}); ok {
			for _, name := range operands {
				sh.checkOut(path.Join(dir, name.text), ref, c.at)
			}
			return nil
		}
	}
	switch verb := c.arg(0); verb {
	case "archive":
		if untrusted {
			sh.archive = sh.forkArchive(ref, c.at)
			sh.archiveIsFlat = true
		}
	case "fetch", "remote", "branch":
		if untrusted {
			sh.nameRefs(verb, operands, ref.via(c.at, "the fork's code is fetched"))
		} else if verb == "fetch" {
			delete(sh.refs, "FETCH_HEAD")
		}
	case "checkout", "switch", "restore", "reset", "merge", "pull", "rebase", "cherry-pick":
		sh.gitCheckout(c, dir, ref, untrusted)
	case "clone", "worktree":
		if untrusted {
			target := operands[len(operands)-1].text
			if verb == "worktree" && len(operands) > 2 {
				target = operands[len(operands)-2].text
			}
			sh.checkOut(sh.resolve(strings.TrimSuffix(target[strings.LastIndex(target, "://")+1:], ".git")), ref, c.at)
		}
	case "apply", "am":
		if patch, ok := concat(sh.inputOf(c, operands)...).taints.worst(isFreeText); ok {
			sh.checkOut(dir, patch, c.at)
		}
	case "log", "show", "diff", "ls-files":
		if tree := sh.treeAt(dir); tree != nil && tree.kind == ForkCode {
			ref, untrusted = tree.taint, true
		}
		if sh.event == "pull_request" && sh.externallyAuthored {
			ref, untrusted = fromOwnJob(ref), true // The workspace is the fork's, but so is the job.
		} else if sh.event == "" && !sh.externallyTriggered {
			ref = fromOwnJob(ref)
		}
		if untrusted && !printsOnlyIDs(c) {
			ref.source, ref.shape, ref.names = forkCommits, freeText, nothing
			if _, namesOnly := c.option("--name-only", "--name-status"); namesOnly || strings.HasSuffix(gitFormat(c), "%s") {
				ref.shape = nameList
			}
			return printed(tainted(ref.via(c.at, "git prints text from the fork's commits")))
		}
	}
	return printed(opaque())
}

func gitFormat(c command) string {
	format, _ := c.option("--format", "--pretty")
	return strings.TrimPrefix(format.text, "format:")
}

func printsOnlyIDs(c command) bool {
	_, counts := c.option("--shortstat", "--quiet")
	return counts || slices.Contains([]string{"%H", "%h", "%P", "%ct", "%at", "%cI", "%ci", "%cd", "%ad"}, gitFormat(c))
}

// untrustedRef returns the taint of the first argument that leads to an outsider's code.
func (sh *bash) untrustedRef(args []value) (taint, bool) {
	for _, arg := range args {
		// Free text in a git command is a message far more often than a ref.
		if ref, ok := namesCode(arg); ok && (!isFreeText(ref) || ref.names == thread) {
			return ref, true
		}
		remote, _, _ := strings.Cut(arg.text, "/")
		revision, _, _ := strings.Cut(arg.text, ":")
		for _, name := range []string{revision, remote, strings.TrimPrefix(arg.text, "origin/")} {
			if ref, ok := sh.refs[name]; ok {
				return ref, true
			}
		}
	}
	return taint{}, false
}

func (sh *bash) nameRefs(verb string, operands []value, ref taint) {
	switch {
	case verb == "fetch":
		sh.refs["FETCH_HEAD"] = ref
		for _, refspec := range operands {
			if _, local, ok := strings.Cut(refspec.text, ":"); ok && !strings.HasPrefix(local, "//") {
				sh.refs[strings.TrimPrefix(strings.TrimPrefix(local, "refs/remotes/origin/"), "refs/heads/")] = ref
			}
		}
	case verb == "remote" && len(operands) > 1:
		sh.refs[operands[1].text] = ref
	case verb == "branch":
		sh.refs[operands[0].text] = ref
	}
}

func (sh *bash) gitCheckout(c command, dir string, ref taint, untrusted bool) {
	targets := []string{dir}
	if i := slices.Index(c.texts(), "--"); i >= 0 {
		targets = nil
		for _, name := range c.texts()[i+1:] {
			targets = append(targets, path.Join(dir, name))
		}
	}
	// A new branch without a starting point stays on the same commit.
	stays := c.hasLetter("bBcC") && len(c.operands()) < 2 || len(c.operands()) == 0 || c.arg(1) == "--" || c.arg(1) == "."
	for _, target := range targets {
		switch {
		case stays:
		case untrusted:
			sh.checkOut(target, ref, c.at)
		case (c.arg(0) == "checkout" || c.arg(0) == "switch") && sh.branches == 0 && sh.treeAt(target) != nil &&
			sh.treeAt(target).kind == ForkCode && !strings.HasPrefix(c.operands()[0].text, "HEAD"):
			sh.restore(target)
		}
	}
}

func (sh *bash) gh(c command) []value {
	e := evaluator{sh.scope, c.at}
	switch c.arg(1) + " " + c.arg(2) {
	case "pr checkout":
		ref, ok := concat(c.args...).taints.worst(func(taint) bool { return true })
		if !ok {
			ref = e.fetched().taints[0]
		}
		ref.names = branch
		sh.checkOut(sh.cwd, ref, c.at)
	case "repo clone":
		if ref, ok := sh.untrustedRef(c.args[3:]); ok && len(c.args) > 4 {
			sh.checkOut(sh.resolve(c.arg(4)), ref, c.at)
		}
	case "run download":
		if tree := sh.untrustedArtifact(c.at); tree != nil {
			dir, _ := c.option("-D", "--dir")
			sh.trees[sh.resolve(dir.text)] = tree
		}
	case "pr diff":
		return printed(e.member(e.fetched(), "patch"))
	case "pr view", "issue view", "pr list", "issue list", "search issues", "search prs":
		return printed(sh.ghOutput(c))
	default:
		if c.arg(1) == "api" {
			return sh.download(c, shell.ToolNamed("gh api").Request(c.words(2)))
		}
	}
	return printed(opaque())
}

// ghOutput narrows what gh fetches to the fields that it is asked for.
func (sh *bash) ghOutput(c command) value {
	e := evaluator{sh.scope, c.at}
	if program, ok := c.option("--jq", "-q", "--template", "-t"); ok {
		return e.query(e.fetched(), program.text)
	}
	fields, ok := c.option("--json")
	if ok && len(keep(e.query(e.fetched(), "."+strings.ReplaceAll(fields.text, ",", " .")), func(u taint) bool { return isText(u) || u.names >= commit })) == 0 {
		return opaque()
	}
	if ok || c.arg(1) == "api" {
		return e.fetched().with(encoded)
	}
	return e.fetched()
}

// download handles curl, wget and gh api.
func (sh *bash) download(c command, request shell.Request) []value {
	out := opaque()
	for _, arg := range c.args[1:] {
		_, namesThread := arg.taints.worst(func(u taint) bool { return u.names == thread && strings.HasSuffix(u.source, "url") })
		ref, isArchive := fetchesFork(arg, "/archive/", "/tarball/", "/zipball/", "//codeload.")
		_, isFile := fetchesFork(arg, "//raw.githubusercontent.", "/raw/")
		switch {
		case strings.Contains(arg.text, "/artifacts/") && strings.HasSuffix(arg.text, "/zip"):
			sh.archive = sh.untrustedArtifact(c.at)
		case isArchive:
			sh.archive, sh.archiveIsFlat = sh.forkArchive(ref, c.at), false
		case isFile:
			if tree := sh.forkArchive(ref, c.at); tree != nil {
				out = tree.contents()
			}
		case request.Changes, !namesThread && !isThreadURL(arg.text):
		case c.arg(1) == "api":
			out = sh.ghOutput(c)
		default:
			out = evaluator{sh.scope, c.at}.fetched()
		}
	}
	if request.File != "" && len(out.taints) > 0 {
		sh.write(request.File, []value{out}, false, c.at)
		return nil
	}
	return printed(out)
}

// isThreadURL reports whether an API path returns issues, pull requests or their comments.
func isThreadURL(url string) bool {
	return strings.Contains(url, "repos/") && ascii.ContainsAny(url, "/issues", "/pulls") &&
		!ascii.ContainsAny(url, "/labels", "/reactions", "/assignees", "/requested_reviewers")
}
