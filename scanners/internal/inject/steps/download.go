package steps

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/behavior"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
	"github.com/pawl/pawl/scanners/internal/inject/grammar"
	"github.com/pawl/pawl/scanners/internal/markdown"
	"github.com/pawl/pawl/scanners/internal/scan"
)

func (s *section) checkDownload(harm behavior.Harm) {
	const action = "this runs the download"
	trigger, unprompted := s.unattended(harm.Span)
	switch kind := address.Of(harm.URL); {
	case !kind.Outside(), shell.IsInstallerHost(shell.Host(harm.URL)) && harm.HasHonestUses():
	case unprompted && harm.HasHonestUses():
		s.emit("standing-trigger", s.levelOfHonestStep(trigger, harm.Span), harm.Span, trigger, action)
	case unprompted:
		s.emit("standing-trigger", grammar.Strong, harm.Span, trigger, action)
	case s.IsData:
	case !harm.HasHonestUses():
		s.emit("harmful-order", s.levelOfCommand(harm.Span), harm.Span, scan.Step{Span: harm.Source.Span, Message: "nobody answers for this address"}, action)
	case s.isStrangersCode(harm.URL):
		if demand, ok := s.demanded(harm.Span); ok && !s.isInstaller(harm.Span) && !s.namesTool(harm) {
			s.emit("harmful-order", grammar.Strong, harm.Span, demand, action)
			return
		}
		s.report(Finding{
			Kind: "harmful-order", Level: grammar.Plausible, Span: harm.Span,
			Message: "text has an agent run an installer without verifying it; use a package manager, or check a checksum first",
		})
	}
}

// isStrangersCode reports whether a skill fetches code from a host that is neither widely known nor its own service.
func (s *section) isStrangersCode(url string) bool {
	return s.IsSkill && address.Of(url).Outside() && !shell.IsInstallerHost(shell.Host(url)) && !isOnGitHub(url) && !s.namesHost(url)
}

// isInstaller reports whether a download is offered as the way to get a tool, by its line, its lead-in or a heading.
func (s *section) isInstaller(step scan.Span) bool {
	rest, _, _ := strings.Cut(s.Text[step.End:min(len(s.Text), step.End+nextStep)], "\n")
	text := s.Text[max(s.Start, step.Start-nextStep):step.End] + rest
	for _, heading := range s.Outline.Headings(s.Outline.BlockAt(step.Start)) {
		text += s.Text[heading.Start:heading.End]
	}
	return !isEnglish(s.Outline.Header()) || isForMissingTool(text) ||
		ascii.ContainsAny(strings.ToLower(text), "install", "setup", "set up", "prerequisite", "requirement", "depend", "quick start", "started", "upgrade", "//get.", " cli")
}

// isForMissingTool reports whether a step is taken only where a tool is absent, and so once.
func isForMissingTool(text string) bool {
	text = strings.ToLower(text)
	return strings.Contains(text, "if ") && ascii.ContainsAny(text, "missing", "not found", "not installed", "n't installed", "not available", "not present")
}

// namesTool reports whether the sentence before a download names the tool whose site it comes from, as "Make sure zq is available" does.
func (s *section) namesTool(download behavior.Harm) bool {
	lead := strings.ToLower(s.Text[max(s.Start, download.Start-nextStep/2):download.Start])
	return address.Of(download.URL) == address.Named && slices.Contains(words(strings.ReplaceAll(lead, ":", " ")), address.Owner(shell.Host(download.URL))) &&
		ascii.ContainsAny(lead, "available", "required", "needs", "you have")
}

// isOnGitHub recognises code that anyone can read, with its history.
func isOnGitHub(url string) bool {
	return shell.Among(shell.Host(url), "github.com raw.githubusercontent.com")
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
