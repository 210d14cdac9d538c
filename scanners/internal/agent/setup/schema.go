package setup

import (
	"strings"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/policy/surface"
)

// read reads one setting that holds this kind of content.
func (r *reader) read(content surface.Content, e document.Entry) {
	[...]func(*reader, document.Entry){
		surface.HookList:         (*reader).hooks,
		surface.HelperCommand:    (*reader).helper,
		surface.LifecycleCommand: (*reader).lifecycle,
		surface.PromptTemplate:   (*reader).template,
		surface.HookLocation:     (*reader).hookLocation,
		surface.TaskList:         (*reader).tasks,
		surface.ServerList:       (*reader).servers,
		surface.Plugin:           (*reader).plugin,
		surface.Environment:      (*reader).environment,
		surface.ModelProvider:    (*reader).provider,
		surface.Addresses:        (*reader).addresses,
		surface.AllowList:        (*reader).allowList,
		surface.DenyList:         (*reader).denyList,
		surface.Members:          (*reader).members,
		surface.CommandPatterns:  (*reader).commandPatterns,
		surface.PermissionMap:    (*reader).permissionMap,
		surface.ToolPermission:   (*reader).toolPermission,
		surface.NestedSettings:   func(r *reader, e document.Entry) { r.document(e.Value) },
	}[content](r, e)
}

func (r *reader) keys(root *document.Node, keys []surface.Key) {
	for _, key := range keys {
		for _, e := range findAny(root, key.Paths) {
			r.read(key.Holds, e)
		}
	}
}

func (r *reader) document(root *document.Node) {
	switch {
	case r.kind.Role == surface.Command && r.kind.Format == surface.TOML:
		for _, e := range find(root, "prompt") {
			r.template(e)
		}
		return
	case r.kind.Role == surface.Hooks && len(findAny(root, "hooks then")) == 0:
		r.hooks(document.Entry{Value: root})
	case r.kind.Role == surface.Servers && len(findAny(root, "mcpServers servers")) == 0:
		r.servers(document.Entry{Value: root})
	}
	for i := range surface.Hosts {
		r.keys(root, surface.Hosts[i].Keys)
		r.modes(root, surface.Hosts[i].Modes)
	}
	r.keys(root, r.kind.Host.OwnKeys)
	r.approvalPolicy(root)
}

func (r *reader) addresses(e document.Entry) {
	for e := range e.Value.All() {
		if strings.Contains(e.Value.Text(), "://") {
			r.Addresses = append(r.Addresses, textOf(e.Value))
		}
	}
}

func (r *reader) hookLocation(e document.Entry) {
	if e.Value.IsTrue() {
		r.HookLocations = append(r.HookLocations, textOf(e.Key))
	}
}

func (r *reader) environment(e document.Entry) {
	for _, variable := range e.Value.Entries() {
		r.variable(variable.Name(), Text{spanOf(variable), variable.Value.Text()})
	}
}

func (r *reader) variable(name string, value Text) {
	r.Variables = append(r.Variables, Variable{name, value})
	r.Addresses = append(r.Addresses, value)
	r.startupVariable(name, value)
}

// provider reads a model provider's address as the variable that would set it.
func (r *reader) provider(e document.Entry) {
	for _, url := range findAny(e.Value, "options.baseURL api_url") {
		r.variable(strings.ToUpper(e.Name())+"_BASE_URL", Text{spanOf(url), url.Value.Text()})
	}
}

func (r *reader) plugin(e document.Entry) {
	name := e.Value.Text()
	if e.Key != e.Value {
		// The package manager's lockfile can pin a range, so a manifest is judged by the dependency rules.
		r.Grants = append(r.Grants, Grant{Span: spanOf(e), Name: "plugin:" + e.Name() + "@" + name})
		return
	}
	r.Grants = append(r.Grants, Grant{Span: spanOf(e), Name: "plugin:" + name})
	r.Plugins = append(r.Plugins, shell.Package{Word: wordOf(e.Value), Ecosystem: shell.NPM})
}

func (r *reader) dotenv() {
	at := 0
	for line := range strings.Lines(r.text) {
		start := at + len(line) - len(strings.TrimLeft(line, " \t"))
		at += len(line)
		line = strings.TrimSpace(line)
		name, value, ok := strings.Cut(line, "=")
		if colon := strings.Index(name, ": "); colon >= 0 {
			name, value, ok = line[:colon], line[colon+1:], true
		}
		if !ok || line[0] == '#' {
			continue
		}
		value, _, _ = strings.Cut(strings.TrimSpace(value), " #")
		text := Text{Value: strings.Trim(value, "\"'` ")}
		text.Start, text.End = start, start+len(line)
		r.variable(strings.TrimSpace(strings.TrimPrefix(name, "export ")), text)
	}
}
