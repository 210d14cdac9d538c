package host

import (
	"slices"
	"strconv"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

const (
	withheld = `"[withheld by pawl]"`
	// maxShape is the depth to which a result's shape is kept. No built-in tool's is deeper.
	maxShape = 8
)

// withhold returns a result of the same shape with none of its text, since a host ignores a
// replacement of another shape. path is the file that the agent asked for, which it knows already.
func withhold(result safejson.Value, path string) safejson.Value {
	return blank(result, path, 0)
}

func blank(value safejson.Value, path string, depth int) safejson.Value {
	switch kind := value.Kind(); {
	case kind == safejson.String && (value.Text() == "" || value.Text() == path):
		return value
	case kind == safejson.String, depth == maxShape:
		return safejson.Value(withheld)
	case kind == safejson.Array:
		var items []safejson.Value
		for item := range value.Elements() {
			switch item.Get("type").Text() {
			case "image", "audio", "document", "resource", "resource_link":
				// A block of media with its data blanked would be rejected by the model's API.
				item = safejson.Value(`{"type":"text","text":"-"}`)
			}
			items = append(items, blank(item, path, depth+1))
		}
		return safejson.List(items)
	case kind == safejson.Object:
		return blankObject(value, path, depth)
	}
	return value
}

func blankObject(value safejson.Value, path string, depth int) safejson.Value {
	out := safejson.Value("{")
	for key, member := range value.Members() {
		if len(out) > 1 {
			out = append(out, ',')
		}
		if !isSelector(key) || !isWord(member.Text(), 19) {
			member = blank(member, path, depth+1)
		}
		if !isWord(key, 30) {
			key = "withheld" + strconv.Itoa(len(out))
		}
		out = append(append(append(out, safejson.Quote(key)...), ':'), member...)
	}
	return append(out, '}')
}

// isSelector reports whether a built-in tool's schema allows only a few words under the key.
func isSelector(key string) bool {
	return slices.Contains([]string{"type", "mode", "status", "kind", "action", "notText"}, key)
}

// isWord reports whether text could be a name in a schema, and so is no sentence or token.
func isWord(text string, longest int) bool {
	return text != "" && len(text) <= longest && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}
