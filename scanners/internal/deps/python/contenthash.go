package python

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/internal/parse/manifest"
)

// poetryReading says which standard tables a version of Poetry reads besides its own.
type poetryReading struct {
	// project came with Poetry 2.0, and groups into the hash with 2.3.
	project, groups bool
}

func (r poetryReading) includes(d manifest.Dependency) bool {
	switch {
	case d.Table == manifest.PoetryTable:
		return true
	case d.Table == manifest.StandardTable && d.Kind == manifest.Development:
		return r.groups
	default:
		return d.Table == manifest.StandardTable && r.project
	}
}

// matchContentHash reports whether some version of Poetry that writes this format
// would give the pyproject.toml the recorded hash.
func matchContentHash(root *document.Node, recorded, format string) (reading poetryReading, fresh bool) {
	readings := []poetryReading{{project: true, groups: true}, {project: true}}
	if format < "2.1" {
		readings = []poetryReading{{}, {project: true}}
	}
	for _, reading := range readings {
		if contentHash(root, reading) == recorded {
			return reading, true
		}
	}
	// An earlier Poetry, which ignores [project], would have its dependencies in its own table.
	if root.Get("tool", "poetry", "dependencies") == nil {
		readings[0].project = true
	}
	return readings[0], false
}

// contentHash is the SHA-256 of the tables that bear on resolution, as Python's
// json.dumps writes them with sorted keys.
func contentHash(root *document.Node, reading poetryReading) string {
	content := map[string]string{}
	if project := pick(root.Get("project"), "requires-python", "dependencies", "optional-dependencies"); reading.project && len(project) > 0 {
		content["project"] = dumpObject(project)
	}
	if groups := root.Get("dependency-groups"); reading.groups && len(groups.Entries()) > 0 {
		content["dependency-groups"] = dump(groups)
	}
	own := pick(root.Get("tool", "poetry"), "dependencies", "source", "extras", "dev-dependencies", "group")
	if len(content) > 0 {
		content["tool"] = dumpObject(map[string]string{"poetry": dumpObject(own)})
	} else {
		content = map[string]string{"dependencies": "null", "source": "null", "extras": "null", "dev-dependencies": "null"}
		maps.Copy(content, own)
	}
	sum := sha256.Sum256([]byte(dumpObject(content)))
	return hex.EncodeToString(sum[:])
}

func pick(table *document.Node, keys ...string) map[string]string {
	picked := map[string]string{}
	for _, key := range keys {
		if value := table.Get(key); value != nil {
			picked[key] = dump(value)
		}
	}
	return picked
}

func dump(n *document.Node) string {
	switch n.Kind() {
	case document.Mapping:
		members := map[string]string{}
		for _, entry := range n.Entries() {
			members[entry.Name()] = dump(entry.Value)
		}
		return dumpObject(members)
	case document.Sequence:
		var items []string
		for _, item := range n.Items() {
			items = append(items, dump(item))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case document.String:
		return dumpString(n.Text())
	default:
		return n.Text()
	}
}

func dumpObject(members map[string]string) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(members)) {
		parts = append(parts, dumpString(key)+": "+members[key])
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func dumpString(text string) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		switch short := strings.IndexRune("\"\\\n\r\t\b\f", rune(unit)); {
		case short >= 0:
			out.WriteString(`\` + `"\nrtbf`[short:short+1])
		case unit < ' ' || unit > '~':
			fmt.Fprintf(&out, `\u%04x`, unit)
		default:
			out.WriteByte(byte(unit))
		}
	}
	return `"` + out.String() + `"`
}
