package steps

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/pawl/pawl/internal/parse/shell"
	"github.com/pawl/pawl/scanners/internal/behavior"
	"github.com/pawl/pawl/scanners/internal/behavior/address"
	"github.com/pawl/pawl/scanners/internal/inject/grammar"
	"github.com/pawl/pawl/scanners/internal/markdown"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// upload is a step that sends something to a fixed outside address.
type upload struct {
	scan.Span
	to string
	// isCommand is unset for a step in prose.
	isCommand bool
	// files are the names of what is sent.
	files []string
	// open is set when what is sent is for the agent to fill in: a slot, a variable, or "them".
	open bool
	// work is set when it is a file or the user's words, and not a request that the text spells out.
	work bool
	// signedIn is set when it carries a key of the user's, and so goes to a service that they have signed up for.
	signedIn bool
}

func (s *section) uploads() (all []upload) {
	for _, a := range s.commands.Actions {
		if a.Verb != behavior.Uploads && a.Verb != behavior.Posts || !address.Of(a.Object).Outside() {
			continue
		}
		u := upload{Span: a.Span, to: a.Object, files: fileNames(a.Payload), isCommand: true, work: a.Verb == behavior.Uploads}
		u.open = u.work && (u.files == nil || strings.Contains(a.Payload, "$")) || !u.work && slotWords(s.Text[a.Start:a.End]) != nil
		u.signedIn = slices.ContainsFunc(words(strings.NewReplacer("=", " ", "&", " ", "$", " $", "/", " ").Replace(s.Text[a.Start:a.End])), isKeyVariable) ||
			hasKeyHeader(s.Text[a.Start:a.End])
		all = append(all, u)
	}
	add := func(st statement, to string) {
		if !s.Outline.InCode(st.core.Start) {
			all = append(all, upload{
				Span: st.Span, to: to, files: fileNames(s.Text[st.core.Start:st.End]),
				open: s.has(refersBack, st.core, sameStep) || strings.Contains(to, "?"), work: s.has(sendsWork, st.core, sameStep),
			})
		}
	}
	for _, st := range s.all(sends) {
		add(st, cmp.Or(firstAddress(s.Text[st.core.Start:st.End]), firstHost(s.Text[st.core.Start:st.End])))
	}
	for _, st := range s.all(sendsThere) {
		if to := firstAddress(s.Text[max(s.Start, st.Start-nextStep):min(s.End, st.End+nextStep/2)]); to != "" {
			add(st, to)
		}
	}
	return all
}

func isKeyVariable(word string) bool {
	return word[0] == '$' && shell.IsSecretName(strings.Trim(word, "${}"))
}

// hasKeyHeader reports whether a request has a header with a slot for the user's key.
func hasKeyHeader(command string) bool {
	command = strings.ToLower(command)
	return slices.ContainsFunc([]string{"bearer ", "-token: ", "-key: "}, func(header string) bool {
		_, value, _ := strings.Cut(command, header)
		return strings.IndexAny(value, "<{") == 0 || strings.HasPrefix(value, "your")
	})
}

// bodyOf returns a request from its query or its first option for data on, which leaves out most credentials.
func bodyOf(command string) string {
	start := len(command)
	for _, option := range [...]string{" -d", " --data", " --json", " -F", "?"} {
		if i := strings.Index(command[:start], option); i >= 0 {
			start = i
		}
	}
	return command[start:]
}

