package report

import (
	"bytes"
	"fmt"

	"github.com/pawl/pawl/internal/text/display"
	"github.com/pawl/pawl/scanners"
)

type jsonCapability struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Places int    `json:"places"`
}

// Capabilities renders what some agent files can do as Text or JSON.
func Capabilities(format Format, inventory scanners.Inventory, secrets scanners.Secrets) ([]byte, error) {
	redactor := scanners.NewRedactor(secrets)
	list, unread := make([]jsonCapability, len(inventory.Abilities)), make([]string, len(inventory.Unread))
	for i, a := range inventory.Abilities {
		list[i] = jsonCapability{string(a.Kind), redactor.Text(a.Name), redactor.Text(a.Path), a.Line, a.Places}
	}
	for i, why := range inventory.Unread {
		unread[i] = redactor.Text(why)
	}
	if format == JSON {
		return Encode(struct {
			Version      int              `json:"version"`
			Files        int              `json:"files"`
			Capabilities []jsonCapability `json:"capabilities"`
			Unread       []string         `json:"unread"`
		}{jsonVersion, len(inventory.Files), list, unread})
	}
	var out bytes.Buffer
	for _, kind := range scanners.AbilityKinds {
		heading := kind.Heading + ":\n"
		for _, c := range list {
			if c.Kind == string(kind.Kind) {
				fmt.Fprintf(&out, "%s%s\n", heading, capabilityLine(c))
				heading = ""
			}
		}
	}
	for _, why := range unread {
		fmt.Fprintln(&out, display.Line("Not read in full: "+why))
	}
	fmt.Fprintf(&out, "Read %s. The list comes from commands and code; read the prose yourself, and run pawl scan.\n", Count(len(inventory.Files), "file"))
	return out.Bytes(), nil
}

// capabilityLine starts with a dash, since a line that starts with a name could be a workflow command.
func capabilityLine(c jsonCapability) string {
	line := fmt.Sprintf("  - %-32s %s:%d", c.Name, c.Path, c.Line)
	if c.Places > 1 {
		line += " and " + Count(c.Places-1, "more line")
	}
	return display.Line(line)
}
