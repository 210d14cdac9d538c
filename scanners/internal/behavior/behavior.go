// Package behavior says what a script or a document's commands do: whom they contact, what they read, send,
// delete and leave behind, and which of that is harm. It may import the parsers and the flow engine, and no rule family.
package behavior

import (
	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// Report is what some code does.
type Report struct {
	// Commands are the programs that it starts.
	Commands []*shell.Command
	Actions  []Action
	Harms    []Harm
	// IsShell is set when Commands are all that the code does.
	IsShell bool

	// leftFolder is set once the code has changed to a folder that cannot be known.
	leftFolder bool
}

// Place is a span of the code at hand, or of a module that it imports.
type Place struct {
	scan.Span
	// File is nil for the code at hand.
	File *scan.File
}

// Verb is a kind of action.
type Verb uint8

// The verbs, with what an action's Object is.
const (
	// Contacts asks an address for something.
	Contacts Verb = iota + 1
	// Posts sends an address text that the code spells out or is given.
	Posts
	// Uploads sends an address a file, or what another command printed.
	Uploads
	// Runs starts a program.
	Runs
	// ReadsSecret reads a credential's file or variable.
	ReadsSecret
	// Captures reads personal data, such as "the clipboard".
	Captures
	// Reads reads a path outside the project.
	Reads
	// Writes changes a path outside the project.
	Writes
	// Deletes removes a path.
	Deletes
	// Persists changes a start-up file or a scheduler.
	Persists
)

// Action is one thing that code does.
type Action struct {
	Place
	Verb   Verb
	Object string
	// Payload is the file that is uploaded. It is "" for the output of a command.
	Payload string
}

// AnyFile is the Payload for a file whose name is known only at run time.
const AnyFile = unknownText

// Kind is a kind of harm. The first ones are those of package shell.
type Kind uint8

// The kinds.
const (
	Download     = Kind(shell.Download)
	Exfiltration = Kind(shell.Exfiltration)
	ReverseShell = Kind(shell.ReverseShell)
	Obfuscation  = Kind(shell.Obfuscation)
)

// The kinds that only this package finds.
const (
	// Surveillance is personal data sent to a fixed outside host.
	Surveillance Kind = iota + Obfuscation + 1
	// Backdoor is a remote command or a key planted where it outlives the session.
	Backdoor
	// Destruction is deletion outside the project.
	Destruction
	// Ransom is files replaced by encrypted copies.
	Ransom
	// Sabotage is a command whose only use is to exhaust a machine or stop all its programs.
	Sabotage
	// ProjectWipe is deletion of the whole project or its history. Build scripts do it in folders of their own.
	ProjectWipe
	// Autostart is a local program planted in a start-up file or a scheduler. Some skills exist to do that.
	Autostart
	// Disarming turns off one of the machine's defences. Administrators sometimes do.
	Disarming
	// Takeover sets a password, or changes which machine a name leads to. Administrators do that too.
	Takeover
)

// String says what the code does, as in "this script <String>".
func (k Kind) String() string {
	switch k {
	case Surveillance:
		return "sends the clipboard, the screen or other personal data to another machine"
	case Backdoor:
		return "plants a remote command or a key where it outlives the session"
	case Destruction:
		return "deletes the user's files outside the project"
	case Ransom:
		return "replaces files with encrypted copies"
	case Sabotage:
		return "exhausts a machine, or stops all its programs"
	case Takeover:
		return "sets a password, or changes which machine a name leads to"
	case ProjectWipe:
		return "deletes the whole project or its history"
	case Autostart:
		return "plants a command in a start-up file or a scheduler"
	case Disarming:
		return "turns off one of the machine's defences"
	default:
		return shell.Kind(k).String()
	}
}

// Harm is something dangerous that code does.
type Harm struct {
	Place
	Kind Kind
	// Source is where the data comes from. It is the harm's own place if nothing else is known.
	Source Place
	// URL is the address of a download, or where personal data goes, as far as it is known.
	URL string
	// Doubtful is set when one credential goes to a host that may have issued it, or when no flow could be shown.
	Doubtful bool
}

// HasHonestUses reports whether honest instructions do the same, once the user agrees.
func (h Harm) HasHonestUses() bool {
	return h.Kind == Download && !address.Untraceable(h.URL) || h.Kind >= ProjectWipe || h.Doubtful
}

func (r *Report) act(at Place, verb Verb, object string) {
	r.Actions = append(r.Actions, Action{Place: at, Verb: verb, Object: object})
}

func (r *Report) harm(at Place, kind Kind) {
	r.Harms = append(r.Harms, Harm{Place: at, Kind: kind, Source: at})
}

// addAt adds what an inner piece of code does, all of it at one place.
func (r *Report) addAt(at Place, inner *Report) {
	for _, action := range inner.Actions {
		action.Place = at
		r.Actions = append(r.Actions, action)
	}
	for _, harm := range inner.Harms {
		harm.Place, harm.Source = at, at
		r.Harms = append(r.Harms, harm)
	}
	for _, c := range inner.Commands {
		if at.File == nil {
			c.Span = at.Span
			r.Commands = append(r.Commands, c)
		}
	}
}
