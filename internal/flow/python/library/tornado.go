package library

import "github.com/pawl/pawl/internal/flow/model"

func tornado() model.Library {
	return model.Library{
		{Names: "?.{get_argument,get_arguments,get_query_argument,get_query_arguments,get_body_argument,get_body_arguments,get_json_body}", Source: model.Request},
		{Names: "tornado.web.RequestHandler.{path_args,path_kwargs,get_cookie}", Source: model.Request},
		{Names: "tornado.escape.url_unescape", Does: model.Decodes, Of: of("0")},
	}
}
