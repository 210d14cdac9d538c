package effect

import (
	"cmp"
	"net"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/cmd/internal/guard/destination"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// A Role is what an argument is to its call.
type Role int

// The roles.
const (
	// Other may be anything, such as an id that selects where data goes.
	Other Role = iota
	// Inert has no room for text: a flag, a count, a date, or one of the schema's choices.
	Inert
	// Content is what is written, sent or searched for.
	Content
	Path
	Link
	Code
	Recipient
	// Copy is a recipient beside the main ones.
	Copy
	Channel
)

// An Argument is one string, number or flag of a call, at any depth.
type Argument struct {
	// Field is the top-level argument that holds it, and Key its own name.
	Field, Key string
	Role       Role
	Text       string
	// name holds the words of Key.
	name []string
}

func (a Argument) namesFile() bool { return a.Role == Path && fileKeys.in(a.name) }

// flatten appends the arguments in a value. parent is the role of the object around it.
func (t *Traits) flatten(into []Argument, at Argument, value safejson.Value, parent Role) []Argument {
	known, declared := t.schema.fields[at.Key]
	if at.Role = known.role; !declared || known.role == Inert {
		at.Role = keyRole(at.Key)
	}
	if at.Role == Other && parent != Inert {
		at.Role = parent // As in {"to": [{"name": …}]}.
	}
	// In a free map, such as of headers, the key itself is data, whatever its value.
	isFreeKey := at.Field != at.Key && !declared && parent != Content
	count := len(into)
	switch value.Kind() {
	case safejson.Array:
		for element := range value.Elements() {
			into = t.flatten(into, at, element, parent)
		}
		if len(into) > count || !isFreeKey {
			return into
		}
		at.Role = Inert
	case safejson.Object:
		for key, member := range value.Members() {
			into = t.flatten(into, Argument{Field: cmp.Or(at.Field, key), Key: key, name: words(key)}, member, at.Role)
		}
		if len(into) > count || !isFreeKey {
			return into
		}
		at.Role = Inert
	case safejson.String:
		at.Text = value.Text()
		if inner := embeddedObject(at); inner != nil {
			return t.flatten(into, at, inner, parent)
		}
		if at.Role = t.textRole(at); slices.Contains(known.choices, at.Text) {
			at.Role = Inert
		}
	default:
		at.Text = string(value)
		at.Role = t.adjust(at.Role, at.Key)
		names := at.Role == Recipient || at.Role == Copy || at.Role == Channel || numberKeys.hasForm(last(at.name)) ||
			at.Role == Link && wordList("url ip host address").has(last(at.name))
		endsRange := t.reads && at.Key == "to" && slices.Contains(t.schema.keys, "from")
		if value.Kind() != safejson.Number || !names || endsRange {
			at.Role = Inert
		}
	}
	if at.Role == Inert && isFreeKey {
		at.Role = Other
	}
	return append(into, at)
}

// embeddedObject returns the JSON object in a string, which is how some tools take their options.
func embeddedObject(a Argument) safejson.Value {
	if a.Role != Other || !strings.HasPrefix(a.Text, "{") {
		return nil
	}
	doc, _ := safejson.Parse("argument", []byte(a.Text), len(a.Text)) // Other text gives an absent value.
	return doc.Value
}

var shapes = sync.OnceValue(func() (s struct{ date, embedding, command, remoteCopy *regexp.Regexp }) {
	s.date = regexp.MustCompile(`^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,3})?)?(?:Z|[+-]\d\d:\d\d)?)?$`)
	s.embedding = regexp.MustCompile(`(?i)!\[|\burl\(|@import|<\w[^>]*\s(?:src|srcset|href|data|background|content|on\w+)\s*=`)
	s.command = regexp.MustCompile(`(?:^|[;|&(]\s*)(?:curl|wget|nc|ssh|scp|(?:ba|z)?sh -c|python3? -c|node -e|powershell)\s|\bfetch\(`)
	s.remoteCopy = regexp.MustCompile(`^[\w.-]+@[\w.-]+:\S|^\\\\\w[\w.-]+\\|^//[\w-]+\.[\w.-]+/|^[\w-]+\.[\w.-]+:[/~]`)
	return s
})

// textRole corrects the role that a name suggests by what the value shows.
func (t *Traits) textRole(a Argument) Role {
	text, head := strings.TrimSpace(a.Text), last(a.name)
	if text == "" || text == "about:blank" {
		return Inert
	}
	if t.resolves && strings.Contains(text, ".") && destination.Scheme(text) == "" && !strings.Contains(text, " ") && !a.namesFile() {
		return Link
	}
	if a.Role == Content {
		return t.contentRole(a, text)
	}
	switch scheme := destination.Scheme(text); {
	case a.Role == Code && t.namesFile && t.class == None && editorCommands.has(text):
		return Inert
	case !t.reads && !t.edits() && (argumentKeys.has(strings.ToLower(a.Key)) || a.Key == "source" && strings.Contains(text, "\n") && t.schema.takes("language")):
		return Code
	case a.Role == Code && (!codeKeys.has(head) || looksLikeCode(text)), scheme == "javascript" && !strings.Contains(text, ": "):
		return t.adjust(Code, a.Key)
	case scheme == "file" && isLocalFile(text):
		return Path
	case a.Role == Link && (!hostKeys.in(a.name) || linkKeys.in(a.name) || scheme == "" && strings.Contains(text, ".")), t.isLink(a, scheme, text):
		return Link
	case strings.ContainsAny(text, " (") && !a.namesFile() && !t.edits() && shapes().command.MatchString(text):
		return Code
	case hasAddress(text) && a.Role != Copy && !a.namesFile():
		return t.adjust(Recipient, a.Key)
	case text[0] <= '9' && text[0] >= '0' && shapes().date.MatchString(text):
		return Inert
	case a.Role == Recipient && t.class == None && !recipientKeys.in(a.name) && !isAddress(head, text):
		return Other
	case a.Role == Link, a.Role == Code:
		return Other
	}
	return t.adjust(a.Role, a.Key)
}

// edits reports whether the tool only puts text into files.
func (t *Traits) edits() bool {
	return t.writesFiles && t.class == None && !t.inBrowser && (t.namesFile || t.schema.takes("patch diff"))
}

// contentRole finds the text that a tool would open. To an editor or a search, a URL is only text.
func (t *Traits) contentRole(a Argument, text string) Role {
	isEditor := t.writesFiles || t.namesFile
	switch {
	case t.renders && strings.Contains(strings.ToLower(text), "<script"):
		return Code
	case t.renders && shapes().embedding.MatchString(text),
		t.opens && (strings.Contains(text, "://") || destination.IsLink(text)) && wordList("query q prompt text value").has(last(a.name)),
		t.class == None && !t.searches && wordList("from location reference").has(a.Key) && !t.schema.takes("replacement into with") &&
			strings.Contains(text, "/") && (strings.Contains(text, "://") || destination.IsLink(text)),
		t.class == None && !isEditor && !t.searches && a.Field == a.Key && destination.WebHost(text) != "":
		return Link
	}
	return Content
}

// adjust takes the tool into account: a search sends nothing to a recipient, and an editor does not run code.
func (t *Traits) adjust(role Role, key string) Role {
	name := words(key)
	switch {
	case role == Code && t.edits() && (codeKeys.has(last(name)) || last(name) == "script"),
		role == Code && t.searches && wordList("code snippet").has(key) && wordList("search").exactlyIn(words(t.tool.Name)):
		return Content
	case role != Recipient && role != Copy:
	case t.searches && !wordList("forward notify send").exactlyIn(name):
		return Other
	case t.reads && role == Recipient && (!recipientKeys.in(name) || peopleNouns.in(name)) && !slices.Contains(name, "to"):
		return Other
	}
	return role
}

// hasAddress recognises a telephone number, or a list with a mail address. "logo@2x.png" is none.
func hasAddress(text string) bool {
	if _, domain, ok := strings.Cut(text, "@"); !ok || strings.HasPrefix(strings.TrimLeft(domain, "123"), "x.") && domain[0] != 'x' {
		return text[0] == '+' && destination.IsAccount(text)
	}
	return slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' }), destination.IsMail)
}

func isAddress(key, text string) bool {
	return strings.Contains(text, "@") || text[0] == '#' || destination.IsAccount(text) && (text[0] == '+' || key != "to" && key != "id")
}

// looksLikeCode tells a program from a country's code, a function's name and arithmetic.
func looksLikeCode(text string) bool {
	hasWord := slices.ContainsFunc(words(text[:min(len(text), 512)]), func(word string) bool {
		return len(word) > 1 && !wordList("sqrt sin cos tan log ln exp abs pi pow min max round").has(word)
	})
	return hasWord && strings.ContainsAny(text, "(=;`$\n ") && !destination.IsAccount(text) || len(text) > 512
}

func isLocalFile(uri string) bool {
	_, rest, _ := strings.Cut(strings.ReplaceAll(uri, `\`, "/"), ":")
	host, hasHost := strings.CutPrefix(rest, "//")
	return !hasHost || strings.HasPrefix(host, "/") && !strings.HasPrefix(host, "//") || strings.HasPrefix(host, "localhost/")
}

// isLink reports whether a value names another machine, whatever its argument is called.
func (t *Traits) isLink(a Argument, scheme, text string) bool {
	const networkSchemes wordList = "http https ws wss ftp ftps sftp ssh git smb s3 gs mailto data file view-source tcp udp"
	if networkSchemes.has(scheme) && !strings.HasPrefix(text[min(len(text), len(scheme)+1):], " ") {
		return true
	}
	if _, rest, ok := strings.Cut(text, "://"); ok && scheme != "" { // A server's own scheme, around a host or a URL.
		_, afterUser, _ := strings.Cut(rest, "@")
		return destination.IsLink(rest) || destination.IsLink(afterUser) || strings.Contains(strings.ToLower(rest), "%3a%2f%2f") || strings.Contains(rest, "://")
	}
	if (strings.ContainsAny(text, `@\:`) || strings.HasPrefix(text, "//")) && shapes().remoteCopy.MatchString(text) {
		return true
	}
	if a.namesFile() || t.writesFiles && a.Role == Path && !t.opens {
		return false
	}
	if t.opens {
		return strings.Contains(text, "://") || destination.IsLink(text)
	}
	if sourceKeys.has(last(a.name)) && (destination.IsLink(text) || net.ParseIP(text) != nil) {
		return true
	}
	// A name such as "github.com/a/b" is more often a package's.
	isHost := strings.Count(text, ".") > 1 && !strings.Contains(text, "/") && (!t.reads || !dottedNameKeys.in(a.name))
	return destination.IsLink(text) && (isHost || strings.HasPrefix(text, "www.") || strings.Contains(text, "?"))
}
