package library

import "github.com/pawl/pawl/internal/flow/model"

func aiohttp() model.Library {
	const request = "<web>.Request"
	return model.Library{
		{Names: "aiohttp.{web,web_request}.{Request,BaseRequest}", Is: request},
		{Names: "aiohttp.web.{get,post,put,patch,delete,route} ?.{add_get,add_post,add_put,add_patch,add_delete,add_route}",
			Handler: &model.Handler{Func: "1+", Params: instanceOf(request)}},
		// Iterating over a socket gives its messages, so it has their members too.
		{Names: "aiohttp.web.WebSocketResponse.{receive,receive_str,receive_json,data,json}", Source: model.Request},
		{Names: "aiohttp.web.FileResponse", Sinks: opens("0|path=")},
	}
}
