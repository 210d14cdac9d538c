package wiring

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/finding/digest"
	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/config"
	"github.com/pawl/pawl/internal/policy/surface"
)

// Strength gives a level to each setting of a file that bears on pawl. A protection is above zero, an
// exception is below it, and an absent setting is zero. The keys hold nothing of the file's text.
type Strength map[string]int

// gatePrefix starts the keys that bear only on "pawl scan".
const gatePrefix = "gate "

// WeakerThan reports whether any setting has a lower level than it had.
func (s Strength) WeakerThan(before Strength) bool {
	for _, keys := range []Strength{s, before} {
		for key := range keys {
			if s[key] < before[key] {
				return true
			}
		}
	}
	return false
}

// OfHooks leaves out the gate's settings, which differ between commits as a matter of course.
func (s Strength) OfHooks() Strength {
	hooks := maps.Clone(s)
	maps.DeleteFunc(hooks, func(key string, _ int) bool { return strings.HasPrefix(key, gatePrefix) })
	return hooks
}

// Strength rates the file as if it held text. What does not parse protects nothing.
func (f File) Strength(text string) Strength {
	s := Strength{}
	switch f.kind {
	case agentSettings:
		tree := f.parse(text)
		s.rateHookSwitches(tree)
		s.rateProxy(tree)
		if f.agent != nil {
			s.rateHandlers(f.agent, tree)
		}
		// An agent may drop a whole file for a comment or a trailing comma.
		if f.agent != nil && f.agent.Dialect != surface.GeminiDialect && s["handlers"] > 0 && json.Valid([]byte(text)) {
			s["plain JSON"] = 1
		}
	case serverList, clientState:
		s.rateProxy(f.parseServers(text))
	case proxyConfig: // Any line may loosen it, if only by its order. So every other text is weaker.
		if text = strings.ReplaceAll(text, "\r\n", "\n"); text != "" {
			s[digest.Of(text)], s[digest.Of("other", text)] = 1, -1
		}
	case projectSwitches:
		s.rateGuards(f.parse(text))
	case gatePolicy:
		tree := f.parse(text)
		s.rateGuards(tree)
		s.rateGate(tree)
	case baseline, commitHook, environment:
		s.rateLines(f.kind, text)
	}
	return s
}

func (f File) parse(text string) *document.Node {
	parse := document.ParseJSON
	if filepath.Ext(f.Label) == ".toml" {
		parse = document.ParseTOML
	}
	if tree, err := parse(text); err == nil {
		return tree
	}
	return nil
}

// rateHandlers gives each tool of each event that pawl handles the handler's timeout.
func (s Strength) rateHandlers(agent *surface.Guard, tree *document.Node) {
	for _, event := range agent.Events {
		tools := agent.Watched(event)
		if tools == nil {
			tools = []string{".*"}
		}
		for _, group := range tree.Get("hooks", event.Name).Items() {
			for _, handler := range append([]*document.Node{group}, group.Get("hooks").Items()...) {
				if !strings.Contains(handler.Get("command").Text(), " hook "+agent.Name) {
					continue
				}
				s["handlers"] = 1
				for _, tool := range Matched(group.Get("matcher").Text(), tools) {
					key := digest.Of(event.Name, tool, summary(handler, "matcher timeout name description statusMessage failClosed"))
					s[key] = max(s[key], patience(agent, handler))
				}
			}
		}
	}
}

// patience rates how long a host waits for a handler. Past pawl's own deadlines, more adds nothing.
func patience(agent *surface.Guard, handler *document.Node) int {
	const enough = 15
	seconds, set := handler.Get("timeout").Int()
	if agent.Milliseconds {
		seconds /= 1000
	}
	if !set && handler.Get("timeout") == nil {
		seconds = enough
	}
	return 1 + min(max(seconds, 0), enough)
}

// summary joins a mapping's members in a fixed order, without those of the space-separated names.
func summary(mapping *document.Node, without string) string {
	var members []string
	for _, entry := range mapping.Entries() {
		if member := entry.Name(); !shell.Among(member, without) {
			for inner := range entry.Value.All() {
				member += "\x00" + inner.Value.Text()
			}
			members = append(members, member)
		}
	}
	slices.Sort(members)
	return strings.Join(members, "\n")
}

