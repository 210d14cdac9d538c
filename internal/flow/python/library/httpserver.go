package library

import "github.com/pawl/pawl/internal/flow/model"

func httpServer() model.Library {
	const handler = "http.server.BaseHTTPRequestHandler"
	return model.Library{
		{Names: "http.server.{SimpleHTTPRequestHandler,CGIHTTPRequestHandler} BaseHTTPServer.BaseHTTPRequestHandler SimpleHTTPServer.SimpleHTTPRequestHandler", Is: handler},
		{Names: handler + ".{path,headers,rfile,requestline} cgi.FieldStorage", Source: model.Request},
		{Names: handler + ".translate_path", Sanitizes: model.Traversal, Path: model.FilePath},
	}
}
