package effect

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// A schema is what matters of a tool's input schema. Fields at every depth go by their own name.
type schema struct {
	top, keys []string
	fields    map[string]field
}

type field struct {
	role Role
	// choices are the values of an enumeration.
	choices []string
}

func readSchema(input safejson.Value) schema {
	s := schema{fields: map[string]field{}}
	for key := range input.Get("properties").Members() {
		s.top = append(s.top, key)
	}
	// Some servers put all their definitions into every tool's schema, so only those in use count.
	definitions := map[string]safejson.Value{}
	for _, section := range []string{"$defs", "definitions"} {
		for name, definition := range input.Get(section).Members() {
			definitions["#/"+section+"/"+name] = definition
		}
	}
	for queue := []safejson.Value{input}; len(queue) > 0; {
		queue = append(queue[1:], s.collect(queue[0], definitions)...)
	}
	return s
}

// collect notes the properties of one node, and returns the nodes below it. It uses up the definitions that it follows.
func (s *schema) collect(node safejson.Value, definitions map[string]safejson.Value) []safejson.Value {
	below := slices.Collect(node.Elements())
	for keyword, child := range node.Members() {
		switch keyword {
		case "$defs", "definitions":
		case "$ref":
			below = append(below, definitions[child.Text()])
			delete(definitions, child.Text())
		case "properties":
			for key, property := range child.Members() {
				if _, known := s.fields[key]; !known {
					s.keys, s.fields[key] = append(s.keys, key), readField(key, property)
				}
				below = append(below, property)
			}
		default:
			below = append(below, child)
		}
	}
	return below
}

func readField(key string, property safejson.Value) field {
	if items := property.Get("items"); items.Get("enum") != nil {
		property = items
	}
	if choices := slices.Collect(property.Get("enum").Strings()); choices != nil {
		return field{role: Inert, choices: choices}
	}
	if property.Get("type").Text() == "boolean" {
		return field{role: Inert}
	}
	role := keyRole(key)
	if role != Other && role != Content && role != Path {
		return field{role: role}
	}
	// What the description starts with is what the argument is.
	sentence := summary(property.Get("description").Text())
	about := sentence[:min(len(sentence), 3)]
	run := slices.IndexFunc(sentence, wordList("run execute evaluate").has)
	switch format := property.Get("format").Text(); {
	case namesFile(key):
	case run > 1 && sentence[run-1] == "to" && codeNouns.in(sentence[:run]):
		role = Code
	case strings.HasPrefix(format, "uri"), format == "url", format == "hostname", role == Other && slices.Contains(about, "url"):
		role = Link
	case role != Content && wordList("command javascript").exactlyIn(about) && !wordList("id name output").in(about):
		role = Code
	case wordList("recipient").in(about) && role == Other:
		role = Recipient
	}
	return field{role: role}
}

func (s *schema) has(role Role) bool {
	return slices.ContainsFunc(s.keys, func(key string) bool { return s.fields[key].role == role })
}

// takes reports whether a top-level argument's name has one of the words.
func (s *schema) takes(names wordList) bool {
	return slices.ContainsFunc(s.top, func(key string) bool { return names.in(words(key)) })
}

// keyRole guesses an argument's role from its name alone.
func keyRole(key string) Role {
	name := words(key)
	if len(name) == 0 {
		return Other
	}
	head, joined := last(name), strings.Join(name, "")
	// "channel_id" and "recipient_name" name a channel and a recipient.
	qualified := len(name) > 1 && wordList("id name number address list").hasForm(head)
	if qualified {
		head = name[len(name)-2]
	}
	switch {
	case filterPrefixes.has(name[0]), threadKeys.has(joined), threadKeys.has(head):
		return Content
	case linkKeys.hasForm(head), joined == "connectionstring", hostKeys.hasForm(head) && !strings.HasPrefix(last(name), "id"):
		return Link
	case head == "code" && len(name) > 1 && !codeNouns.in(name[:len(name)-1]) && !wordList("source new raw user").has(name[0]):
		return Other // A postal code, or an error's.
	case commandKeys.hasForm(joined), !qualified && (commandKeys.hasForm(head) || codeKeys.has(head)):
		return Code
	case (fileKeys.hasForm(head) || placeKeys.hasForm(head)) && (!qualified || last(name) == "name"):
		return Path
	case senderWords.has(name[0]):
		return Content
	case copyKeys.exactlyIn(name), joined == "replyto":
		return Copy
	case recipientKeys.hasForm(head), personKeys.hasForm(head) && (!strings.HasSuffix(head, "mail") || !strings.HasPrefix(last(name), "id")):
		return Recipient
	case channelKeys.hasForm(head):
		return Channel
	case !qualified && contentKeys.hasForm(head):
		return Content
	}
	return Other
}

// namesFile reports whether an argument's name leaves no doubt that it is a file's.
func namesFile(key string) bool { return keyRole(key) == Path && fileKeys.in(words(key)) }