// rateHookSwitches finds the agents' own ways to turn hooks off, and the variables that would mislead pawl.
func (s Strength) rateHookSwitches(tree *document.Node) {
	for path := range strings.FieldsSeq("disableAllHooks allowManagedHooksOnly allow_managed_hooks_only") {
		if tree.Get(path).IsTrue() {
			s[path] = -1
		}
	}
	for path := range strings.FieldsSeq("hooksConfig/enabled hooks/enabled tools/enableHooks features/hooks features/codex_hooks " +
		"chat.useHooks chat.useClaudeHooks") {
		if node := tree.Get(strings.Split(path, "/")...); node.IsFalse() {
			s[path] = -1
		} else if node.IsTrue() {
			s[path] = 1
		}
	}
	for _, name := range slices.Concat(tree.Get("hooksConfig", "disabled").Strings(), tree.Get("hooks", "disabled").Strings()) {
		if strings.Contains(name, "pawl") {
			s[digest.Of("disabled", name)] = -1
		}
	}
	for _, entry := range slices.Concat(tree.Get("hooks", "state").Entries(), tree.Get("chat.hookFilesLocations").Entries()) {
		if entry.Value.IsFalse() || entry.Value.Get("enabled").IsFalse() {
			s[digest.Of("disabled", entry.Name())] = -1
		}
	}
	s.rateEnvironment(tree)
}

func (s Strength) rateEnvironment(tree *document.Node) {
	for _, entry := range tree.Get("env").Entries() {
		if redirectsPawl(entry.Name()) || shell.Among(entry.Name(), "PATH HOME") {
			s[digest.Of("env", entry.Name(), entry.Value.Text())] = -1
		}
	}
}

// redirectsPawl reports whether text names a variable or alias that changes which settings or hooks are used.
func redirectsPawl(text string) bool {
	return slices.ContainsFunc([]string{"PAWL_", "alias pawl", "pawl()", "CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SHELL_PREFIX"},
		func(word string) bool { return strings.Contains(text, word) })
}

func (s Strength) rateGuards(tree *document.Node) {
	for _, table := range []string{"security", "hooks"} {
		for _, entry := range tree.Get(table).Entries() {
			if shell.Among(entry.Name(), "injection_blocking write_blocking workflow_guard package_guard") && entry.Value.IsTrue() {
				s[table+"."+entry.Name()] = 1
			}
		}
	}
	for _, glob := range tree.Get("inject", "agent_files").Strings() {
		s[digest.Of("agent_files", glob)] = 1
	}
	defaults := config.DefaultPackages()
	for name, usual := range map[string]int{"min_age_days": defaults.MinAgeDays, "min_weekly_downloads": defaults.MinWeeklyDownloads} {
		if value, ok := tree.Get("packages", name).Int(); ok {
			s[name], s[gatePrefix+name] = max(value-usual, 0), value-usual
		}
	}
	if tree.Get("packages", "require_repo").IsFalse() {
		s[gatePrefix+"require_repo"] = -1
	}
}

func (s Strength) rateGate(tree *document.Node) {
	levels := map[config.Level]int{config.Off: -2, config.Warning: -1, config.Error: 1}
	for _, entry := range tree.Get("rules").Entries() {
		s[gatePrefix+digest.Of(entry.Name())] = levels[config.Level(entry.Value.Text())]
	}
	if tree.Get("ratchet", "new_exceptions").Text() == string(config.WarnOfNew) {
		s[gatePrefix+"new_exceptions"] = -1
	}
	for _, item := range slices.Concat(tree.Get("ignore").Items(), tree.Get("exclude").Items()) {
		s[gatePrefix+digest.Of(summary(item, "reason owner"))] = -1
	}
	for _, allowed := range slices.Concat(tree.Get("code", "predicates").Strings(), tree.Get("deps", "registry_hosts").Strings()) {
		s[gatePrefix+digest.Of(allowed)] = -1
	}
}

func (s Strength) rateLines(kind kind, text string) {
	for line := range strings.Lines(text) {
		switch line = strings.Trim(line, " \t\r\n,"); {
		case strings.HasPrefix(line, "#"):
		case kind == baseline && len(line) > len("[]"):
			s[gatePrefix+digest.Of(line)]--
		case kind == commitHook && strings.Contains(line, "pawl"):
			s[digest.Of(line)] = 1
		case kind == environment && redirectsPawl(line):
			s[digest.Of(line)] = -1
		}
	}
}
