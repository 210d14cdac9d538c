package library

import "github.com/pawl/pawl/internal/flow/model"

func flask() model.Library {
	return model.Library{
		{Names: "quart", Is: "flask"},
		{Names: "flask.{request,Request,globals.request} werkzeug.{Request,wrappers.Request}", Is: "<web>.Request"},
		{Names: "flask.g", Keeps: true},
		{Names: "werkzeug.datastructures.FileStorage", Is: "<web>.Upload"},
		{Names: "{flask,flask.helpers,werkzeug.utils}.send_file", Sinks: opens("0|path_or_file=|filename_or_fp=")},
		{Names: "{flask,flask.helpers,werkzeug.utils}.send_from_directory", Sinks: opens("0|directory=")}, // it confines the name
		{Names: "{flask,flask_restful,flask_restx,werkzeug.exceptions}.abort", Does: model.Exits},
		{Names: "{flask_restful,flask_restx}.reqparse.RequestParser.parse_args", Source: model.Request},
		{Names: "?.add_url_rule", Handler: &model.Handler{Func: "2|view_func=", Rest: model.Input{Type: "<web>.Segment"}}},
		{Names: "flask_socketio.SocketIO.on socketio.{Server,AsyncServer}.{on,event}", Handler: &model.Handler{Func: "0+", Rest: requestInput}},
	}
}
