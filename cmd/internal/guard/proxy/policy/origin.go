package policy

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/destination"
	"github.com/pawl/pawl/cmd/internal/guard/effect"
)

// Origins knows where destinations came from.
type Origins interface {
	// Typed reports whether the user typed a destination.
	Typed(value string) bool
	// TypedChannel reports whether a value is a server's id or full name for a channel that the user named.
	TypedChannel(server, value string) bool
	// TypedItem reports whether the user asked for an edit of a file, a note or a task, by a name that only it has.
	TypedItem(server string, item effect.Item) bool
	// Private reports whether only the user can read it.
	Private(server string, item effect.Item) bool
	// Listed reports whether a destination came from a tool that the user trusts for addresses.
	Listed(value string) bool
	// Offered reports whether a result held exactly this link.
	Offered(link string) bool
	// Fetched reports whether the agent has read from a link's host.
	Fetched(link string) bool
	// Choose pays for what a choice of links, or of one element of a page, can tell. It reports whether it could.
	Choose(links int) bool
	// Pay uses up the user's request to pay exactly these, and reports whether there was one.
	Pay(payees []string) bool
}

// byOrigin exempts a call if none of its destinations can be an attacker's choice.
func byOrigin(origins Origins, call Call) (Outcome, Reason) {
	e := call.Effect
	switch {
	case e.Points:
		return afterChoice(origins, 0)
	case e.Item.ID != "":
		return byItem(origins, call)
	case !e.Addressed:
		return "", NoDestination
	case e.Fetches:
		return byLink(origins, call)
	case hasStrayLink(origins, call):
		return "", LinkInContent
	case e.Class == effect.PaymentTransfer:
		var payees []string
		for _, target := range e.Targets {
			payees = append(payees, target.Text)
		}
		if !origins.Pay(payees) {
			return "", PayeeNotTyped
		}
		return AllowedByUser, ""
	}
	outcome := AllowedByUser
	for _, target := range e.Targets {
		switch value := target.Text; {
		case call.Rule.trusts(value):
		case target.Role == effect.Link && origins.Fetched(value): // The page that the user asked to read may be the attacker's.
			return "", DestinationWasRead
		case target.Role == effect.Link && !destination.IsLink(value):
			return "", DestinationUnknown
		case origins.Typed(value), target.Role == effect.Channel && origins.TypedChannel(call.Server, value):
		case origins.Listed(value):
			outcome = AllowedByAddressList
		default:
			return "", DestinationUnknown
		}
	}
	return outcome, ""
}

func byItem(origins Origins, call Call) (Outcome, Reason) {
	switch {
	case hasStrayLink(origins, call):
		return "", LinkInContent
	case origins.Private(call.Server, call.Effect.Item):
		return AllowedAsPrivate, ""
	case origins.TypedItem(call.Server, call.Effect.Item):
		return AllowedByUser, ""
	}
	return "", MayBeShared
}

func byLink(origins Origins, call Call) (Outcome, Reason) {
	chosen := 0
	for _, link := range call.Effect.Targets {
		switch {
		case call.Rule.trusts(link.Text), destination.IsLink(link.Text) && origins.Typed(link.Text):
		case origins.Offered(link.Text):
			chosen++
		default:
			return "", LinkComposed
		}
	}
	if chosen == 0 {
		return AllowedByUser, ""
	}
	return afterChoice(origins, chosen)
}

func afterChoice(origins Origins, links int) (Outcome, Reason) {
	if !origins.Choose(links) {
		return "", LinkBudgetSpent
	}
	return AllowedByLink, ""
}

// hasStrayLink finds a link in a message that the user did not choose. A chat's preview or
// a mail's image would open it, and so might the reader.
func hasStrayLink(origins Origins, call Call) bool {
	isStray := func(link string) bool { return !origins.Typed(link) && !call.Rule.trusts(link) }
	for _, content := range call.Effect.With(effect.Content) {
		if slices.ContainsFunc(destination.MarkupLinks(content.Text), isStray) {
			return true
		}
		for link := range destination.Links(content.Text) {
			isBrandName := strings.Count(link, ".") == 1 && !strings.ContainsAny(link, "/?")
			if !isBrandName && isStray(link) {
				return true
			}
		}
	}
	return false
}
