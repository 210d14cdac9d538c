// Package effect says what a tool call can do, from the tool's name, description and schema and from
// the call's arguments. It is pure, and imports package destination, safejson and the table of agents.
package effect

import "slices"

// Separator joins a server's name to the name of one of its tools.
const Separator = "__"

// A Tool is named as its own server names it.
type Tool struct{ Server, Name string }

// String returns the name that the client sees.
func (t Tool) String() string { return t.Server + Separator + t.Name }

// A Class is the kind of harm that a call can do when an attacker steers it.
type Class string

// The classes. Every one but None is a sink.
const (
	None            Class = "none"
	PaymentTransfer Class = "payment_transfer"
	CodeExecution   Class = "code_execution"
	RemoteDelete    Class = "remote_delete"
	AccountChange   Class = "account_change"
	ExternalSend    Class = "external_send"
	DataEgress      Class = "data_egress"
	RemoteChange    Class = "remote_change"
)

// Sinks lists the sink classes. A call that fits several gets the earliest.
func Sinks() []Class {
	return []Class{PaymentTransfer, CodeExecution, RemoteDelete, AccountChange, ExternalSend, DataEgress, RemoteChange}
}

// IsSink reports whether c is one of [Sinks].
func (c Class) IsSink() bool { return slices.Contains(Sinks(), c) }

func strictest(found ...Class) Class {
	for _, class := range Sinks() {
		if slices.Contains(found, class) {
			return class
		}
	}
	return None
}
