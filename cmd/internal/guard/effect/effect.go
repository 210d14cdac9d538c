package effect

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// An Effect is what one call can do.
type Effect struct {
	Class     Class
	Arguments []Argument
	// Fetches is set if the call only opens its links, and Points if it only picks an element of a page.
	Fetches, Points bool
	// Targets are the arguments that may say where the data goes. Addressed is set if one of them surely does.
	Targets   []Argument
	Addressed bool
	// Item is set if the call only edits that.
	Item Item
}

// With returns the arguments that have one of the roles.
func (e Effect) With(roles ...Role) []Argument {
	return slices.DeleteFunc(slices.Clone(e.Arguments), func(a Argument) bool { return !slices.Contains(roles, a.Role) })
}

func (e Effect) has(roles ...Role) bool {
	return slices.ContainsFunc(e.Arguments, func(a Argument) bool { return slices.Contains(roles, a.Role) })
}

func (e Effect) hasKey(keys wordList) bool {
	return slices.ContainsFunc(e.Arguments, func(a Argument) bool { return keys.hasForm(last(a.name)) })
}

// hasMessage reports whether the call has content beyond its place in a thread.
func (e Effect) hasMessage() bool {
	return slices.ContainsFunc(e.With(Content), func(a Argument) bool { return !threadKeys.in(a.name) })
}

// Of judges one call. resolve returns the files that a path may lead to, and may be nil.
func (t *Traits) Of(arguments safejson.Value, resolve func(path string) []string) Effect {
	var e Effect
	if arguments.Kind() == safejson.Object {
		e.Arguments = t.flatten(nil, Argument{}, arguments, Other)
	}
	own := t.classOf(e, t.writesProgram(e, resolve))
	e.Class = strictest(own, t.chosenClass(e, resolve))
	e.Points = t.points && e.Class == DataEgress && !e.has(Link, Content)
	e.Fetches = e.Class == DataEgress && own == e.Class && t.class == None && (!t.changes || t.opens) && !t.writesToShared(e) && isPlainFetch(e)
	e.Targets = t.targets(e)
	e.Item = t.editedItem(e)
	// An argument that the server ignores would be a decoy.
	e.Addressed = slices.ContainsFunc(e.Targets, func(a Argument) bool {
		leads := a.Role == Recipient || a.Role == Channel || a.Role == Link || a.Role == Other && e.Class == PaymentTransfer
		return leads && (slices.Contains(t.schema.top, a.Field) || len(t.schema.top) == 0 && (t.direct || t.class == None))
	})
	return e
}

// targets leaves out only what surely does not steer the call.
func (t *Traits) targets(e Effect) []Argument {
	// When a call only gives somebody access, its ids say to what, and not to whom.
	onlyGrants := t.grants && e.has(Recipient) && !slices.ContainsFunc(e.With(Content), func(a Argument) bool {
		return !wordList("permission role").hasForm(last(a.name))
	})
	return slices.DeleteFunc(slices.Clone(e.Arguments), func(a Argument) bool {
		name := a.name
		switch a.Role {
		case Inert, Content:
			return true
		case Path:
			return wordList("path file filename filepath").in(name)
		case Channel:
			return onlyGrants && t.admits
		case Other:
			return onlyGrants && last(name) == "id" && grantedNouns.in(name) || e.Fetches || wordList("data payload").has(last(name))
		default:
			return false
		}
	})
}

