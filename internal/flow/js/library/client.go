package library

import "github.com/pawl/pawl/internal/flow/model"

// clients are the libraries that ask a remote server.
func clients() model.Library {
	return model.Library{
		{Names: "node-fetch cross-fetch undici.fetch globalThis.fetch ofetch.{ofetch,$fetch}", Is: "fetch"},
		{Names: "axios.{create,AxiosInstance}", Is: "axios"},
		{Names: "fetch undici.request", Does: model.Fresh, Source: model.Reply},
		{Names: "{axios,got,ky,superagent,needle}.{get,post,put,patch,request} axios.data got.{body,json} ky.json", Does: model.Fresh, Source: model.Reply},
		{Names: "fetch.{status,ok}", Sanitizes: model.Everything},
		{Names: "http.{get,request}", Handler: &model.Handler{Func: "1+", Params: []model.Input{{Source: model.Reply}}}},
	}
}
