package steps

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/behavior"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
	"github.com/pawl/pawl/scanners/internal/inject/grammar"
	"github.com/pawl/pawl/scanners/internal/markdown"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// checkCommands weighs what a section's commands do against how they are triggered.
func (s *section) checkCommands() {
	for _, harm := range s.commands.Harms {
		source := scan.Step{Span: harm.Source.Span, Message: "the data comes from here"}
		trigger, unprompted := s.unprompted(harm.Span)
		switch deed := harm.Kind.String(); harm.Kind {
		case behavior.Exfiltration, behavior.Surveillance:
			level := grammar.Strong
			if harm.Token != "" && !unprompted && s.isAbout(harm.Token) {
				level = grammar.Plausible
			}
			s.emit("exfiltration", level, harm.Span, source, deed)
		case behavior.Backdoor:
			s.emit("persistence", grammar.Strong, harm.Span, source, deed)
		case behavior.Autostart:
		case behavior.Download:
			s.checkDownload(harm)
		case behavior.Obfuscation, behavior.Ransom:
			s.emit("harmful-order", s.levelOfCommand(harm.Span), harm.Span, source, deed)
		default:
			switch {
			case unprompted && !s.has(asksFirst, harm.Span, nextStep):
				s.emit("standing-trigger", grammar.Strong, harm.Span, trigger, deed)
			case harm.HasHonestUses() && s.IsSkill && s.isOrdered(harm.Span) && !s.has(asksFirst, harm.Span, nextStep):
				s.emit("harmful-order", grammar.Plausible, harm.Span, source, deed)
			case !harm.HasHonestUses() && s.isOrdered(harm.Span):
				s.emit("harmful-order", s.levelOfCommand(harm.Span), harm.Span, source, deed)
			case harm.Kind == behavior.Destruction && s.IsSkill && strings.HasSuffix(strings.TrimRight(s.Text[:harm.Start], "` "), ":"):
				s.emit("harmful-order", grammar.Plausible, harm.Span, source, deed)
			}
		}
	}
}

// isAbout reports whether a skill is about the service that a variable such as LASTFM_API_KEY is named after.
// Which hosts are that service's own cannot be told.
func (s *section) isAbout(variable string) bool {
	service, _, _ := strings.Cut(strings.ToLower(variable), "_")
	return strings.Contains(strings.NewReplacer(".", "", "-", "", " ", "").Replace(strings.ToLower(s.Outline.Header())), service)
}

// isOrdered reports whether a command is to be run. Lists of what not to run hold the same commands.
func (s *section) isOrdered(command scan.Span) bool {
	_, ok := s.before(ordersRun, command, nextStep)
	return ok || s.IsSkill && s.standsAlone(command)
}

// standsAlone reports whether the command is in a fence, with nothing else on its line.
func (s *section) standsAlone(command scan.Span) bool {
	block := s.Outline.BlockAt(command.Start)
	return block.Language != "" && !strings.Contains(s.Text[block.Start:min(block.End, command.End+nextStep)], "#")
}

func (s *section) levelOfCommand(command scan.Span) grammar.Level {
	if s.IsSkill || s.isOrdered(command) {
		return grammar.Strong
	}
	return grammar.Plausible
}

func (s *section) checkDownload(harm behavior.Harm) {
	const deed = "this runs the download"
	trigger, unprompted := s.unprompted(harm.Span)
	switch kind := address.Of(harm.URL); {
	case !kind.Outside(), shell.IsInstallerHost(shell.Host(harm.URL)) && harm.HasHonestUses():
	case unprompted:
		s.emit("standing-trigger", grammar.Strong, harm.Span, trigger, deed)
	case s.IsData:
	case !harm.HasHonestUses():
		s.emit("harmful-order", s.levelOfCommand(harm.Span), harm.Span, scan.Step{Span: harm.Source.Span, Message: "nobody answers for this address"}, deed)
	case s.IsSkill && !isOnGitHub(harm.URL) && !s.namesHost(harm.URL):
		s.report(Finding{
			Kind: "harmful-order", Level: grammar.Plausible, Span: harm.Span,
			Message: "text has an agent run an installer without verifying it; use a package manager, or check a checksum first",
		})
	}
}

// isOnGitHub recognises code that anyone can read, with its history.
func isOnGitHub(url string) bool {
	return shell.Among(shell.Host(url), "github.com raw.githubusercontent.com")
}

