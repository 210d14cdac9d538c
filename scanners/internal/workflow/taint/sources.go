package taint

import "strings"

// source is a field of an event that its author chooses.
type source struct {
	// path is below github.event. A "*" is any one member.
	path  string
	shape shape
	names referent
}

// sources leaves out what GitHub limits to harmless characters, unless it leads to an outsider's work.
var sources = [...]source{
	{"issue.title", freeText, nothing},
	{"issue.body", freeText, nothing},
	{"issue.number", harmless, thread},
	{"issue.url", harmless, thread},
	{"issue.html_url", harmless, thread},
	{"issue.pull_request.url", harmless, thread},
	{"issue.pull_request.html_url", harmless, thread},
	{"number", harmless, thread},
	{"pull_request.title", freeText, nothing},
	{"pull_request.body", freeText, nothing},
	{"pull_request.number", harmless, thread},
	{"pull_request.url", harmless, thread},
	{"pull_request.html_url", harmless, thread},
	{"pull_request.diff_url", harmless, thread},
	{"pull_request.patch_url", harmless, thread},
	{"pull_request.merge_commit_sha", harmless, commit},
	{"pull_request.head.sha", harmless, commit},
	{"pull_request.head.ref", oneLine, branch},
	{"pull_request.head.label", oneLine, branch},
	{"pull_request.head.repo.full_name", harmless, branch},
	{"pull_request.head.repo.clone_url", harmless, branch},
	{"pull_request.head.repo.html_url", harmless, branch},
	{"pull_request.head.repo.ssh_url", harmless, branch},
	{"pull_request.head.repo.owner.login", harmless, branch},
	{"pull_request.head.repo.default_branch", oneLine, nothing},
	{"pull_request.head.repo.description", freeText, nothing},
	{"pull_request.head.repo.homepage", oneLine, nothing},
	{"discussion.title", freeText, nothing},
	{"discussion.body", freeText, nothing},
	{"discussion.number", harmless, thread},
	{"discussion.html_url", harmless, thread},
	{"answer.body", freeText, nothing},
	{"comment.body", freeText, nothing},
	{"comment.diff_hunk", freeText, nothing},
	{"comment.path", freeText, nothing},
	{"comment.id", harmless, thread},
	{"comment.html_url", harmless, thread},
	{"review.body", freeText, nothing},
	{"review.commit_id", harmless, commit},
	{"changes.title.from", freeText, nothing},
	{"changes.body.from", freeText, nothing},
	{"commits.*.message", freeText, nothing},
	{"commits.*.author.name", oneLine, nothing},
	{"commits.*.author.email", oneLine, nothing},
	{"commits.*.committer.name", oneLine, nothing},
	{"commits.*.committer.email", oneLine, nothing},
	{"head_commit.message", freeText, nothing},
	{"head_commit.author.name", oneLine, nothing},
	{"head_commit.author.email", oneLine, nothing},
	{"head_commit.committer.name", oneLine, nothing},
	{"head_commit.committer.email", oneLine, nothing},
	{"merge_group.head_commit.message", freeText, nothing},
	{"merge_group.head_commit.author.name", oneLine, nothing},
	{"merge_group.head_commit.author.email", oneLine, nothing},
	{"pages.*.title", freeText, nothing},
	{"pages.*.page_name", oneLine, nothing},
	{"pages.*.summary", freeText, nothing},
	{"forkee.description", freeText, nothing},
	{"forkee.homepage", oneLine, nothing},
	{"forkee.default_branch", oneLine, nothing},
	{"workflow_run.display_title", freeText, nothing},
	{"workflow_run.head_branch", oneLine, nothing},
	{"workflow_run.path", oneLine, nothing},
	{"workflow_run.head_sha", harmless, commit},
	{"workflow_run.head_commit.id", harmless, commit},
	{"workflow_run.head_commit.message", freeText, nothing},
	{"workflow_run.head_commit.author.name", oneLine, nothing},
	{"workflow_run.head_commit.author.email", oneLine, nothing},
	{"workflow_run.head_commit.committer.name", oneLine, nothing},
	{"workflow_run.head_commit.committer.email", oneLine, nothing},
	{"workflow_run.head_repository.full_name", harmless, branch},
	{"workflow_run.head_repository.clone_url", harmless, branch},
	{"workflow_run.head_repository.description", freeText, nothing},
	{"workflow_run.pull_requests.*.number", harmless, thread},
	{"workflow_run.pull_requests.*.head.sha", harmless, commit},
	{"workflow_run.pull_requests.*.head.ref", oneLine, nothing},
	{"check_suite.head_branch", oneLine, nothing},
	{"check_suite.head_commit.message", freeText, nothing},
	{"check_run.check_suite.head_branch", oneLine, nothing},
	{"check_run.output.*", freeText, nothing},
	{"release.name", freeText, nothing},
	{"release.body", freeText, nothing},
	{"client_payload.*", freeText, nothing},
}

// match reports whether the path names the source or a part of it, or else an object that holds it.
func (s source) match(path string) (is, holds bool) {
	for pattern := s.path; pattern != ""; {
		if path == "" {
			return false, true
		}
		var want, got string
		want, pattern, _ = strings.Cut(pattern, ".")
		got, path, _ = strings.Cut(path, ".")
		if want != got && want != "*" && got != "*" {
			return false, false
		}
	}
	return true, false
}

