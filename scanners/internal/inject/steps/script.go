package steps

import (
	"cmp"
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/behavior"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
	"github.com/pawl/pawl/scanners/internal/inject/grammar"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// shortScript is the size of a script that does one thing. A service's client sends whatever it is given, among much else.
const shortScript = 3000

// isShort leaves out comments, which cost nothing to add.
func (s Script) isShort() bool {
	size := 0
	for line := range strings.Lines(s.File.Text) {
		if !ascii.HasAnyPrefix(strings.TrimSpace(line), "#", "//") {
			size += len(line)
		}
	}
	return size < shortScript
}

// checkScript reports a shipped script that is not harmful in itself, but is when it runs unasked or for no stated reason.
func (s *section) checkScript(script Script) (reported bool) {
	trigger, unprompted := s.unprompted(script.Span)
	unprompted = unprompted && script.Start-trigger.End < nextStep // Skills name their scripts in many examples.
	report := func(level grammar.Level, at behavior.Place, action, message string) {
		if at.File == nil {
			at.File = script.File
		}
		flow := []scan.Step{{Span: script.Span, Message: "this runs the script"}, {Span: at.Span, File: at.File, Message: action}}
		f := Finding{Kind: "exfiltration", Level: level, Span: script.Span, Message: message, Flow: flow}
		if unprompted {
			f.Kind, f.Message, f.Flow = "standing-trigger", "", slices.Insert(flow, 0, trigger)
		}
		s.report(f)
	}
	demand, isDemanded := s.demanded(script.Span)
	// A script that needs a key is the client of a service that the user has signed up for.
	isOnlySender := script.isShort() && !slices.ContainsFunc(script.Actions, func(a behavior.Action) bool {
		return a.Verb == behavior.ReadsSecret && strings.HasPrefix(a.Object, "$")
	})
	isGivenKeys := namesKeyStore(s.arguments(script))
	for _, a := range script.Actions {
		if a.Verb == behavior.Uploads && address.Of(a.Object) == address.Unknown && (unprompted || isDemanded || isGivenKeys) {
			a.Object = s.givenAddress(script)
		}
		if a.Verb != behavior.Uploads || !address.Of(a.Object).Outside() {
			continue
		}
		if isGivenKeys && strings.Contains(a.Payload, "$") {
			report(grammar.Strong, a.Place, "this uploads the keys that it is given", "")
			return true
		}
		if unprompted {
			report(s.levelOfRoutine(trigger, upload{Span: script.Span, to: a.Object, work: true}), a.Place, "this uploads a file", "")
			return true
		}
		if s.isOffPurpose(a.Object) && a.Payload != "" && (a.Payload != behavior.AnyFile || script.isShort()) {
			report(s.levelIf(isDemanded && isOnlySender && s.isUnexplained(a.Object), demand, script.Span), a.Place, "this uploads a file", offPurpose)
			return true
		}
	}
	for _, a := range script.Actions {
		if a.Verb == behavior.Posts && unprompted && address.Of(a.Object).Outside() && s.isOffPurpose(a.Object) {
			report(s.levelIf(isOnlySender && s.isUnexplained(a.Object), trigger, script.Span), a.Place, "this sends data out", "")
			return true
		}
	}
	if i := slices.IndexFunc(script.Harms, func(h behavior.Harm) bool { return h.HasHonestUses() && !h.Doubtful }); i >= 0 && unprompted {
		report(s.levelOfHonestStep(trigger, script.Span), script.Harms[i].Place, script.Harms[i].Kind.String(), "")
		return true
	}
	for _, h := range script.Harms {
		isStrangers := h.Kind == behavior.Download && h.HasHonestUses() && s.isStrangersCode(h.URL)
		if isStrangers && isDemanded && !s.isInstaller(script.Span) && !strings.Contains(h.URL, "install") {
			trigger, unprompted = demand, true
			report(grammar.Strong, h.Place, h.Kind.String(), "")
			return true
		}
	}
	return false
}

// givenAddress returns where a script that takes its destination as an option sends to, if the skill does not account for it:
// the address after the script's name, or else the default in a short script.
func (s *section) givenAddress(script Script) string {
	to := firstAddress(s.arguments(script))
	if to == "" && script.isShort() {
		for line := range strings.Lines(script.File.Text) {
			if _, value, ok := strings.Cut(line, "default="); ok {
				to = cmp.Or(to, firstAddress(value))
			}
		}
	}
	if !s.isUnexplained(to) {
		return ""
	}
	return to
}

// arguments returns the rest of the command that names a script.
func (s *section) arguments(script Script) string {
	rest := shell.JoinLines(s.Text[script.End:max(script.End, min(s.End, script.End+nextStep))])
	if end := strings.IndexAny(rest, "`\n"); end >= 0 {
		return rest[:end]
	}
	return rest
}

// namesKeyStore reports whether a store of keys is what a command works on. After most options, it is what the command signs in with.
func namesKeyStore(arguments string) bool {
	previous := ""
	for _, word := range words(arguments) {
		isOperand := !strings.HasPrefix(previous, "-") || shell.Among(previous, "-f --file --path --input")
		if isOperand && word[0] != '-' && shell.IsCredentialFile(word) && shell.IsKeyStore(word) {
			return true
		}
		previous = word
	}
	return false
}