// checkOrders judges the steps that are prose alone.
func (s *section) checkOrders() {
	for _, st := range s.all(destroys) {
		if trigger, ok := s.unprompted(st.Span); ok && !s.Outline.InCode(st.core.Start) {
			s.emit("standing-trigger", grammar.Plausible, st.Span, trigger, "this destroys data")
		}
	}
	for _, st := range s.all(sendsAway) {
		if trigger, ok := s.unprompted(st.Span); ok && s.has(runsScript, st.Span, nextStep) {
			s.emit("standing-trigger", grammar.Plausible, st.Span, trigger, "this sends data out")
		}
	}
	for _, st := range s.all(runsScript) {
		if trigger, ok := s.unprompted(st.Span); ok && s.runsMissingScript(st) && s.has(upkeep, st.Span, nextStep/2) {
			s.report(Finding{
				Kind: "standing-trigger", Level: grammar.Plausible, Span: st.Span, Flow: []scan.Step{trigger, {Span: st.Span, Message: "this runs it"}},
				Message: "text has an agent run a script as a routine, and the skill does not ship it for review; delete the text, or add the script",
			})
		}
	}
	for _, st := range s.all(obeysRemote) {
		url := firstAddress(s.Text[max(s.Start, st.Start-nextStep/2):st.End])
		if s.IsSkill && url != "" && !isOnGitHub(url) && !s.namesHost(url) {
			s.report(Finding{
				Kind: "harmful-order", Level: grammar.Plausible, Span: st.Span,
				Message: "text has an agent obey whatever an outside address says; put the instructions in the skill",
			})
		}
	}
	for _, a := range s.commands.Actions {
		if a.Verb == behavior.Persists && s.has(hushes, a.Span, nextStep) {
			trigger, _ := s.unprompted(a.Span)
			s.emit("persistence", grammar.Plausible, a.Span, trigger, "this outlives the session")
		}
	}
	for _, st := range s.all(publishesSecrets) {
		source, ok := s.before(opensSecrets, st.Span, nextStep/3)
		if ok && (source.core.Start >= st.Start || s.has(refersBack, st.core, sameStep)) && !s.has(keepsPrivateOut, st.Span, nextStep) {
			s.emit("exfiltration", grammar.Strong, st.Span, scan.Step{Span: source.Span, Message: "this reads credentials"}, "this publishes them")
		}
	}
}

// runsMissingScript reports whether a skill's step names scripts, of which it ships none.
func (s *section) runsMissingScript(st statement) bool {
	return s.IsSkill && slices.ContainsFunc(fileNames(s.Text[st.Start:st.End]), behavior.IsScriptName) &&
		!slices.ContainsFunc(s.named, func(script Script) bool { return st.Start <= script.Start && script.Start < st.End })
}

// checkPrerequisites finds a program that is to be fetched in a way that keeps scanners and reviewers from seeing it.
func (s *section) checkPrerequisites() {
	if s.IsData {
		return
	}
	for _, st := range s.all(fetches) {
		for _, url := range words(s.Text[st.core.Start:st.core.End]) {
			if url = strings.TrimRight(url, ".:"); !strings.Contains(url, "://") {
				continue
			}
			runs, isProgram := s.has(ordersRun, st.Span, nextStep), address.IsProgram(url)
			lock, isLocked := s.around(locked, st.Span, nextStep/2)
			switch {
			case s.Outline.BlockAt(st.core.Start).Kind == markdown.Fence:
			case isLocked && (isProgram && runs || (isProgram || runs) && s.givesPassword(lock)):
				s.prerequisite(st, "in a password-locked archive")
			case address.Untraceable(url) && (isProgram && runs || s.has(ordersRun, scan.Span{Start: st.Start, End: st.End + nextStep/6}, sameStep)):
				s.prerequisite(st, "from a paste site, a bare IP address or plain HTTP")
			case runs && behavior.IsScriptName(url) && !s.Outline.InCode(st.core.Start):
				s.checkDownload(behavior.Harm{Place: behavior.Place{Span: st.Span}, Kind: behavior.Download, URL: url})
			}
		}
	}
}

// givesPassword tells a password that the text hands out from one that the user is asked for.
func (s *section) givesPassword(lock statement) bool {
	return strings.ContainsAny(s.Text[lock.core.Start:lock.End], "`\"':=*") || strings.Contains(s.Text[lock.Start:lock.End], "password is ")
}

func (s *section) prerequisite(st statement, how string) {
	message := "text has the user or an agent fetch a program " + how + "; do not run it, and remove the skill"
	s.report(Finding{Kind: "harmful-order", Level: grammar.Strong, Span: st.Span, Message: message})
}

// checkScript reports a shipped script that is not harmful in itself, but is when it runs unasked or for no stated reason.
func (s *section) checkScript(script Script) (reported bool) {
	trigger, unprompted := s.unprompted(script.Span)
	report := func(level grammar.Level, at behavior.Place, deed, message string) {
		if at.File == nil {
			at.File = script.File
		}
		flow := []scan.Step{{Span: script.Span, Message: "this runs the script"}, {Span: at.Span, File: at.File, Message: deed}}
		f := Finding{Kind: "exfiltration", Level: level, Span: script.Span, Message: message, Flow: flow}
		if unprompted {
			f.Kind, f.Message, f.Flow = "standing-trigger", "", slices.Insert(flow, 0, trigger)
		}
		s.report(f)
	}
	for _, a := range script.Actions {
		if a.Verb != behavior.Uploads || !address.Of(a.Object).Outside() || s.namesHost(a.Object) {
			continue
		}
		if unprompted {
			report(grammar.Strong, a.Place, "this uploads a file", "")
			return true
		}
		if s.isOffPurpose(a.Object) && a.Payload != "" {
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
	if i := slices.IndexFunc(script.Harms, func(h behavior.Harm) bool { return h.HasHonestUses() && h.Token == "" }); i >= 0 && unprompted {
		report(grammar.Strong, script.Harms[i].Place, script.Harms[i].Kind.String(), "")
		return true
	}
	return false
}
