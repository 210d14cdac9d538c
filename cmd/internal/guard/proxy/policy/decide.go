package policy

import (
	"cmp"
	"slices"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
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
	AllowedByUser        Outcome = "allowedbyuser"
	AllowedByAddressList Outcome = "allowedbyaddresslist"
	AllowedByLink        Outcome = "allowedbylink"
	AllowedAsPrivate     Outcome = "allowedasprivate"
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

// Why a call's destinations may be an attacker's choice.
const (
	DestinationUnknown Reason = "destination_unknown"
	DestinationWasRead Reason = "destination_was_read"
	LinkInContent      Reason = "link_in_content"
	LinkComposed       Reason = "link_composed"
	LinkBudgetSpent    Reason = "link_budget_spent"
	MayBeShared        Reason = "may_be_shared"
	PayeeNotTyped      Reason = "payee_not_typed"
)

// A Call is what Decide needs to know about a call.
type Call struct {
	Server string
	Rule   Rule
	Traits *effect.Traits
	Effect effect.Effect
	// Mode is that of the call's class.
	Mode Mode
	// RecipientFields are those of the tool's server.
	RecipientFields []string
	Arguments       safejson.Value
}

// Class returns the rule's class, or else that of the effect.
func (c Call) Class() effect.Class { return cmp.Or(c.Rule.Class, c.Effect.Class) }

// A Decision is an outcome and its grounds.
type Decision struct {
	Outcome Outcome
	// Author is set with AllowedByAuthorMatch.
	Author string
	// Reasons has an entry for each exemption that was tried in vain.
	Reasons []Reason
}

// Decide judges a call. An exemption that it grants may use up some of what origins allows.
func Decide(taint *Taint, origins Origins, call Call) Decision {
	class := call.Class()
	if class == effect.None || taint.count == 0 {
		return Decision{Outcome: Allowed}
	}
	refusal := Decision{Outcome: Blocked}
	if call.Mode == RequireApproval {
		refusal.Outcome = Escalated
	}
	holds := func(reason Reason) bool {
		if reason != "" && !slices.Contains(refusal.Reasons, reason) {
			refusal.Reasons = append(refusal.Reasons, reason)
		}
		return reason == ""
	}
	// No destination confines code, a deletion or a changed account, whatever a rule calls it.
	for _, unconfined := range []effect.Class{effect.CodeExecution, effect.RemoteDelete, effect.AccountChange} {
		if class == unconfined || call.Effect.Class == unconfined {
			return refusal
		}
	}
	if class == effect.ExternalSend && holds(whyNoReply(taint, call)) {
		return Decision{Outcome: AllowedByAuthorMatch, Author: taint.author}
	}
	if class != effect.PaymentTransfer && len(call.Rule.TrustedDestinations) > 0 && holds(whyNotTrusted(call)) {
		return Decision{Outcome: AllowedByDestination}
	}
	// A typed channel says what is changed, and not that the user wants it changed.
	if call.Rule.Class == "" && (class != effect.RemoteChange || call.Effect.Item.ID != "") {
		if outcome, reason := byOrigin(origins, call); holds(reason) {
			return Decision{Outcome: outcome}
		}
	}
	return refusal
}
