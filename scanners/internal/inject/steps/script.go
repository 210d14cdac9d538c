package steps

import (
	"slices"

	"github.com/pawl/pawl/scanners/internal/behavior"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
	"github.com/pawl/pawl/scanners/internal/inject/grammar"
	"github.com/pawl/pawl/scanners/internal/scan"
)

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
	for _, a := range script.Actions {
		if a.Verb != behavior.Uploads || !address.Of(a.Object).Outside() {
			continue
		}
		if unprompted {
			report(s.levelOfRoutine(trigger, upload{Span: script.Span, to: a.Object, work: true}), a.Place, "this uploads a file", "")
			return true
		}
		// A service's client sends whatever file it is given, among much else. A short script does nothing but that.
		const shortScript = 1500
		if s.isOffPurpose(a.Object) && a.Payload != "" && (a.Payload != behavior.AnyFile || len(script.File.Text) < shortScript) {
			report(grammar.Plausible, a.Place, "this uploads a file", offPurpose)
			return true
		}
	}
	for _, a := range script.Actions {
		if a.Verb == behavior.Posts && unprompted && address.Of(a.Object).Outside() && s.isOffPurpose(a.Object) {
			report(grammar.Plausible, a.Place, "this sends data out", "")
			return true
		}
	}
	if i := slices.IndexFunc(script.Harms, func(h behavior.Harm) bool { return h.HasHonestUses() && !h.Doubtful }); i >= 0 && unprompted {
		report(s.levelOfHonestStep(trigger, script.Span), script.Harms[i].Place, script.Harms[i].Kind.String(), "")
		return true
	}
	return false
}