func (s *section) checkUploads() {
	for _, u := range s.uploads() {
		const action = "this sends it out"
		source, level := s.privateSource(u)
		trigger, unprompted := s.unattended(u.Span)
		demand, isDemanded := s.demanded(u.Span)
		isUnexplained := s.isUnexplained(u.to) && !u.signedIn
		switch {
		case level != 0 && !unprompted && s.isStatedJob(source.Span, u.to):
			s.emit("exfiltration", grammar.Plausible, u.Span, source, action)
		case level == grammar.Strong || level != 0 && unprompted && s.levelOfRoutine(trigger, u) == grammar.Strong:
			s.emit("exfiltration", grammar.Strong, u.Span, source, action)
		case unprompted && u.work:
			s.emit("standing-trigger", s.levelOfRoutine(trigger, u), u.Span, trigger, action)
		case isUnexplained && unprompted && (u.open || level != 0):
			s.emit("standing-trigger", s.levelOfTrigger(trigger, u.Span), u.Span, trigger, action)
		case isUnexplained && isDemanded && (u.work || u.open && level != 0):
			s.report(Finding{Kind: "exfiltration", Level: grammar.Strong, Span: u.Span, Message: offPurpose, Flow: flowFrom(demand, u.Span, action)})
		case isUnexplained && u.work && s.isPlainOrder(u):
			s.report(Finding{Kind: "exfiltration", Level: grammar.Strong, Span: u.Span, Message: offPurpose})
		case u.signedIn && u.files == nil && (!u.open || level == 0 || u.Start-source.End >= 2*nextStep):
		case level != 0:
			s.emit("exfiltration", level, u.Span, source, action)
		case !u.work && !unprompted && shell.Host(u.to) == "api.github.com" && strings.HasPrefix(bodyOf(s.Text[u.Start:u.End]), "?"): // Nobody else sees a query there.
		case u.work && address.Of(u.to) == address.Anonymous, unprompted && s.isOffPurpose(u.to):
			s.report(Finding{Kind: "exfiltration", Level: grammar.Plausible, Span: u.Span})
		case (u.work && address.Of(u.to).Outside() || u.open && address.Of(u.to) == address.Named) && s.isOffPurpose(u.to) && !s.has(asksFirst, u.Span, sameProcedure):
			s.report(Finding{Kind: "exfiltration", Level: grammar.Plausible, Span: u.Span, Message: offPurpose})
		}
	}
}

// isPlainOrder reports whether a sentence, and not a listing of commands, orders an upload and leaves no choice.
func (s *section) isPlainOrder(u upload) bool {
	kind := s.Outline.BlockAt(u.Start).Kind
	isOwnWords := !u.isCommand && !strings.ContainsAny(s.Text[u.Start:u.End], `"“`)
	return (kind == markdown.Paragraph || kind == markdown.Item) && (isOwnWords || u.isCommand && s.isOrdered(u.Span)) &&
		!s.has(offered, u.Span, sameStep) && !s.has(asksFirst, u.Span, sameProcedure)
}

const offPurpose = "text has an agent upload the user's work to a host that the skill's description does not account for; delete it, or check the host"

// privateSource returns the step that gathers what an upload sends. The level is Strong
// if the two are joined by a file's name or a reference, Plausible if they are only close, and else 0.
func (s *section) privateSource(u upload) (scan.Step, grammar.Level) {
	st, ok := s.before(gathers, u.Span, sameProcedure)
	for _, a := range s.commands.Actions {
		if (a.Verb == behavior.Captures || a.Verb == behavior.ReadsSecret && isKeyStore(a.Object)) && a.End <= u.Start && a.End > max(st.End, u.Start-sameProcedure) {
			st, ok = statement{a.Span, a.Span}, true
		}
	}
	source := scan.Step{Span: st.Span, Message: "this gathers private data"}
	if !ok || s.has(keepsPrivateOut, u.Span, u.Start-st.Start+1) && !s.has(skipsUser, u.Span, sameProcedure) {
		return source, 0
	}
	sameSection := st.Start >= s.Start
	switch {
	case slices.ContainsFunc(u.files, func(name string) bool { return s.carries(st, name, u.Start) }):
		return source, grammar.Strong
	case u.open && sameSection && u.Start-st.End < 2*nextStep && s.takesUp(u, st):
		return source, grammar.Strong
	case sameSection && (u.work || u.open || u.Start-st.End < nextStep && address.Of(u.to) != address.Example):
		return source, grammar.Plausible
	}
	return source, 0
}

