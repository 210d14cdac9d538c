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
		// Object stores copy from and to local files.
		{Names: "boto3.{,Session.}{client,resource.Bucket}.upload_file ?.{upload_from,download_to}_filename", Sinks: opens("0|Filename=|filename=")},
		{Names: "boto3.{,Session.}client.download_file ?.{fput,fget}_object", Sinks: opens("2|Filename=|file_path=")},
		{Names: "boto3.{,Session.}resource.Bucket.download_file", Sinks: opens("1|Filename=")},
	}
}
