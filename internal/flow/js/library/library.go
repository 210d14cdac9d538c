// Package library holds the tables that tell the flow engine what JavaScript's libraries do, one for each library.
// A module is named by its package alone, so "fs/promises" is "fs". It imports only the tables' format.
package library

import "github.com/pawl/pawl/internal/flow/model"

// All returns every table.
func All() []model.Library {
	return []model.Library{
		builtIns(), textMethods(), listMethods(), node(), paths(), assertions(), utilities(),
		fileSystem(), fsExtra(), fileServers(), documents(), runtimes(),
		childProcess(), execa(), shellLibraries(), quoting(), simpleGit(),
		nodeHTTP(), webRequest(), express(), uploads(), fastify(), koa(), hono(), next(), remoteCalls(), nest(), otherServers(),
		mcp(), fastMCP(), schemas(), joi(), validators(),
		archives(), clients(), databases(),
	}
}

// of lists the operands of an effect.
func of(args ...model.Arg) []model.Arg { return args }

// opens marks arguments as paths in the file system.
func opens(args ...model.Arg) []model.Sink {
	sinks := make([]model.Sink, len(args))
	for i, arg := range args {
		sinks[i] = model.Sink{Danger: model.Traversal, Arg: arg}
	}
	return sinks
}

// probes marks the first argument as a path about which a call only asks.
func probes() []model.Sink { return []model.Sink{{Danger: model.Traversal, Arg: "0", Probes: true}} }

// calls describes a call whose functions, from the given argument on, get values of the types.
func calls(functions model.Arg, types ...string) *model.Handler {
	handler := &model.Handler{Func: functions}
	for _, name := range types {
		handler.Params = append(handler.Params, model.Input{Type: name})
	}
	return handler
}

// on describes a listener for an event.
func on(event string, params ...model.Input) *model.Handler {
	return &model.Handler{Func: "1", When: event, Params: params}
}