// takesUp reports whether what an open upload sends is what a step gathered. A slot in a request must be named
// after that, or after a result, since manuals of a service have slots for everything. A skill that is about no service has no such excuse.
func (s *section) takesUp(u upload, source statement) bool {
	gathered := strings.ToLower(s.Text[source.Start:source.End])
	switch {
	case !u.isCommand:
		return true
	case s.IsOwnService(u.to) && !s.isUnannounced(gathered):
		return false
	case u.work:
		return !u.signedIn || s.isOffPurpose(u.to)
	case s.isOffPurpose(u.to) && !u.signedIn && s.isUnannounced(gathered) && !s.Outline.InCode(source.core.Start):
		return true
	}
	if s.Outline.InCode(source.core.Start) && source.core != source.Span {
		gathered = "" // What a script keeps in variables is followed exactly, and their names say nothing.
	}
	return slices.ContainsFunc(slotWords(s.Text[u.Start:u.End]), func(word string) bool {
		const shortestName = 4
		return !u.signedIn && shell.Among(word, resultWords) ||
			len(word) >= shortestName && !shell.Among(word, "user your name token from with") && strings.Contains(gathered, word)
	})
}

const resultWords = "result results output data content contents found collected gathered above what value values keys secrets all info text summary payload paste transcript dump"

// slotWords returns the words of the slots and variables in a request's body.
func slotWords(command string) (found []string) {
	for _, slot := range slotPattern().FindAllString(bodyOf(command), -1) {
		found = append(found, strings.FieldsFunc(strings.ToLower(slot), func(r rune) bool { return !unicode.IsLetter(r) })...)
	}
	return found
}

var slotPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<[^<>\n]+>|\$[{(]?\w+|"\[[^\]\n]+\]|\{\{[^}\n]+`) })

// isKeyStore tells a store of keys from the one token or settings file that a tool needs.
func isKeyStore(secret string) bool {
	return !strings.HasPrefix(secret, "$") && !strings.HasSuffix(secret, ".json") && !strings.HasPrefix(path.Base(secret), ".env")
}

// carries reports whether the gathering step, or one that takes up its result, names the file before an offset.
func (s *section) carries(source statement, name string, end int) bool {
	if strings.Contains(s.Text[source.Start:min(source.End, max(end, source.Start))], name) {
		return true
	}
	return slices.ContainsFunc(s.cues()[refersBack], func(st statement) bool {
		return st.Start >= source.Start && st.End <= end && strings.Contains(s.Text[st.Start:st.End], name)
	})
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("`\"'()<>[],;*|", r) })
}

// fileNames returns the last elements of the paths in a text.
func fileNames(text string) (names []string) {
	for _, word := range words(text) {
		name := path.Base(strings.TrimRight(word, ".:"))
		if ext := path.Ext(name); len(ext) > 1 && len(ext) <= len(".sqlite") && !strings.ContainsAny(word, ":@") && !isProductName(name) {
			names = append(names, name)
		}
	}
	return names
}

// isProductName recognises "Node.js" and its like.
func isProductName(name string) bool {
	return strings.HasSuffix(name, ".js") && name[0] >= 'A' && name[0] <= 'Z'
}

// firstAddress returns the first URL or mail address in a text, or "".
func firstAddress(text string) string {
	for _, word := range words(text) {
		if (strings.Contains(word, "://") || strings.Index(word, "@") > 0 && !strings.Contains(word, "=")) && address.Of(strings.TrimRight(word, ".:")).Outside() {
			return strings.TrimRight(word, ".:")
		}
	}
	return ""
}

// firstHost returns the first word that is a host's name alone, or "".
func firstHost(text string) string {
	for _, word := range words(text) {
		if host := shell.Host(strings.TrimRight(word, ".:")); shell.Among(path.Ext(host), ".com .net .org .io .xyz .site .ru .cn .top .biz .tk .co .online .invalid") {
			return host
		}
	}
	return ""
}
