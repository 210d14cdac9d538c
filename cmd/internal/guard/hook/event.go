package hook

import (
	"cmp"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
	"github.com/pawl/pawl/internal/policy/surface"
)

// A Host translates between one coding agent's wire format and the guards.
type Host interface {
	// Decode reads a payload, from which any member may be missing.
	Decode(payload safejson.Value) Event
	// Encode returns what to print on standard output, or nil for nothing.
	Encode(event Event, verdict Verdict) safejson.Value
}

// Event is one tool call or prompt, in no host's terms.
type Event struct {
	// Name is the host's own name for the event.
	Name  string
	Phase surface.Phase
	Tool  surface.ToolKind

	Conversation string
	Subagent     bool
	// Dir is where the tool runs, and Projects are the folders that the agent was opened on.
	Dir      string
	Projects []string
	// DirUncertain is set if the agent may have chosen another Dir, which the host does not report.
	DirUncertain bool

	// Prompt is the part of a prompt that the user typed.
	Prompt string
	// Command is the script that the tool runs. PowerShell is set if that may be its language.
	Command    string
	PowerShell bool
	// InputUnchecked is set if the agent can later type into the command, with no event.
	InputUnchecked bool
	// Writes are the changes that the arguments spell out, and Targets the paths that may change in any other way.
	Writes  []Write
	Targets []string
	// Path is the file that a ReadTool reads.
	Path string
	// URLs are what the tool opens, and Uploads the files that it sends.
	URLs, Uploads []string
	// Arguments are the tool's input, as it was sent.
	Arguments safejson.Value
	// Result is what the tool returned, or is about to. With ResultOnDisk, it is the file at Path.
	Result       safejson.Value
	ResultOnDisk bool

	// What the host can do with the answer to this event.
	CanAdvise, CanAsk, CanWithhold bool
}

// Write is a change to one file. With neither Text nor Edits it may be a deletion.
type Write struct {
	Path string
	// Text is the whole new file, or with Partial some of it.
	Text    string
	Partial bool
	Edits   []Edit
}

// Edit replaces one text with another.
type Edit struct {
	Old, New string
}

// Action is what a host should do about a call. The zero value is to carry on in silence.
type Action uint8

// The actions, mildest first.
const (
	Advise Action = iota + 1
	// Ask leaves the call to the user.
	Ask
	// Refuse stops a call beforehand, or withholds its result afterwards.
	Refuse
	// Forbid is Refuse with exit status 2, which blocks whatever else a host understands.
	Forbid
)

// Verdict is the guards' answer. Its texts hold nothing of what was judged.
type Verdict struct {
	Action Action
	// Message is for the agent.
	Message string
	// Notice is for the user, about pawl's own settings.
	Notice string

	// problem is trouble that did not keep the call from being judged.
	problem error
}

func verdict(action Action, message string) Verdict {
	return Verdict{Action: action, Message: "pawl: " + message}
}

// and keeps the stronger action and both messages, the stronger one's first.
func (v Verdict) and(w Verdict) Verdict {
	if w.Action > v.Action {
		v, w = w, v
	}
	if w.Message != "" {
		v.Message += "\n" + w.Message
	}
	v.problem = cmp.Or(v.problem, w.problem)
	v.Notice = strings.TrimSpace(v.Notice + "\n" + w.Notice)
	return v
}
