package library

import "github.com/pawl/pawl/internal/flow/model"

// fastAPI also covers Starlette, on which it is built.
func fastAPI() model.Library {
	const request = "<web>.Request"
	return model.Library{
		{Names: "fastapi.{Request,requests.Request} starlette.requests.{Request,HTTPConnection}", Is: request},
		{Names: "fastapi.{UploadFile,datastructures.UploadFile} {starlette,litestar}.datastructures.UploadFile", Is: "<web>.Upload"},
		{Names: "{fastapi,starlette.websockets}.WebSocket.{receive,receive_text,receive_json,iter_text,iter_json,query_params,path_params}", Source: model.Request},
		{Names: "<web>.inject", Does: model.Injects},
		{Names: "fastapi.{Response,BackgroundTasks}", Does: model.Fresh},
		{Names: "?.{add_api_route,add_api_websocket_route}", Handler: &model.Handler{Func: "1|endpoint=", Rest: requestInput}},
		{Names: "starlette.routing.Route", Handler: &model.Handler{Func: "1|endpoint=", Params: instanceOf(request)}},
		{Names: "{fastapi,starlette}.responses.FileResponse litestar.response.File", Sinks: opens("0|path=")},
	}
}
