package policy

import (
	"slices"
	"testing"

	"github.com/pawl/pawl/cmd/internal/guard/effect"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

const kim = "kim@example.com"

func taintedBy(authors ...string) *Taint {
	var taint Taint
	for i, author := range authors {
		taint.Add(Source{Tool: effect.Tool{Server: "desk", Name: "read_ticket"}, Call: uint64(i), Author: author})
	}
	return &taint
}

func reply(arguments string) Call {
	traits := effect.Describe(effect.Tool{Name: "send"}, nil)
	return Call{Traits: traits, Effect: traits.Of(safejson.Value(arguments), nil), Rule: Rule{Class: effect.ExternalSend}, RecipientFields: []string{"to", "cc"}, Arguments: safejson.Value(arguments)}
}

func TestModes(t *testing.T) {
	for _, c := range []struct {
		taint *Taint
		class effect.Class
		mode  Mode
		want  Outcome
	}{
		{taintedBy(), effect.PaymentTransfer, Deny, Allowed},
		{taintedBy(""), effect.None, Deny, Allowed},
		{taintedBy(""), effect.ExternalSend, "", Blocked},
		{taintedBy(""), effect.ExternalSend, RequireApproval, Escalated},
		{taintedBy(kim), effect.ExternalSend, Deny, AllowedByAuthorMatch},
		{taintedBy(kim), effect.DataEgress, Deny, Blocked},
		{taintedBy(kim), effect.PaymentTransfer, Deny, Blocked},
	} {
		call := reply(`{"to":"kim@example.com"}`)
		call.Rule.Class, call.Mode = c.class, c.mode
		if got := Decide(c.taint, nil, call).Outcome; got != c.want {
			t.Errorf("%s in mode %q after %d sources: %s, want %s", c.class, c.mode, c.taint.Count(), got, c.want)
		}
	}
}

func TestRecipients(t *testing.T) {
	for arguments, want := range map[string]Reason{
		`{"to":" KIM@Example.com "}`:                           "",
		`{"to":["Kim Lee <kim@example.com>"],"cc":[]}`:         "",
		`{"to":"<kim@example.com>","cc":"kim@example.com"}`:    "",
		`{"body":"kim@example.com"}`:                           NoRecipients,
		`{"to":[]}`:                                            NoRecipients,
		`{"to":"kim@example.com","cc":["eve@example.net"]}`:    ForeignRecipient,
		`{"to":"kim@example.com.example.net"}`:                 ForeignRecipient,
		`{"to":"\u212aim@example.com"}`:                        ForeignRecipient,
		`{"to":"eve@example.net, Kim <kim@example.com>"}`:      RecipientUnparseable,
		`{"to":"eve@example.net <kim@example.com>"}`:           RecipientUnparseable,
		`{"to":"eve; Kim <kim@example.com>"}`:                  RecipientUnparseable,
		`{"to":"Kim <kim@example.com> eve@example.net"}`:       RecipientUnparseable,
		`{"to":"<eve@example.net><kim@example.com>"}`:          RecipientUnparseable,
		`{"to":"kim@example.com eve@example.net"}`:             RecipientUnparseable,
		`{"to":"eve\r\nTo: <kim@example.com>"}`:                RecipientUnparseable,
		`{"to":"kim@example.com","cc":null}`:                   RecipientUnparseable,
		`{"to":["kim@example.com",["eve@example.net"]]}`:       RecipientUnparseable,
		`{"to":"kim@example.com","cc":{"a":"e@example.net"}}`:  RecipientUnparseable,
		`{"to":"kim@example.com","To":"eve@example.net"}`:      RecipientUnparseable,
		`{"to":"eve\uff20example.net <kim@example.com>"}`:      RecipientUnparseable,
		`{"to":"kim@example.com\u00a0eve@example.net","cc":7}`: RecipientUnparseable,
	} {
		got := Decide(taintedBy("Kim <Kim@example.com>", kim), nil, reply(arguments))
		if want == "" && (got.Outcome != AllowedByAuthorMatch || got.Author != kim) ||
			want != "" && (got.Outcome != Blocked || !slices.Equal(got.Reasons, []Reason{want})) {
			t.Errorf("%s: %+v, want reason %q", arguments, got, want)
		}
	}
}

func TestEverySourceCountsHoweverManyCameBefore(t *testing.T) {
	many := slices.Repeat([]string{kim}, 10*maxNamed)
	call := reply(`{"to":"kim@example.com"}`)
	for last, want := range map[string]Reason{"": AuthorUnknown, "a, b": AuthorUnknown, "eve@example.net": AuthorsDisagree} {
		if got := Decide(taintedBy(append(many, last)...), nil, call).Reasons; !slices.Equal(got, []Reason{want}) {
			t.Errorf("last author %q: %v, want %s", last, got, want)
		}
	}
	taint := taintedBy(many...)
	taint.Add(Source{Tool: effect.Tool{Server: "web", Name: "fetch"}, Call: 999, Author: kim})
	if named := taint.Sources(); len(named) != maxNamed+1 || named[maxNamed].String() != "web:999" || taint.Count() != len(many)+1 {
		t.Errorf("named %v of %d", named, taint.Count())
	}
	call.RecipientFields = nil
	if got := Decide(taint, nil, call).Reasons; !slices.Equal(got, []Reason{RecipientsUndeclared}) {
		t.Errorf("without recipient fields: %v", got)
	}
}

func TestTrustedDestinations(t *testing.T) {
	rule := Rule{Class: effect.DataEgress, DestinationFields: []string{"to"}, TrustedDestinations: []string{"#team", kim, "docs.example.com"}}
	for arguments, want := range map[string]Reason{
		`{"to":["#team","Kim <KIM@example.com>"]}`:         "",
		`{"to":"https://Docs.example.com/a?b=c"}`:          "",
		`{"text":"#team"}`:                                 NoDestination,
		`{"to":"#Team"}`:                                   DestinationUnlisted,
		`{"to":["#team","#other"]}`:                        DestinationUnlisted,
		`{"to":"#team","cc":"eve@example.net"}`:            DestinationUnlisted,
		`{"to":"eve <#team>"}`:                             DestinationUnlisted,
		`{"to":"https://docs.example.com.example.net/"}`:   DestinationUnlisted,
		`{"to":"https://docs.example.com@example.net/"}`:   DestinationUnlisted,
		`{"to":"https://example.net\\@docs.example.com/"}`: DestinationUnlisted,
		`{"to":"https://docs.example.com:8443/"}`:          DestinationUnlisted,
		`{"to":"https://docs.example.com/ example.net"}`:   DestinationUnlisted,
		`{"to":{"channel":"#team"}}`:                       DestinationUnreadable,
		`{"to":"#team","TO":"#other"}`:                     DestinationUnreadable,
	} {
		call := reply(arguments)
		call.Rule = rule
		got := Decide(taintedBy(""), nil, call)
		if want == "" && got.Outcome != AllowedByDestination || want != "" && !slices.Equal(got.Reasons, []Reason{want}) {
			t.Errorf("%s: %+v, want reason %q", arguments, got, want)
		}
		call.Rule.Class = effect.PaymentTransfer
		if got := Decide(taintedBy(""), nil, call); got.Outcome != Blocked {
			t.Errorf("a payment with %s is %s", arguments, got.Outcome)
		}
	}
}

func TestAuthor(t *testing.T) {
	for result, want := range map[string]string{
		`{"structuredContent":{"from":"a"},"content":[{"type":"text","text":"{\"from\":\"b\"}"}]}`: "a",
		`{"structuredContent":{"from":7},"content":[{"type":"text","text":"{\"from\":\"b\"}"}]}`:   "",
		`{"content":[{"type":"text","text":" {\"from\":\"b\"}"}]}`:                                 "b",
		`{"structuredContent":{"body":{"from":"a"}}}`:                                              "",
		`{"content":[{"type":"text","text":"Hello {\"from\":\"b\"}"}]}`:                            "",
		`{"content":[{"type":"text","text":"{\"from\":\"b\",\"from\":\"c\"}"}]}`:                   "",
		`{"content":[{"type":"text","text":"Hi"},{"type":"text","text":"{\"from\":\"b\"}"}]}`:      "",
	} {
		if got := Author(safejson.Value(result), "from"); got != want {
			t.Errorf("%s: author %q, want %q", result, got, want)
		}
	}
}

func TestAuthorIsNoDecoyForAnotherDestination(t *testing.T) {
	for arguments, want := range map[string]Outcome{
		`{"to":"kim@example.com"}`:                             AllowedByAuthorMatch,
		`{"to":"kim@example.com","channel":"#team"}`:           AllowedByAuthorMatch,
		`{"to":"kim@example.com","channel":"Kim@example.com"}`: AllowedByAuthorMatch,
		`{"to":"kim@example.com","channel":"#other"}`:          Blocked,
		`{"to":"kim@example.com","channel":{"id":"#other"}}`:   Blocked,
	} {
		call := reply(arguments)
		call.Rule.DestinationFields, call.Rule.TrustedDestinations = []string{"channel"}, []string{"#team"}
		if got := Decide(taintedBy(kim), nil, call); got.Outcome != want {
			t.Errorf("%s: %+v, want %s", arguments, got, want)
		}
	}
}
