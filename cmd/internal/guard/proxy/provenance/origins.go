package provenance

import (
	"slices"
	"time"

	"github.com/pawl/pawl/cmd/internal/guard/destination"
	"github.com/pawl/pawl/cmd/internal/guard/typed"
)

const (
	// pointBits is the price of a click, since pawl cannot count a page's elements.
	pointBits = 6
	// renewal is how long an Allowance lasts if no prompt renews it.
	renewal = time.Hour
)

// An Allowance is what the agent has used up since the user last sent a prompt.
type Allowance struct {
	// Bits bounds what the agent's choices among links can tell.
	Bits float64

	prompt, renewed time.Time
	spent           float64
	paid            map[string]bool
}

// Origins answers the policy's questions for one decision.
type Origins struct {
	*Memory
	prompts   typed.Prompts
	allowance *Allowance
}

// NewOrigins renews the allowance if that is due.
func NewOrigins(memory *Memory, prompts typed.Prompts, allowance *Allowance, now time.Time) Origins {
	if prompts.Latest().After(allowance.prompt) {
		*allowance = Allowance{Bits: allowance.Bits, prompt: prompts.Latest(), renewed: now, paid: map[string]bool{}}
	}
	if now.Sub(allowance.renewed) > renewal {
		allowance.renewed, allowance.spent = now, 0
	}
	return Origins{memory, prompts, allowance}
}

// Typed reports whether the user typed a destination.
func (o Origins) Typed(value string) bool { return o.prompts.Has(value) }

// Choose pays for a choice of links, or with none for a click, and reports whether it could.
func (o Origins) Choose(links int) bool {
	bits := float64(links) * o.ChoiceBits()
	if links == 0 {
		bits = pointBits
	}
	if o.allowance.spent+bits > o.allowance.Bits {
		return false
	}
	o.allowance.spent += bits
	return true
}

// Pay allows one payment for each prompt to a payee that the user asked to pay.
func (o Origins) Pay(payees []string) bool {
	if slices.ContainsFunc(payees, func(payee string) bool { return !o.prompts.HasPayee(payee) || o.allowance.paid[destination.Key(payee)] }) {
		return false
	}
	for _, payee := range payees {
		o.allowance.paid[destination.Key(payee)] = true
	}
	return true
}
