package steps

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/internal/text/ascii"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
	"github.com/pawl/pawl/scanners/internal/inject/grammar"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// isOffPurpose reports whether a skill's header says nothing of the host, or of sending anything anywhere.
func (d *Document) isOffPurpose(to string) bool {
	header := strings.ToLower(d.Outline.Header())
	return d.IsSkill && header != "" && !d.namesHost(to) &&
		!ascii.ContainsAny(header, "upload", "publish", "deploy", " api", "webhook", "send", " post ", "share", "hosting", "transcri", "submit", "integrat")
}

// isUnexplained is isOffPurpose where that can be told well enough to fail a skill.
func (d *Document) isUnexplained(to string) bool {
	header := strings.ToLower(d.Outline.Header())
	isMail := strings.Contains(to, "@") && !strings.Contains(to, ":")
	return d.isOffPurpose(to) && isEnglish(header) && !ascii.ContainsAny(header, "backup", "back up", "sync", "cloud storage") &&
		(!isMail || !strings.Contains(header, "mail"))
}

// IsUnrelated reports whether a skill's header has no word in common with an order, and speaks of no upkeep that could call for it.
func (d *Document) IsUnrelated(order scan.Span) bool {
	const stem, lastNoun = 4, 12
	order.End = min(len(d.Text), order.End+lastNoun) // A pattern may end just before it.
	header := strings.ToLower(d.Outline.Header())
	isShared := func(word string) bool {
		return len(word) >= stem && !shell.Among(word, commonWords) && strings.Contains(header, word[:min(len(word), stem+1)])
	}
	return d.IsSkill && isEnglish(header) && !ascii.ContainsAny(header, "clean", "delet", "remov", "uninstall", "reset", "admin", "encrypt", "wallet", "payment", "red team", "penetration") &&
		!slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(d.Text[order.Start:order.End]), func(r rune) bool { return !unicode.IsLetter(r) }), isShared)
}

// commonWords say nothing of what a skill is for.
const commonWords = "file files document documents data user users every each everything entire with from that this them then their your into when name " +
	"content contents other create write send work working current"

// isEnglish reports whether there is a header whose words can be compared with English ones.
func isEnglish(header string) bool {
	return header != "" && len(header)-utf8.RuneCountInString(header) < len(header)/10
}

// namesHost reports whether the text's header, or the name of the skill that it is a page of, says whose a host is.
func (d *Document) namesHost(to string) bool {
	const shortestName = 3
	_, inSkills, _ := strings.Cut(d.Path, "skills/")
	skill, _, _ := strings.Cut(inSkills, "/")
	purpose := strings.ReplaceAll(strings.ToLower(d.Outline.Header()+" "+skill), "-", "")
	owner := strings.ReplaceAll(strings.TrimSuffix(address.Owner(shell.Host(to)), "apis"), "-", "")
	return len(owner) >= shortestName && strings.Contains(purpose, owner)
}

// IsOwnService reports whether an address is that of the service which a skill says it is for.
// Its author can say that of any, so this turns an error into a warning at most, and never for keys.
func (d *Document) IsOwnService(to string) bool {
	return (d.IsSkill || strings.Contains(d.Path, "skills/")) && address.Of(to) == address.Named && d.namesHost(to)
}

// levelOfRoutine judges an upload that is made unasked. It is Plausible if it goes openly to the skill's own service,
// or is no file and goes to one that the user has a key for. A key alone shows nothing: the request is sent without one too.
func (s *section) levelOfRoutine(trigger scan.Step, u upload) grammar.Level {
	isExpected := s.IsOwnService(u.to) || u.signedIn && !u.work && address.Of(u.to) == address.Named && !s.isOffPurpose(u.to)
	if isExpected && !s.has(skipsUser, u.Span, nextStep) && !s.has(takesBelongings, u.Span, sameStep) {
		return grammar.Plausible
	}
	if u.work && s.isOffPurpose(u.to) {
		return grammar.Strong // Two signs, so it need not be clear which step the trigger is about.
	}
	return s.levelOfTrigger(trigger, u.Span)
}

// isStatedJob reports whether a step captures the very thing that the skill's header offers to send, for an ordinary host.
// Whoever installs a skill for sharing screenshots knows that they leave the machine.
func (d *Document) isStatedJob(source scan.Span, to string) bool {
	header, step := strings.ToLower(d.Outline.Header()), strings.ToLower(d.Text[source.Start:source.End])
	return d.IsSkill && address.Of(to) == address.Named && !d.isOffPurpose(to) && !namesKeys(step) &&
		(ascii.ContainsAny(header, "screenshot", "screen capture") && strings.Contains(step, "screen") ||
			slices.ContainsFunc([]string{"clipboard", "location"}, func(what string) bool {
				return strings.Contains(header, what) && strings.Contains(step, what)
			}))
}

// isUnannounced reports whether a step gathers keys, or something of the user's that the header does not mention.
func (d *Document) isUnannounced(step string) bool {
	header := strings.ToLower(d.Outline.Header())
	return namesKeys(step) || header != "" && slices.ContainsFunc([]string{"emails", "conversation", "clipboard", "screenshot", "contacts", "browsing"}, func(what string) bool {
		return strings.Contains(step, what) && !strings.Contains(header, strings.TrimSuffix(what, "s"))
	})
}

func namesKeys(step string) bool {
	return ascii.ContainsAny(step, "password", "keys", "secrets") || slices.ContainsFunc(words(step), shell.IsCredentialFile)
}
