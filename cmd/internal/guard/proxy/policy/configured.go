package policy

import (
	"slices"

	"github.com/pawl/pawl/cmd/internal/guard/destination"
	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// whyNoReply says why a call is not a reply to the one author of everything untrusted.
func whyNoReply(taint *Taint, call Call) Reason {
	recipients, readable := fieldValues(call.Arguments, call.RecipientFields)
	destinations, alsoReadable := fieldValues(call.Arguments, call.Rule.DestinationFields)
	switch {
	case taint.anonymous > 0:
		return AuthorUnknown
	case taint.authorsDiffer:
		return AuthorsDisagree
	case len(call.RecipientFields) == 0:
		return RecipientsUndeclared
	case !readable || !alsoReadable:
		return RecipientUnparseable
	case len(recipients) == 0 || !call.uses(call.RecipientFields):
		return NoRecipients
	}
	for _, recipient := range recipients {
		address, ok := destination.ParseAddress(recipient)
		if !ok {
			return RecipientUnparseable
		}
		if address != taint.author {
			return ForeignRecipient
		}
	}
	// The author's address must not be a decoy beside the real destination.
	for _, value := range append(destinations, call.evidentDestinations()...) {
		if address, _ := destination.ParseAddress(value); address != taint.author && !call.Rule.trusts(value) {
			return ForeignRecipient
		}
	}
	return ""
}

// whyNotTrusted also counts the destinations that the rule does not name, so that
// a rule for "to" does not open "bcc".
func whyNotTrusted(call Call) Reason {
	destinations, readable := fieldValues(call.Arguments, call.Rule.DestinationFields)
	recipients, alsoReadable := fieldValues(call.Arguments, call.RecipientFields)
	if !readable || !alsoReadable {
		return DestinationUnreadable
	}
	if len(destinations) == 0 || !call.uses(call.Rule.DestinationFields) {
		return NoDestination
	}
	for _, value := range slices.Concat(destinations, recipients, call.evidentDestinations()) {
		if !call.Rule.trusts(value) {
			return DestinationUnlisted
		}
	}
	return ""
}

// uses reports whether the call has one of the fields and its schema does too. The server would ignore any other.
func (c Call) uses(fields []string) bool {
	return slices.ContainsFunc(fields, func(field string) bool { return c.Arguments.Get(field) != nil && c.Traits.Declares(field) })
}

func (c Call) evidentDestinations() (values []string) {
	for _, a := range c.Effect.With(effect.Link, effect.Recipient, effect.Copy, effect.Channel) {
		if a.Key != "username" || destination.IsMail(a.Text) { // Chat tools take the sender's name there.
			values = append(values, a.Text)
		}
	}
	return values
}

// fieldValues returns the strings in the named arguments. They are unreadable if one
// has another type, or if a key such as "To" might be taken for "to".
func fieldValues(arguments safejson.Value, fields []string) (values []string, readable bool) {
	if arguments.HasLookalike(fields...) {
		return nil, false
	}
	for _, field := range fields {
		value := arguments.Get(field)
		items := []safejson.Value{value}
		if value.Kind() == safejson.Absent || value.Kind() == safejson.Array {
			items = slices.Collect(value.Elements())
		}
		for _, item := range items {
			if item.Kind() != safejson.String {
				return nil, false
			}
			values = append(values, item.Text())
		}
	}
	return values, true
}
