package library

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/internal/flow/model"
)

var requestInput = model.Input{Source: model.Request}

// requestParts are the members through which any framework's request gives what the client sent.
const requestParts = "args,form,forms,values,json,get_json,json_body,data,get_data,body,text,media,get_media,headers,cookies," +
	"GET,POST,COOKIES,META,params,query,query_params,query_string,arguments,body_arguments,query_arguments,get_param," +
	"view_args,path,path_params,match_info,matchdict,rel_url,path_info,raw_path,full_path,get_full_path,uri,post,multipart"

// IsRequestInput reports whether a request's member is a source, or holds one.
func IsRequestInput(member string) bool {
	return slices.Contains(strings.Split("files,FILES,"+requestParts, ","), member)
}

// web is what the frameworks have in common. The lowering gives these names to the handlers that it knows by their shape.
func web() model.Library {
	const request, upload = "<web>.Request", "<web>.Upload"
	return model.Library{
		{Names: "<web>.route", Handler: &model.Handler{Func: "0", Rest: requestInput}},
		{Names: "<web>.before", Handler: &model.Handler{Func: "0", Precedes: true}},
		{Names: "<web>.wrapped", Handler: &model.Handler{Func: "0"}},
		{Names: "<web>.Text", Source: model.Request},
		// One segment of an address cannot hold a slash.
		{Names: "<web>.Segment", Source: model.Request, Sanitizes: model.Traversal},
		{Names: "<web>.Environ.{PATH_INFO,QUERY_STRING,REQUEST_URI}", Source: model.Request},
		{Names: "<web>.Injected", Does: model.Fresh},
		{Names: "<web>.Converted", Sanitizes: model.Everything},

		{Names: "bottle.request sanic.{Request,request.Request} litestar.Request falcon.{Request,asgi.Request} pyramid.request.Request cherrypy.request", Is: request},
		{Names: "<web>.Request.{" + requestParts + "} <web>.Request.url.{path,query}", Source: model.Request},
		{Names: "<web>.Request{,.state}", Keeps: true},
		{Names: "<web>.Request.META.REMOTE_ADDR", Sanitizes: model.Everything},
		{Names: "<web>.Request.files.*", Returns: upload},
		{Names: "<web>.Upload.{filename,raw_filename,content_type}", Source: model.Request},
		// Content is no path. Django takes the folder off a name by itself.
		{Names: "<web>.Upload.{read,stream,file,body} <web>.Request.FILES", Source: model.Request, Sanitizes: model.Traversal},
		{Names: "<web>.Upload.save", Sinks: opens("0|dst=")},
		{Names: "bottle.static_file", Sinks: opens("1|root=")},
		{Names: "sanic.response.{file,file_stream} cherrypy.lib.static.{serve_file,serve_download}", Sinks: opens("0")},
		{Names: "bottle.abort", Does: model.Exits},
	}
}
