package library

import "github.com/pawl/pawl/internal/flow/model"

func django() model.Library {
	const request = "<web>.Request"
	view := func(variable string) *model.Handler {
		return &model.Handler{Func: "1|view=", Methods: []string{"get", "post", "put", "patch", "delete"}, Params: instanceOf(request), Rest: model.Input{Type: variable}}
	}
	return model.Library{
		{Names: "django.http.{HttpRequest,request.HttpRequest} django.core.handlers.{wsgi.WSGIRequest,asgi.ASGIRequest} rest_framework.request.Request", Is: request},
		{Names: "django.urls.re_path django.conf.urls.url", Is: "django.urls.path"},
		{Names: "django.urls.path", Handler: view("<web>.Segment")},
		{Names: "django.urls.path.withSlashes", Handler: view("<web>.Text")},
		{Names: "rest_framework.decorators.{api_view,action}", Handler: &model.Handler{Func: "0", Params: instanceOf(request), Rest: model.Input{Type: "<web>.Segment"}}},
		{Names: "django.core.files.storage.{default_storage,FileSystemStorage}.*", Does: model.Fresh}, // a storage confines its names
		{Names: "django.views.static.serve", Sinks: opens("2|document_root=")},
	}
}
