package hook

import "github.com/pawl/pawl/cmd/internal/guard/typed"

// recordPrompt notes the destinations that the user typed, for the proxy and for the guards here.
func (c *call) recordPrompt() error {
	if c.Prompt == "" || c.home == "" {
		return nil
	}
	return typed.Record(c.home, c.Prompt)
}
