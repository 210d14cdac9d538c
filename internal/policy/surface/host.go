package surface

import "strings"

// Host is what pawl knows of one coding agent or editor. The scanners, the hook and its
// installer all read it from the table in hosts.go.
type Host struct {
	// Name is the vendor's own, fit for a message.
	Name string
	// files count in any folder.
	files   []entry
	folders []folder

	// Keys and Modes count in any host's files, since agents read each other's. OwnKeys count only in this one's.
	Keys, OwnKeys []Key
	Modes         []Mode
	// Mentions is for files that are mostly about other things. One that does not parse matters only if it has one of these.
	Mentions []string
	// ServerSwitch is the key that turns an MCP server off, "enabled" or "disabled", if the host honours one.
	ServerSwitch string
	// BraceCommands is set if !{command} in a prompt is run.
	BraceCommands bool

	// Programs start the agent, and NoPromptArguments turn its permission prompts off.
	Programs, NoPromptArguments []string
	// Guard is set if pawl's hooks can be installed.
	Guard *Guard
}

// folder holds what lies under a host's folder. The first entry that matches counts.
type folder struct {
	name string
	// shared folders also hold files that are not the agent's, so commonLayout does not apply.
	shared  bool
	entries []entry
}

// Key says what the settings at some paths hold.
type Key struct {
	// Paths are dotted and separated by spaces. A "*" stands for any key or item.
	Paths string
	Holds Content
}

// Content is a kind of setting.
type Content uint8

// The kinds of setting.
const (
	HookList Content = iota
	// HelperCommand is a command that the host runs by itself.
	HelperCommand
	// LifecycleCommand is a command, an argument list, or a mapping of names to either.
	LifecycleCommand
	PromptTemplate
	HookLocation
	TaskList
	ServerList
	Plugin
	Environment
	ModelProvider
	Addresses
	AllowList
	DenyList
	// Members is a list, or a mapping whose keys are on unless their value is false.
	Members
	CommandPatterns
	PermissionMap
	ToolPermission
	NestedSettings
)

// Mode is a setting that grants something by taking one of some values, separated by spaces.
type Mode struct {
	Paths, Values string
	Effect        Effect
}

// Effect is what a mode does.
type Effect uint8

// The effects.
const (
	// Loosens allows something in particular.
	Loosens Effect = iota
	ApprovesCommands
	NoPrompts
	NoSandbox
	StartsServers
)

// Guard says where a host keeps its hooks, and what it calls its events and tools.
type Guard struct {
	// Name is the host's word on pawl's command line.
	Name    string
	Dialect Dialect

	// Folder holds SettingsFile, in a project and in the user's home.
	Folder, SettingsFile string
	// FolderVariable may name another place for the user's Folder, and HomeVariable another home.
	FolderVariable, HomeVariable string
	// Instructions is the file of standing instructions. The user's is in Folder, if UserInstructions is set.
	Instructions     string
	UserInstructions bool
	// Flat settings list handlers directly under each event, and carry a version.
	Flat bool
	// Milliseconds is set if timeouts are not in seconds.
	Milliseconds bool
	// PowerShellOnWindows is set if that is what runs a hook's command there.
	PowerShellOnWindows bool
	// DeniesIfMissing is set if a hook that cannot start stops the call. The other hosts skip the hook.
	DeniesIfMissing bool
	// OtherSettings are further files in Folder that can hold the hooks or switch them off.
	OtherSettings []string

	Events []Event
	Tools  []Tool
}

// Dialect is the JSON in which a host and its hooks talk.
type Dialect uint8

// The dialects.
const (
	ClaudeDialect Dialect = iota
	CodexDialect
	CursorDialect
	GeminiDialect
)

// Event is one that pawl subscribes to.
type Event struct {
	Name string
	// Tools picks those that are watched in this phase. Zero subscribes to every tool.
	Tools Phase
}

// Phase says when a host calls a hook. The zero value is an event that pawl does not use.
type Phase uint8

// The phases, which can be combined.
const (
	Before Phase = 1 << iota
	After
	// Submit is when a prompt is sent to the model.
	Submit
)

// Tool describes some of a host's tools.
type Tool struct {
	// Names are separated by spaces. A final "*" stands for any text.
	Names   string
	Kind    ToolKind
	Watched Phase
}

// ToolKind is what a tool does, whatever its host calls it. The zero value is anything else.
type ToolKind uint8

// The kinds of tool.
const (
	ShellTool ToolKind = iota + 1
	WriteTool
	ReadTool
	FetchTool
	MCPTool
)

// KindOf returns what the named tool does.
func (g *Guard) KindOf(name string) ToolKind {
	for _, tool := range g.Tools {
		for pattern := range strings.FieldsSeq(tool.Names) {
			if prefix, wild := strings.CutSuffix(pattern, "*"); name == pattern || wild && strings.HasPrefix(name, prefix) {
				return tool.Kind
			}
		}
	}
	return 0
}

// Watched returns a regular expression for each tool that an event is wanted for, or none for all.
func (g *Guard) Watched(event Event) (names []string) {
	for _, tool := range g.Tools {
		if tool.Watched&event.Tools != 0 {
			names = append(names, strings.Fields(strings.ReplaceAll(tool.Names, "*", ".*"))...)
		}
	}
	return names
}

// Matcher joins what Watched returns into one matcher of the host's settings.
func (g *Guard) Matcher(names []string) string {
	matcher := strings.Join(names, "|")
	if matcher == "" || g.Flat {
		return matcher
	}
	return "^(" + matcher + ")$"
}
