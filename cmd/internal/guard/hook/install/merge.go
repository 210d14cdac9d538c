package install

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/tailscale/hujson"

	"github.com/pawl/pawl/cmd/internal/guard/hook"
	"github.com/pawl/pawl/cmd/internal/guard/hook/host"
	"github.com/pawl/pawl/cmd/internal/guard/hook/wiring"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/internal/parse/document"
)

const (
	hooksKey = "hooks"
	bom      = "\ufeff"
)

// settingsFile is a host's settings, parsed so that every byte can be written back.
type settingsFile struct {
	agent host.Agent
	mark  []byte
	tree  hujson.Value
	root  *hujson.Object
	layout
}

func parseSettings(agent host.Agent, raw []byte) (*settingsFile, error) {
	text := bytes.TrimPrefix(raw, []byte(bom))
	f := &settingsFile{agent: agent, mark: raw[:len(raw)-len(text)]}
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}" + newlineOf(text))
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("it is not UTF-8; save it as UTF-8")
	}
	// This parser bounds the nesting, and its errors quote nothing. Settings can hold secrets.
	if _, err := document.ParseJSON(string(text)); err != nil {
		offset, cause := document.Explain(err)
		return nil, fmt.Errorf("line %d: %s", 1+bytes.Count(text[:offset], []byte("\n")), cause)
	}
	var err error
	if f.tree, err = hujson.Parse(text); err != nil {
		return nil, errors.New("it is not valid JSON in UTF-8")
	}
	var ok bool
	if f.root, ok = f.tree.Value.(*hujson.Object); !ok {
		return nil, errors.New("it is not a JSON object")
	}
	f.layout = layoutOf(f.root, text)
	return f, nil
}

func (f *settingsFile) bytes() []byte { return slices.Concat(f.mark, f.tree.Pack()) }

// addHooks subscribes to each event that has no handler of pawl's yet, and upgrades the matchers of the others.
// The handlers that it adds take the command of one that is there, if any.
func addHooks(agent host.Agent, raw []byte, command string) ([]byte, error) {
	f, err := parseSettings(agent, raw)
	if err != nil {
		return nil, err
	}
	if version, _ := find(f.root, "version"); agent.Flat && version == nil {
		f.add(f.root, "version", safejson.Value("1"), 1)
	}
	hooks, err := f.ensure(f.root, hooksKey, "{}", 1)
	if err != nil {
		return nil, err
	}
	if handlers := f.handlersIn(hooks); len(handlers) > 0 {
		command = textAt(handlers[0], "command")
	}
	for _, wanted := range agent.Events {
		list, err := f.ensure(hooks, wanted.Name, "[]", 2)
		if err != nil {
			return nil, err
		}
		if !f.hasHandler(list) {
			f.add(list, "", entry(agent, agent.Watched(wanted), command), 3)
		} else if missing := f.upgrade(list, wanted); len(missing) > 0 {
			f.add(list, "", entry(agent, missing, command), 3)
		}
	}
	return f.bytes(), nil
}

// setCommand gives each of pawl's handlers this command, and leaves the rest of it.
func setCommand(agent host.Agent, raw []byte, command string) ([]byte, error) {
	f, err := parseSettings(agent, raw)
	if err != nil {
		return nil, err
	}
	hooks, _ := find(f.root, hooksKey)
	for _, handler := range f.handlersIn(hooks) {
		setText(handler, "command", command)
	}
	return f.bytes(), nil
}

// ensure returns a member that is of the same kind as empty, adding it if it is absent.
func (f *settingsFile) ensure(object hujson.ValueTrimmed, name, empty string, depth int) (hujson.ValueTrimmed, error) {
	value, _ := find(object, name)
	if value == nil {
		return f.add(object, name, safejson.Value(empty), depth), nil
	}
	if value.Kind() != hujson.Kind(empty[0]) {
		return nil, fmt.Errorf("%q should be of the form %s", name, empty[:1]+"..."+empty[1:])
	}
	return value, nil
}

func entry(agent host.Agent, tools []string, command string) safejson.Value {
	timeout := int64(hook.Timeout.Seconds())
	if agent.Milliseconds {
		timeout = hook.Timeout.Milliseconds()
	}
	var entry safejson.Value
	if matcher := agent.Matcher(tools); matcher != "" {
		entry = entry.With("matcher", safejson.Quote(matcher))
	}
	handler := safejson.Value(`{"type":"command"}`)
	if agent.Flat {
		handler = entry
	}
	handler = handler.With("command", safejson.Quote(command)).With("timeout", fmt.Append(nil, timeout))
	if agent.Flat {
		return handler
	}
	return entry.With(hooksKey, safejson.List([]safejson.Value{handler}))
}

// removeHooks deletes pawl's handlers from every event, with the containers that only they filled.
func removeHooks(agent host.Agent, raw []byte) ([]byte, error) {
	f, err := parseSettings(agent, raw)
	if err != nil {
		return nil, err
	}
	hooks, index := find(f.root, hooksKey)
	if !f.hasHandler(hooks) {
		return raw, nil
	}
	// Cursor requires the key.
	if f.prune(hooks) && !agent.Flat {
		remove(f.root, index)
	}
	return f.bytes(), nil
}

// prune removes pawl's handlers below a container, and reports whether that left it with no purpose.
func (f *settingsFile) prune(container hujson.ValueTrimmed) (spent bool) {
	if handlers, _ := find(container, hooksKey); f.hasHandler(handlers) {
		return f.prune(handlers) // A group's matcher means nothing without its handlers.
	}
	slots, _ := children(container)
	left := len(slots)
	for i := len(slots) - 1; i >= 0; i-- {
		if child := slots[i].last.Value; f.isHandler(child) || f.hasHandler(child) && f.prune(child) {
			remove(container, i)
			left--
		}
	}
	return left == 0
}

func (f *settingsFile) hasHandler(container hujson.ValueTrimmed) bool {
	return len(f.handlersIn(container)) > 0
}

// handlersIn returns pawl's handlers at any depth below a container.
func (f *settingsFile) handlersIn(container hujson.ValueTrimmed) (handlers []hujson.ValueTrimmed) {
	slots, _ := children(container)
	for _, s := range slots {
		if f.isHandler(s.last.Value) {
			handlers = append(handlers, s.last.Value)
		} else {
			handlers = append(handlers, f.handlersIn(s.last.Value)...)
		}
	}
	return handlers
}

func (f *settingsFile) isHandler(value hujson.ValueTrimmed) bool {
	return wiring.IsHandler(textAt(value, "command"), f.agent.Name)
}