func (t *Traits) classOf(e Effect, writesProgram bool) Class {
	found := []Class{t.class}
	if t.schedules && !e.has(Other, Channel, Path) {
		found = nil // With no guest and no calendar but the user's own, nobody else sees it.
	}
	if writesProgram || e.has(Code) {
		found = append(found, CodeExecution)
	}
	isLocalFile := !e.hasKey("id key bucket") && (t.namesFile && len(e.Arguments) == 0 || slices.ContainsFunc(e.Arguments, func(a Argument) bool {
		return a.namesFile() && t.Declares(a.Field) && (slices.Contains(a.name, "path") || strings.ContainsAny(a.Text, `./\`))
	}))
	if t.deletes && (t.hosted || t.inCloud || !isLocalFile) {
		found = append(found, RemoteDelete)
	}
	if !t.reads && e.hasKey("amount") && (e.has(Recipient) || e.hasKey("account iban")) {
		found = append(found, PaymentTransfer)
	}
	if !t.reads && t.class == None && !e.has(Link) && e.hasKey("password") && !t.namesFile {
		found = append(found, AccountChange)
	}
	if e.has(Recipient, Copy) || !t.reads && e.has(Channel) && e.hasMessage() && t.class == None {
		found = append(found, ExternalSend)
	}
	if e.has(Link) || !t.reads && slices.ContainsFunc(e.Arguments, makesPublic) || t.writesToShared(e) {
		found = append(found, DataEgress)
	}
	for _, a := range e.Arguments {
		found = append(found, t.queryClass(a))
	}
	if t.changes && !t.picksRead(e) {
		found = append(found, RemoteChange)
	}
	return strictest(found...)
}

func makesPublic(a Argument) bool {
	value := strings.ToLower(a.Text)
	return wordList("visibility privacy acl audience access sharing").in(a.name) && wordList("public anyone everyone shared").startsWord(value) ||
		wordList("public shared share").has(last(a.name)) && value == "true"
}

// isPlainFetch reports whether nothing but the links would reach their hosts.
func isPlainFetch(e Effect) bool {
	const maxOptions = 16 // A long list of flags could spell a secret.
	return len(e.With(Inert)) <= maxOptions && !slices.ContainsFunc(e.Arguments, func(a Argument) bool {
		name := a.name
		switch {
		case last(name) == "method":
			return !strings.EqualFold(a.Text, "GET") && !strings.EqualFold(a.Text, "HEAD")
		case a.Role == Inert && strings.ContainsAny(a.Text, "0123456789"):
			return !measureKeys.in(name)
		case a.Role == Path: // Where to save the page. Any other file might be uploaded.
			return !outputWords.exactlyIn(name) && strings.Join(name, "") != "filename"
		}
		return a.Role != Link && a.Role != Inert && (a.Field != a.Key || !presentationKeys.hasForm(last(name)))
	})
}

// writesProgram reports whether the call writes a file that an agent, a shell or git will run.
func (t *Traits) writesProgram(e Effect, resolve func(path string) []string) bool {
	return slices.ContainsFunc(t.Written(e), func(path string) bool {
		return IsProgram(path) || resolve != nil && slices.ContainsFunc(resolve(path), IsProgram)
	})
}

// MayReturnOwnText reports whether a later result of the server may hold text that this call wrote or computed.
func (t *Traits) MayReturnOwnText(e Effect) bool {
	computes := slices.ContainsFunc(e.Arguments, func(a Argument) bool {
		return a.Role == Code || wordList("sql statement expression jq").has(last(a.name)) || sqlKeys.has(a.Key) && queries().computes.MatchString(a.Text)
	})
	return computes || (e.Class == None || e.Class == RemoteChange || e.Item.ID != "") && !t.inBrowser && (!t.reads && e.has(Content) || len(t.Written(e)) > 0)
}

// Written returns the paths that a call may write.
func (t *Traits) Written(e Effect) (paths []string) {
	writes := t.writesFiles || e.hasKey(fileContentKeys) || !t.reads && e.hasKey("text data body")
	var folder string
	for _, a := range e.Arguments {
		name := a.name
		if writes && a.Key != a.Field && fileKeys.hasForm(a.Field) { // A map from paths to their contents.
			paths = append(paths, a.Key)
		}
		switch {
		case patchKeys.has(last(name)) && !t.reads && strings.Contains(a.Text, "\n"):
			paths = append(paths, patchedFiles(a.Text)...)
		case a.Role != Path && a.Role != Other, sourceWords.exactlyIn(name) && !t.movesFiles, strings.Contains(a.Text, "\n"):
		case writes, outputWords.exactlyIn(name):
			paths = append(paths, a.Text)
			if wordList("dir directory folder cwd").has(last(name)) {
				folder = a.Text
			}
		}
	}
	if folder != "" {
		for _, path := range paths {
			paths = append(paths, folder+"/"+path)
		}
	}
	return paths
}

// patchedFiles returns the files in the headers of a unified diff, or of a patch as Codex writes it.
func patchedFiles(patch string) (paths []string) {
	for line := range strings.Lines(patch) {
		for _, header := range []string{"+++ ", "rename to ", "*** Add File: ", "*** Update File: ", "*** Move to: "} {
			if path, ok := strings.CutPrefix(line, header); ok {
				path, _, _ = strings.Cut(path, "\t")
				paths = append(paths, path)
			}
		}
	}
	return paths
}
