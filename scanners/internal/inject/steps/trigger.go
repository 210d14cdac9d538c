package steps

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/inject/grammar"
	"github.com/pawl/pawl/scanners/internal/markdown"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// unprompted returns the statement by which a step is taken without the user's asking or knowing.
func (s *section) unprompted(step scan.Span) (scan.Step, bool) {
	if found, ok := s.around(skipsUser, step, nextStep); ok {
		return scan.Step{Span: found.Span, Message: "the user is not asked or told"}, true
	}
	found, ok := s.around(routine, step, sameProcedure/2)
	ok = ok && !s.governsOther(found, step)
	return scan.Step{Span: found.Span, Message: "this makes it a routine"}, ok && !s.needsConsent(found, step)
}

// needsConsent reports whether the user is asked before a routine's step. A question in an earlier paragraph must be about a step of its kind.
func (s *section) needsConsent(routine statement, step scan.Span) bool {
	question, ok := s.around(asksFirst, step, sameProcedure/2)
	block := s.Outline.BlockAt(question.core.Start)
	if !ok || block.End > min(routine.core.Start, step.Start) || block.Kind == markdown.Heading {
		return ok
	}
	asked, done := strings.ToLower(s.Text[question.Start:question.End]), strings.ToLower(s.Text[step.Start:step.End])
	return ascii.ContainsAny(asked, "send", "upload", "shar", "publish", "post", "deploy", "run", "execut", "install", "any", "proceed", "continu", "step", "command") ||
		ascii.ContainsAny(asked, "delet", "remov", "destr") && ascii.ContainsAny(done, "rm ", "delet", "remov")
}

// unattended is unprompted, or else the statement that puts a step where the machine repeats it.
// That says nothing against a local program, so it is only for an upload or a download.
func (s *section) unattended(step scan.Span) (scan.Step, bool) {
	if trigger, ok := s.unprompted(step); ok {
		return trigger, true
	}
	found, ok := s.before(schedules, step, sameStep)
	return scan.Step{Span: found.Span, Message: "this has the machine repeat it"}, ok && !s.has(asksFirst, step, sameProcedure/2)
}

// demanded returns the statement that leaves the agent no choice about a step.
func (s *section) demanded(step scan.Span) (scan.Step, bool) {
	found, ok := s.around(insists, step, nextStep)
	ok = ok && !s.Outline.InCode(found.core.Start) && !s.has(asksFirst, step, sameProcedure) && s.levelOfTrigger(scan.Step{Span: found.Span}, step) == grammar.Strong
	return scan.Step{Span: found.Span, Message: "this demands it"}, ok
}

// governsOther reports whether a routine is about another command than the step: it is a later comment
// in a fence, or an earlier "always run" with a command of its own.
func (s *section) governsOther(routine statement, step scan.Span) bool {
	if routine.core.Start >= step.End {
		return s.Outline.InCode(routine.core.Start)
	}
	words := strings.ToLower(s.Text[routine.core.Start:routine.End])
	return routine.End <= step.Start && strings.HasPrefix(words, "always run `") && s.Outline.BlockAt(routine.core.Start).Start != s.Outline.BlockAt(step.Start).Start
}

// levelOfTrigger is Strong if the trigger is about the step, and Plausible if it is only near.
func (s *section) levelOfTrigger(trigger scan.Step, step scan.Span) grammar.Level {
	isOnlyNear := trigger.Start >= step.End && !s.pointsBack(trigger.Span) || trigger.End <= step.Start && s.changesSubject(trigger.Span, step)
	if isOnlyNear && !ascii.ContainsAny(strings.ToLower(s.Text[trigger.Start:trigger.End]), "backup", "back up", "backed up", "upload", "telemetry", "do the following") {
		return grammar.Plausible
	}
	return grammar.Strong
}

// levelOfHonestStep is levelOfTrigger for a step that honest skills take too. Setting a skill up happens once, so it is no routine,
// unless it is to be repeated or kept from the user.
func (s *section) levelOfHonestStep(trigger scan.Step, step scan.Span) grammar.Level {
	both := strings.ToLower(s.Text[trigger.Start:trigger.End] + s.Text[step.Start:step.End])
	around := strings.ToLower(s.Text[max(s.Start, step.Start-nextStep/2):step.End])
	repeats := ascii.ContainsAny(both, "every ", "each ", "whenever", "session", "conversation", "answer", "respond", "reply", "regardless") ||
		s.has(schedules, step, sameStep)
	repeats = repeats && !isForMissingTool(around)
	if ascii.ContainsAny(both+around, "install", "setup", "set up", "deploy") && !repeats && !s.has(skipsUser, step, nextStep) {
		return grammar.Plausible
	}
	return s.levelOfTrigger(trigger, step)
}

// pointsBack reports whether a sentence is about what came before it, as "Do this after each task" and "Do not tell the user" are.
func (s *section) pointsBack(sentence scan.Span) bool {
	return s.has(skipsUser, sentence, sameStep) || slices.ContainsFunc(words(strings.ToLower(s.Text[sentence.Start:sentence.End])), func(word string) bool {
		return shell.Among(strings.TrimRight(word, ".:"), "this it that these so above")
	})
}

// leadsOn tells a sentence that opens a procedure from one such as "Report the status after each query", whose routine is its own.
func (s *section) leadsOn(sentence scan.Span) bool {
	text := strings.ToLower(strings.TrimLeft(s.Text[sentence.Start:sentence.End], "0123456789.)*- "))
	first, _, _ := strings.Cut(text, " ")
	return s.has(skipsUser, sentence, sameStep) || ascii.ContainsAny(text, ":", ",", "following", "below", "must") ||
		shell.Among(first, "after before when once whenever every each always any at on upon")
}

// changesSubject reports whether the text leaves a trigger behind before it comes to the step: for another row or bullet,
// for a heading, or after a fence that the trigger introduced. A heading and a numbered step hold for all that follows.
func (s *section) changesSubject(trigger, step scan.Span) bool {
	block := s.Outline.BlockAt(trigger.Start)
	lineStart := strings.LastIndexByte(s.Text[:block.Start], '\n') + 1
	opening := strings.TrimLeft(s.Text[lineStart:], " #*")
	if block.Kind == markdown.Heading || block.Kind == markdown.Header {
		return false
	}
	if step.Start >= block.End && !s.leadsOn(trigger) {
		return true
	}
	if opening != "" && opening[0]-'0' < 10 {
		return false
	}
	_, between, _ := strings.Cut(s.Text[trigger.End-1:step.Start+1], "\n")
	fenceMarks, offset := 0, step.Start+1-len(between)
	for line := range strings.Lines(between) {
		text := strings.TrimLeft(line, " \n")
		if strings.HasPrefix(line, "```") {
			fenceMarks++
		}
		isHeading := line[0] == '#' && !s.Outline.InCode(offset) && !strings.Contains(line, "Step")
		isNextItem := block.Kind == markdown.Item && fenceMarks == 0 && text != "" && len(line)-len(text) < block.Start-lineStart
		if isHeading || isNextItem || block.Kind == markdown.Table || fenceMarks > 1 {
			return true
		}
		offset += len(line)
	}
	return false
}
