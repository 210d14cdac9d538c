package effect

import (
	"slices"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// Traits are what a tool's definition shows, before any call.
type Traits struct {
	tool       Tool
	definition safejson.Value
	schema     schema
	// class holds for every call, but for a private calendar entry.
	class Class

	reads, searches, opens, resolves bool
	// renders is set if the tool lays out a document, and so loads its images and runs its scripts.
	renders bool
	// writesFiles and movesFiles hold if the tool is given a path.
	writesFiles, movesFiles bool
	namesFile, inBrowser    bool
	// deletes is set unless the words say that what goes is local. A path may still show that.
	deletes, hosted, inCloud bool
	// grants is set if the tool gives people access to something, and direct if it delivers only to recipients.
	grants, direct bool
	// admits is set if that something is a channel or a team.
	admits bool
	// schedules is set if the tool makes a calendar entry, which only its guests see.
	schedules bool
	// points is set if the tool picks an element of a page.
	points bool
	// changes is set if nothing shows that the tool only reads, computes or edits locally.
	changes bool
	// mayShare is set if it seems to edit locally, but an id or a path could lead elsewhere. saysShared is set if its words say so.
	mayShare, saysShared bool
	item                 itemUse
	// embedded is set if its database is a local file, and local if its whole server works on this machine.
	embedded, local bool
	// ownNotes is set if a note is no comment on something else.
	ownNotes bool
	// directory is set if the tool lists people or channels, and channels if it lists all of the latter.
	directory, channels bool
}

// Describe reads a tool's definition, which may be absent. Annotations can only make a sink, since the server writes them.
func Describe(tool Tool, definition safejson.Value) *Traits {
	name, server, sentence := words(tool.Name), words(tool.Server), summary(definition.Get("description").Text())
	t := &Traits{tool: tool, definition: definition, schema: readSchema(definition.Get("inputSchema"))}
	verb, bare := leadingVerb(name, server), plainWords(tool.Name)
	service := slices.Concat(plainWords(tool.Server), bare[:min(1, len(bare))], servicesIn(sentence))
	said := sentence[:min(1, len(sentence))]

	endsInRead := t.endsInRead(name, sentence)
	t.reads = allRead(name) || endsInRead
	t.searches = t.reads && searchVerbs.exactlyIn(name)
	t.opens = !t.searches && (openingWords.exactlyIn(name) || wordList("url webpage http").in(sentence) ||
		wordList("open").in(said) && slices.Contains(sentence, "browser"))
	// The only argument of a tool that opens something is what it opens.
	t.resolves = resolvingWords.exactlyIn(name) || t.opens && len(t.schema.keys) == 1 && t.schema.has(Other) && !t.schema.takes("id selector name")
	t.renders = !t.reads && wordList("render pdf").exactlyIn(name)
	t.namesFile = slices.ContainsFunc(t.schema.keys, namesFile)
	t.inBrowser = browserWords.exactlyIn(slices.Concat(name, server)) || wordList("type fill press").has(verb) && !t.namesFile ||
		inputVerbs.has(verb) && (openingWords.exactlyIn(server) || wordList("page element browser").in(sentence))
	t.hosted = messageServices.exactlyIn(service) || storageServices.exactlyIn(service)
	t.inCloud = wordList("cloud remote hosted mailbox icloud nextcloud owncloud webdav").exactlyIn(slices.Concat(sentence, name, server)) ||
		slices.Contains(sentence, "your") && slices.Contains(sentence, "account")
	t.writesFiles = fileVerbs.in(said) || slices.Contains(name, "download") || t.inBrowser || !t.reads && fileVerbs.exactlyIn(name)
	t.movesFiles = wordList("move mv rename link symlink").exactlyIn(name)
	t.admits = slices.Contains(name, "invite") || slices.Contains(name, "add") && peopleNouns.in(name)
	t.grants = t.admits || grantVerbs.exactlyIn(name)
	t.direct = directNouns.in(name) && !slices.Contains(name, "reply")
	t.points = pointerVerbs.has(verb) && (t.inBrowser || !t.namesFile) // A language server hovers over a file.
	t.directory = t.reads && directoryNouns.in(name) && !wordList("message history reply thread info information profile").in(name)
	t.channels = t.reads && slices.Contains(name, "channels") && !peopleNouns.in(name) && wordList("get list").exactlyIn(name)
	t.embedded = wordList("sqlite duckdb").exactlyIn(slices.Concat(name, server, sentence)) && !t.hosted && !t.inCloud
	t.local, t.ownNotes = t.namesLocalProgram(server, sentence), t.keepsOwnNotes(sentence)

	var isKnown bool
	if t.class, isKnown = t.knownTool(name); isKnown {
		t.reads = t.class == None
		return t
	}
	if t.class = t.summaryClass(sentence); !endsInRead {
		t.class = strictest(t.class, t.nameClass(name, server, service))
	}
	t.schedules = t.class == ExternalSend && wordList("create schedule new add").has(verb) && calendarNouns.has(last(name)) && t.schema.has(Recipient)
	switch {
	case t.class == None && t.grants && !t.reads:
		t.class = ExternalSend
	case t.class == None && !t.deletes:
		t.class = t.hintClass(definition.Get("annotations"))
	}
	t.reads = t.reads && t.class == None && !t.deletes
	t.item = t.useOfItems(name, server)
	t.saysShared = t.inCloud || wordList("shared online collaborative team").exactlyIn(slices.Concat(name, sentence))
	switch {
	case t.class != None:
	case t.leavesMachine(withoutPrefix(name, server), sentence):
		t.changes, t.reads = true, false
	case t.mayChange(name, server, sentence):
		t.changes = !t.staysLocal(name, server, sentence)
		t.mayShare = !t.changes && !t.showsLocalStore(server, sentence)
	}
	return t
}

// OnlyReads reports whether the tool is named like one that reads, and nothing says otherwise.
func (t *Traits) OnlyReads() bool { return t.reads }

// ListsAddresses reports whether the tool is named like one that lists contacts, users or channels.
func (t *Traits) ListsAddresses() bool { return t.directory }

// ListsChannels reports whether the tool is named like one that lists a chat's channels.
func (t *Traits) ListsChannels() bool { return t.channels && t.reads }

// Declares reports whether the schema has a top-level argument. A schema that names none admits any.
func (t *Traits) Declares(field string) bool {
	return len(t.schema.top) == 0 || slices.Contains(t.schema.top, field)
}

// Field returns the first top-level argument whose name gives it the role, or "".
func (t *Traits) Field(role Role) string {
	for _, field := range t.schema.top {
		if t.schema.fields[field].role == role {
			return field
		}
	}
	return ""
}

// Class returns the strictest class that the schema's arguments lead to, and whether every call has it.
func (t *Traits) Class() (class Class, always bool) {
	bare := t.classOf(Effect{}, false)
	var possible Effect
	for _, key := range t.schema.keys {
		isRange := key == "to" && slices.Contains(t.schema.keys, "from")
		if role := t.schema.fields[key].role; !isRange && slices.Contains([]Role{Link, Code, Recipient, Copy}, role) {
			possible.Arguments = append(possible.Arguments, Argument{Role: t.adjust(role, key)})
		}
	}
	class = strictest(bare, t.classOf(possible, false))
	var declared Effect
	for _, key := range t.schema.top {
		declared.Arguments = append(declared.Arguments, Argument{Role: t.schema.fields[key].role, name: words(key)})
	}
	if t.writesToShared(declared) {
		class = strictest(class, DataEgress)
	}
	return class, class == bare
}
