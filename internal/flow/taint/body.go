package taint

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/flow/model"
)

// bodyPiece returns a piece of a request's body if a value is its stream, and else nil. A client's reply has the same type.
func (in *interpreter) bodyPiece(stream *value, at ir.Span) *value {
	if stream == nil || stream.symbol == nil {
		return nil
	}
	on := stream.symbol.member("on")
	if on == nil || !slices.ContainsFunc(on.handlers, func(h *model.Handler) bool { return h.Collects }) || hasAny(words(stream.text), "res", "resp", "response") {
		return nil
	}
	return &value{taints: in.sourced(model.Request, on.name, at)}
}

// listenToBody runs a listener for a request's body at once, so that what it gathers is there for the code after it.
func (in *interpreter) listenToBody(k *call) {
	if k.name != "on" || len(k.args) != 2 {
		return
	}
	event, listener := k.args[0].value, k.args[1].value
	if piece := in.bodyPiece(k.receiver, k.at); piece != nil && (event.isText("data") || event.isText("end")) {
		hits := len(in.run.hits)
		in.perhaps(func() *value { return in.invoke(listener, k.with(piece)) })
		if event.isText("data") {
			in.run.hits = in.run.hits[:hits] // Its own run reports them.
		}
	}
}
