package library

import "github.com/pawl/pawl/internal/flow/model"

// clients are the libraries that ask a remote server.
func clients() model.Library {
	const verbs = "{get,post,put,patch,delete,head,request,send,stream}"
	return model.Library{
		{Names: "requests.session requests.sessions.Session httpx.{Client,AsyncClient} aiohttp.ClientSession urllib3.PoolManager", Is: "requests.Session"},
		{Names: "{requests,httpx,requests.Session}." + verbs + " {requests,httpx}.Response aiohttp.{request,ClientResponse}", Source: model.Reply},
		{Names: "urllib.request.urlopen urllib2.urlopen ?.getresponse", Source: model.Reply},
		{Names: "urllib.request.urlretrieve", Sinks: opens("1|filename=")},
	}
}

// databases return stored records, which owe nothing to the key by which they were found.
func databases() model.Library {
	return model.Library{
		{Names: "?.{query,filter,filter_by,exclude,where,execute,exec,executemany,scalar,scalars,fetchone,fetchall,fetchrow,fetchval}", Does: model.Fresh},
		{Names: "?.{get_or_404,first_or_404,get_or_none,get_by_id,get_or_create,update_or_create,find_one,find_unique,find_first,hget,hgetall}", Does: model.Fresh},
		{Names: "django.shortcuts.{get_object_or_404,get_list_or_404} {sqlalchemy,sqlmodel}.select", Does: model.Fresh},
	}
}