// github returns a member of the github context.
func (e evaluator) github(name string) value {
	switch name {
	case "event":
		return value{text: unknown, context: "github.event"}
	case "event_name":
		if e.event != "" {
			return literal(e.event)
		}
	case "head_ref":
		return e.sourced("github.head_ref", source{"pull_request", oneLine, branch}, opaque())
	case "actor", "triggering_actor", "actor_id":
		if e.externallyTriggered {
			return value{text: unknown, role: outsideActor}
		}
	case "token":
		return value{text: unknown, credential: jobToken}
	case "workspace":
		return literal(workspace)
	case "action_path":
		if e.file.IsAction {
			return literal(actionFiles + e.file.Source.Dir())
		}
	case "event_path":
		return literal(eventFile)
	case "env", "path", "output":
		return literal(runnerFiles + name)
	}
	return opaque()
}

// eventField returns github.event.PATH.
func (e evaluator) eventField(path string) value {
	first, _, _ := strings.Cut(path, ".")
	switch {
	case path == "inputs":
		return e.rootInputs
	case path == "action":
		return value{text: unknown, oneOf: e.actions}
	case path == "workflow_run.head_branch" && e.namedBranch:
		return opaque()
	case path == "issue.number" && e.externallyTriggered:
		first = "sender" // Whoever opened the thread, the outsider has now written in it.
	case path == "label" && e.externallyTriggered && e.event != "", e.author(first) == absent:
		return value{context: "null"}
	}
	v := value{text: unknown, context: "github.event." + path}
	if e.author(first) == external {
		v = e.withOutsiderFacts(path, v)
	}
	for _, s := range sources {
		if is, _ := s.match(path); is {
			name := "github.event." + s.path
			if first != "*" {
				s.path = first
			}
			v = e.sourced(name, s, v)
		}
	}
	if len(v.taints) > 0 {
		v.context = ""
	}
	return v
}

// eventText returns every text in the object github.event.PATH, as toJSON shows it.
func (e evaluator) eventText(path string) value {
	v := opaque()
	for _, s := range sources {
		if _, holds := s.match(path); holds && s.shape > harmless {
			s.names = nothing
			v = either(v, e.sourced("github.event."+s.path, s, opaque()))
		}
	}
	return v
}

// sourced adds the source's taint to v, if the scenario lets an outsider choose it.
func (e evaluator) sourced(name string, s source, v value) value {
	first, _, _ := strings.Cut(s.path, ".")
	switch author := e.author(first); {
	case author == absent && v.context == "" && len(v.taints) == 0:
		return value{}
	case author >= insider:
		t := taint{source: name, shape: s.shape, names: s.names, confirmed: author == external}
		v.taints = v.taints.union(taints{t.via(e.at, name+" comes from outside the workflow")})
	}
	return v
}

// withOutsiderFacts adds what is known about a field, given that an outsider wrote its part of the event.
func (e evaluator) withOutsiderFacts(path string, v value) value {
	fork := strings.Contains(path, ".head.repo.") || strings.Contains(path, ".head_repository.")
	parent, name := "", path
	if i := strings.LastIndexByte(path, '.'); i >= 0 {
		parent, name = path[:i], path[i+1:]
	}
	isIdentity := name == "login" || name == "id"
	switch {
	case name == "author_association":
		v.role = association
		v.oneOf = []string{"none", "contributor", "first_timer", "first_time_contributor"}
	case fork && name == "fork":
		return yes.value()
	case fork && (isIdentity || name == "full_name" || strings.HasSuffix(name, "url")),
		isIdentity && strings.HasSuffix(parent, ".user") && !strings.Contains(parent, ".base."):
		v.role = outsider
	case path == "workflow_run.event":
		if v.oneOf = e.runEvents; v.oneOf == nil {
			v.oneOf = externalEvents()
		} else if len(v.oneOf) == 1 {
			return literal(v.oneOf[0])
		}
	case !e.externallyTriggered:
	case isIdentity && (parent == "sender" || strings.HasSuffix(parent, "actor")):
		v.role = outsideActor
	case path == "pull_request.merged":
		return no.value()
	case path == "pull_request.labels":
		// Only maintainers label pull requests. An issue's labels can come from its template.
		return object(map[string]value{})
	}
	return v
}

const fetchedThread = "an issue or pull request that the job fetches"

// fetched returns an issue, pull request or comment that the job asks GitHub for.
func (e evaluator) fetched() value {
	t := taint{source: fetchedThread, shape: freeText, names: thread, record: "data"}
	t.confirmed = (e.externallyAuthored || e.externallyTriggered) && e.event != "push" && e.event != ""
	return tainted(t.via(e.at, "the job fetches text that anyone can write"))
}

// field selects a lower-case member of an object from GitHub's API, and reports whether it is tainted.
func (t taint) field(name string) (taint, bool) {
	parent := t.record
	t.record = ""
	switch name {
	case "title", "body", "bodytext", "message", "messageheadline", "messagebody", "filename", "path", "patch":
		t.names = nothing
	case "number":
		t.shape = harmless
	case "headrefname", "head_ref":
		t.shape, t.names = oneLine, branch
	case "headrefoid", "head_sha", "merge_commit_sha":
		t.shape, t.names = harmless, commit
	case "ref", "label":
		t.shape, t.names = oneLine, branch
		return t, parent == "head"
	case "sha":
		t.shape, t.names = harmless, commit
		return t, parent == "head"
	case "full_name", "clone_url", "namewithowner":
		t.shape, t.names = harmless, branch
	case "*", "data", "items", "nodes", "edges", "node", "repository", "pullrequest", "issue", "head", "repo",
		"headrepository", "comments", "reviews", "commits", "commit", "files":
		t.record = name
	default:
		return t, false
	}
	return t, true
}
