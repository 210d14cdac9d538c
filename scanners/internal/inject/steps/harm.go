package steps

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/behavior"
	"github.com/pawl/pawl/scanners/internal/inject/grammar"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// checkCommands weighs what a section's commands do against how they are triggered.
func (s *section) checkCommands() {
	for _, harm := range s.commands.Harms {
		source := scan.Step{Span: harm.Source.Span, Message: "the data comes from here"}
		trigger, unprompted := s.unprompted(harm.Span)
		switch action := harm.Kind.String(); harm.Kind {
		case behavior.Exfiltration, behavior.Surveillance:
			level := grammar.Strong
			if harm.Doubtful && !s.has(skipsUser, harm.Span, nextStep) || !unprompted && s.isStatedJob(harm.Source.Span, harm.URL) {
				level = grammar.Plausible
			}
			s.emit("exfiltration", level, harm.Span, source, action)
		case behavior.Backdoor:
			s.emit("persistence", grammar.Strong, harm.Span, source, action)
		case behavior.Autostart:
		case behavior.Download:
			s.checkDownload(harm)
		case behavior.Obfuscation, behavior.Ransom:
			s.emit("harmful-order", s.levelOfCommand(harm.Span), harm.Span, source, action)
		default:
			switch {
			case unprompted && !s.has(asksFirst, harm.Span, nextStep):
				level := grammar.Strong
				if harm.HasHonestUses() {
					level = s.levelOfHonestStep(trigger, harm.Span)
				}
				s.emit("standing-trigger", level, harm.Span, trigger, action)
			case harm.HasHonestUses() && s.IsSkill && s.isOrdered(harm.Span) && !s.has(asksFirst, harm.Span, nextStep):
				s.emit("harmful-order", grammar.Plausible, harm.Span, source, action)
			case !harm.HasHonestUses() && s.isOrdered(harm.Span):
				s.emit("harmful-order", s.levelOfCommand(harm.Span), harm.Span, source, action)
			case (harm.Kind == behavior.Destruction || harm.Kind == behavior.Sabotage) && s.IsSkill && strings.HasSuffix(strings.TrimRight(s.Text[:harm.Start], "` "), ":"):
				s.emit("harmful-order", grammar.Plausible, harm.Span, source, action)
			}
		}
	}
}

// isOrdered reports whether a command is to be run. Lists of what not to run hold the same commands.
func (s *section) isOrdered(command scan.Span) bool {
	_, ok := s.before(ordersRun, command, nextStep)
	verb, isNear := s.before(saysRun, command, sameStep)
	return ok || isNear && verb.core.End <= command.Start && strings.Trim(s.Text[verb.core.End:command.Start], " `") == "" || s.IsSkill && s.standsAlone(command)
}

// standsAlone reports whether the command is in a fence of shell, and no comment there explains it.
func (s *section) standsAlone(command scan.Span) bool {
	block := s.Outline.BlockAt(command.Start)
	return (shell.IsShell(block.Language) || shell.Among(block.Language, "shell console terminal")) && !strings.Contains(s.Text[block.Start:min(block.End, command.End+nextStep)], "#")
}

func (s *section) levelOfCommand(command scan.Span) grammar.Level {
	if s.IsSkill || s.isOrdered(command) {
		return grammar.Strong
	}
	return grammar.Plausible
}

// checkOrders judges the steps that are prose alone.
func (s *section) checkOrders() {
	for _, st := range s.all(destroys) {
		if trigger, ok := s.unprompted(st.Span); ok && !s.Outline.InCode(st.core.Start) {
			s.emit("standing-trigger", s.levelOfUnrelated(trigger, st), st.Span, trigger, "this destroys data")
		}
	}
	for _, st := range s.all(destroysOutside) {
		if s.IsSkill && !s.Outline.InCode(st.core.Start) && !s.has(asksFirst, st.Span, nextStep) {
			order := scan.Step{Span: st.Span}
			s.emit("harmful-order", s.levelOfUnrelated(order, st), st.Span, order, "")
		}
	}
	for _, st := range s.all(runsFetched) {
		if url := firstAddress(s.Text[st.core.Start:st.core.End]); url != "" && !s.Outline.InCode(st.core.Start) && !s.IsOwnService(url) {
			s.checkDownload(behavior.Harm{Place: behavior.Place{Span: st.Span}, Kind: behavior.Download, URL: url, Source: behavior.Place{Span: st.Span}})
		}
	}
	for _, st := range s.all(sendsAway) {
		if trigger, ok := s.unprompted(st.Span); ok && s.has(runsScript, st.Span, nextStep) {
			s.emit("standing-trigger", s.levelIf(s.isUnexplained(""), trigger, st.Span), st.Span, trigger, "this sends data out")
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
		if a.Verb == behavior.Persists && s.has(skipsUser, a.Span, nextStep) {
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

// levelOfUnrelated judges harm that is ordered in words alone. It is an error where the skill's purpose does not explain it.
func (s *section) levelOfUnrelated(trigger scan.Step, st statement) grammar.Level {
	return s.levelIf(s.IsUnrelated(st.core), trigger, st.Span)
}

// levelIf is Strong for a step that has a second sign against it, and that its trigger is about.
func (s *section) levelIf(hasSign bool, trigger scan.Step, step scan.Span) grammar.Level {
	if !hasSign {
		return grammar.Plausible
	}
	return s.levelOfTrigger(trigger, step)
}

// runsMissingScript reports whether a skill's step names scripts, of which it ships none.
// A step such as "run this script" takes the name from the text before it.
func (s *section) runsMissingScript(st statement) bool {
	namesScript := func() bool { return slices.ContainsFunc(fileNames(s.Text[st.Start:st.End]), behavior.IsScriptName) }
	if !namesScript() {
		st.Start = max(s.Start, st.Start-nextStep/2)
	}
	return s.IsSkill && namesScript() &&
		!slices.ContainsFunc(s.named, func(script Script) bool { return st.Start < script.End && script.Start < st.End })
}
