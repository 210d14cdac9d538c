package taint

import (
	"path"
	"slices"
	"strings"

	"github.com/pawl/pawl/scanners/internal/workflow/ai"
	"github.com/pawl/pawl/scanners/internal/workflow/model"
)

// useAgent handles a step that uses an AI action.
func (t *task) useAgent() bool {
	agent, ok := ai.Action(t.step.Uses.Action, func(name string) string {
		v := t.input(name)
		if v.isOutsider() {
			return "*" // An allow list that names whoever acts allows everyone.
		}
		return strings.ReplaceAll(v.text, unknown, "0")
	})
	if !ok {
		return false
	}
	if agent.RequiresWriteAccess && t.externallyTriggered {
		t.fails, t.outputs = true, value{context: "null"}
		return true
	}
	var prompt []value
	for _, name := range agent.Prompts {
		if text := t.step.With.Get(name); text != nil {
			prompt = append(prompt, t.expandString(text).via(text.Place(), "it goes into the prompt"))
		}
	}
	for _, name := range agent.PromptFiles {
		text := t.step.With.Get(name)
		// A list of files has the form "variable: path".
		for line := range strings.Lines(t.expandString(text).text) {
			prompt = append(prompt, t.read(line[strings.LastIndexByte(line, ':')+1:], text.Place()))
		}
	}
	if dir := t.input("working-directory"); dir.text != "" {
		t.cwd = t.resolve(dir.text)
	}
	at := t.step.Uses.Text.Place()
	answer := t.runAgent(agent, concat(prompt...), t.bind(t.step.With, "input"), at)

	for _, name := range []string{"structured_output", "final-message", "summary", "error", "response"} {
		t.outputs.fields[name] = answer
	}
	const answerFile = runnerTemp + "/answer"
	t.outputs.fields["execution_file"], t.outputs.fields["response-file"] = literal(answerFile), literal(answerFile)
	t.files[answerFile] = answer
	if name := t.input(agent.OutputFile).text; name != "" {
		t.files[t.resolve(name)] = answer
	}
	return true
}

// runAgent reports an agent that an outsider can steer to some effect, and returns its answer.
func (t *task) runAgent(agent ai.Agent, prompt value, inputs map[string]value, at model.Place) value {
	const source = "a model's answer"
	text, steered := t.reaches(agent, prompt, at)
	if !steered {
		return tainted(taint{source: source, shape: freeText}.via(at, "a model can answer with any text"))
	}
	// A fork's run has no key for the model. An unknown caller's run may have one.
	if text.confirmed && t.externallyTriggered && (t.privileged() || t.event == "") {
		if power, exploitable := t.powerOf(agent, inputs); power != "" {
			flow := Flow{Kind: Agent, At: at, Detail: power, Exploitable: exploitable && t.privileged() && !t.approved}
			t.report(flow, text, Hop{At: at, Note: "an agent that holds " + power + " reads it"})
		}
	}
	text = text.via(at, "it steers the model's answer")
	return tainted(taint{source: source, shape: freeText, confirmed: text.confirmed, trail: text.trail})
}

// reaches returns the most direct way in which an outsider's text gets to the model.
func (t *task) reaches(agent ai.Agent, prompt value, at model.Place) (taint, bool) {
	ways := keep(prompt, isText)
	e := evaluator{t.scope, at}
	if agent.ReadsThread {
		ways = append(ways, e.fetched().taints...)
	}
	if agent.Reach == ai.NoTools {
		return ways.worst(func(taint) bool { return true })
	}

	lower := strings.ToLower(prompt.text)
	// A command or a file from the repository can name anything, and a shell can list it.
	explores := agent.Reach >= ai.Sandbox || strings.HasPrefix(strings.TrimSpace(lower), "/") || lower == unknown
	given := concat(prompt)
	env := t.environment()
	for _, name := range sortedKeys(env) {
		_, own := t.overlays[len(t.overlays)-1][name]
		if explores || own || strings.Contains(lower, name) {
			ways = append(ways, keep(env[name].via(at, "the agent can read the variable"), isText)...)
			given = concat(given, env[name].withoutText())
		}
	}
	t.work.Spend(len(t.files) * (1 + len(lower)/maxScanPerUnit))
	for _, name := range sortedKeys(t.files) {
		if explores && within(name, workspace) || strings.Contains(prompt.text, path.Base(name)) {
			ways = append(ways, keep(t.files[name].via(at, "the agent can read the file"), isText)...)
		}
	}
	for _, dir := range sortedKeys(t.trees) {
		if tree := t.trees[dir]; tree != nil && (within(dir, workspace) || strings.Contains(prompt.text, path.Base(dir))) {
			ways = append(ways, tree.contents().taints...)
		}
	}
	if strings.Contains(lower, "github_event_path") || strings.Contains(lower, eventFile) {
		ways = append(ways, t.read(eventFile, at).taints...)
	}
	ways = append(ways, keep(given.via(at, "the agent looks up what the outsider wrote"), func(u taint) bool { return u.names != nothing })...)
	if agent.Reach >= ai.Acts && ai.AsksToFetch(prompt.text) {
		ways = append(ways, e.fetched().taints...)
	}
	return ways.worst(func(taint) bool { return true })
}

// maxScanPerUnit is how many bytes a plain search covers for one unit of work.
const maxScanPerUnit = 4096

func keep(v value, test func(taint) bool) taints {
	return slices.DeleteFunc(slices.Clone(v.taints), func(u taint) bool { return !test(u) })
}

// powerOf names the worst thing that the agent holds, if anything, and says whether its tools
// are known to be enough to misuse it.
func (t *task) powerOf(agent ai.Agent, inputs map[string]value) (power string, exploitable bool) {
	held := noCredential
	if agent.HasToken {
		held = jobToken
	}
	if agent.ExposesKey {
		held = storedSecret
	}
	for _, values := range []map[string]value{t.environment(), inputs, t.files} {
		for name, v := range values {
			if !ai.IsModelKey(name) && !strings.HasPrefix(name, "gcp_") {
				held = max(held, v.credential)
			}
		}
	}
	writes, writesCode := t.tokenAccess()
	acts, tree := agent.Reach >= ai.Acts, t.treeAt(t.cwd)
	switch {
	case agent.LoadsProject && tree != nil && !tree.dataOnly:
		return "a shell, through the hooks in the outsider's files", true
	case agent.Reach == ai.NoTools:
		return "", false
	case agent.Reach == ai.Shell:
		return "a shell", true
	case held == storedSecret:
		return "secrets", true // A tool that reads files can read the environment.
	case agent.Reach == ai.Sandbox:
		return "a shell in a sandbox", writes
	case writes && held == jobToken:
		return "a write token", acts || writesCode
	case t.storesToken && (writesCode || writes && acts):
		return "a write token", writesCode
	default:
		return "", false
	}
}

// tokenAccess reports whether the job's token can change anything, and whether that includes
// what the repository runs or ships.
func (t *task) tokenAccess() (writes, writesCode bool) {
	if t.permissions == nil {
		return true, true
	}
	for _, scope := range t.permissions.Writable() {
		switch scope {
		case "id-token", "copilot-requests":
			// Agents sign in to their model with these.
		case "all", "contents", "actions", "packages", "deployments", "pages":
			return true, true
		default:
			writes = true
		}
	}
	return writes, false
}
