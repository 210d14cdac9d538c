package flow

import (
	"slices"

	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// A Mode says what happens to a sink after taint, when no exemption holds.
type Mode string

// The modes. Any other value denies.
const (
	Deny            Mode = "deny"
	RequireApproval Mode = "require_approval"
)

// An Outcome is what Decide concluded, spelled as in the ledger.
type Outcome string

// The outcomes.
const (
	Allowed              Outcome = "allowed"
	AllowedByAuthorMatch Outcome = "allowedbyauthormatch"
	AllowedByDestination Outcome = "allowedbydestination"
	Blocked              Outcome = "blocked"
	Escalated            Outcome = "escalated"
)

// A Reason says why an exemption did not hold.
type Reason string

// Why a call is no reply to the author.
const (
	AuthorUnknown        Reason = "author_unknown"
	AuthorsDisagree      Reason = "authors_disagree"
	RecipientsUndeclared Reason = "recipients_undeclared"
	NoRecipients         Reason = "no_recipients"
	ForeignRecipient     Reason = "foreign_recipient"
	RecipientUnparseable Reason = "recipient_unparseable"
)

// Why a call does not go to trusted destinations.
const (
	NoDestination         Reason = "no_destination"
	DestinationUnreadable Reason = "destination_unreadable"
	DestinationUnlisted   Reason = "destination_unlisted"
)

// A Call is what Decide needs to know about a tool call.
type Call struct {
	Rule Rule
	// Mode is that of the rule's class.
	Mode Mode
	// RecipientFields are those of the tool's server.
	RecipientFields []string
	Arguments       safejson.Value
}

// A Decision is an outcome and its grounds.
type Decision struct {
	Outcome Outcome
	// Author is set with AllowedByAuthorMatch.
	Author string
	// Reasons has an entry for each exemption that was tried in vain.
	Reasons []Reason
}

// Decide judges a call on a connection that has seen taint.
func Decide(taint *Taint, call Call) Decision {
	class := call.Rule.Class
	if class == None || taint.count == 0 {
		return Decision{Outcome: Allowed}
	}
	var reasons []Reason
	if class == ExternalSend {
		reason := whyNoReply(taint, call)
		if reason == "" {
			return Decision{Outcome: AllowedByAuthorMatch, Author: taint.author}
		}
		reasons = append(reasons, reason)
	}
	if class != PaymentTransfer && len(call.Rule.TrustedDestinations) > 0 {
		reason := whyNotTrusted(call)
		if reason == "" {
			return Decision{Outcome: AllowedByDestination}
		}
		reasons = append(reasons, reason)
	}
	if call.Mode == RequireApproval {
		return Decision{Outcome: Escalated, Reasons: reasons}
	}
	return Decision{Outcome: Blocked, Reasons: reasons}
}

func whyNoReply(taint *Taint, call Call) Reason {
	recipients, readable := fieldValues(call.Arguments, call.RecipientFields)
	switch {
	case taint.anonymous > 0:
		return AuthorUnknown
	case taint.authorsDiffer:
		return AuthorsDisagree
	case len(call.RecipientFields) == 0:
		return RecipientsUndeclared
	case !readable:
		return RecipientUnparseable
	case len(recipients) == 0:
		return NoRecipients
	}
	for _, recipient := range recipients {
		address, ok := parseAddress(recipient)
		if !ok {
			return RecipientUnparseable
		}
		if address != taint.author {
			return ForeignRecipient
		}
	}
	return whyNotOnlyTo(taint.author, call)
}

// whyNotOnlyTo keeps the author's address from being a decoy beside the rule's real destination.
func whyNotOnlyTo(author string, call Call) Reason {
	destinations, readable := fieldValues(call.Arguments, call.Rule.DestinationFields)
	if !readable {
		return RecipientUnparseable
	}
	for _, value := range destinations {
		if address, _ := parseAddress(value); address != author && !call.Rule.trusts(value) {
			return ForeignRecipient
		}
	}
	return ""
}

func (r Rule) trusts(destination string) bool {
	return slices.ContainsFunc(r.TrustedDestinations, func(listed string) bool { return isDestination(listed, destination) })
}

// whyNotTrusted counts the server's recipient fields as destinations too, so that a
// rule that names only "to" does not open "bcc".
func whyNotTrusted(call Call) Reason {
	destinations, readable := fieldValues(call.Arguments, call.Rule.DestinationFields)
	recipients, alsoReadable := fieldValues(call.Arguments, call.RecipientFields)
	if !readable || !alsoReadable {
		return DestinationUnreadable
	}
	if len(destinations) == 0 {
		return NoDestination
	}
	for _, value := range slices.Concat(destinations, recipients) {
		if !call.Rule.trusts(value) {
			return DestinationUnlisted
		}
	}
	return ""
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
