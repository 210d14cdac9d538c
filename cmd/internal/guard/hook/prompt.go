package hook

import "github.com/pawl/pawl/cmd/internal/guard/typed"

// recordPrompt notes the destinations that the user typed, for the proxy and for the guards here.
func (c *call) recordPrompt() error {
	if c.Prompt == "" || c.home == "" {
		return nil
	}
	return typed.Record(c.home, c.Prompt)
}

// userTyped reports whether an address is in one of the user's recent prompts. If they cannot be read, none is.
func (c *call) userTyped(address string) bool {
	if c.prompts == nil {
		prompts, _ := typed.Load(c.home)
		c.prompts = &prompts
	}
	return c.home != "" && c.prompts.Has(address)
}
