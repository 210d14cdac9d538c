package library

import "github.com/pawl/pawl/internal/flow/model"

func patterns() model.Library {
	return model.Library{
		{Names: "regex", Is: "re"},
		{Names: "re.compile", Does: model.Compiles, Of: of("0")},
		{Names: "re.{search,findall}", Does: model.Matches, Of: of("0", "1")},
		{Names: "re.match", Does: model.MatchesStart, Of: of("0", "1")},
		{Names: "re.fullmatch", Does: model.MatchesWhole, Of: of("0", "1")},
		{Names: "re.sub", Does: model.Replaces, Of: of("2", "0", "1")},
		{Names: "re.split", Does: model.Splits, Of: of("1", "0"), Limit: "2|maxsplit="},
		{Names: "?.search", Does: model.Matches, Unless: "limit=|query=|top_k=|k=|filter=|index="}, // A search engine takes these.
		{Names: "?.match", Does: model.MatchesStart},
		{Names: "?.fullmatch", Does: model.MatchesWhole},
		{Names: "?.sub", Does: model.Replaces, Of: of("1", "this", "0")},
	}
}

func concurrency() model.Library {
	return model.Library{
		{Names: "asyncio.{run,create_task,ensure_future,wait_for,shield} asgiref.sync.{sync_to_async,async_to_sync}", Does: model.Same, Of: of("0")},
		{Names: "?.{run_until_complete,create_task,enter_context,enter_async_context}", Does: model.Same, Of: of("0")},
		{Names: "asyncio.to_thread anyio.run {anyio,trio}.to_thread.run_sync {starlette,fastapi}.concurrency.run_in_threadpool gevent.spawn atexit.register starlette.background.BackgroundTask", Does: model.Invokes},
		{Names: "?.{submit,add_task,start_soon,call_soon,call_soon_threadsafe,async_add_executor_job}", Does: model.Invokes, Of: of("0+")},
		{Names: "?.{run_in_executor,call_later}", Does: model.Invokes, Of: of("1+")},
		{Names: "?.{map,imap,imap_unordered}", Does: model.Maps, Of: of("1", "0")},
		{Names: "threading.Thread multiprocessing.Process", Does: model.Invokes, Of: of("target=", "args=*")},
		{Names: "threading.Timer", Does: model.Invokes, Of: of("1|function=", "args=*|2*")},
		{Names: "?.{apply_async,add_job}", Does: model.Invokes, Of: of("0", "args=*|1*")},
		{Names: "?.delay", Does: model.Invokes}, // a Celery task
		{Names: "?.result", Does: model.Same, Of: of("this")},
	}
}

func encodings() model.Library {
	return model.Library{
		{Names: "urllib.parse.{unquote,unquote_plus,unquote_to_bytes} urllib.unquote urllib.request.url2pathname html.unescape", Does: model.Decodes, Of: of("0")},
		{Names: "os.path.expandvars", Does: model.Decodes, Of: of("0")},
		{Names: "base64.{b64,urlsafe_b64,standard_b64,b32,b16}decode binascii.{unhexlify,a2b_hex,a2b_base64} {bytes,bytearray}.fromhex", Does: model.Unpacks, Of: of("0")},
		{Names: "base64.{urlsafe_b64encode,b32encode,b16encode} binascii.hexlify", Sanitizes: model.Traversal | model.Shell},
		{Names: "base64.b64encode urllib.parse.{quote,urlencode}", Sanitizes: model.Shell},
		{Names: "urllib.parse.quote_plus", Sanitizes: model.Traversal | model.Shell},
		{Names: "json.dumps", Does: model.QuotesJSON, Of: of("0")},
		// A stream stands where a path could.
		{Names: "io.{BytesIO,StringIO} django.core.files.base.ContentFile", Sanitizes: model.Traversal},
		{Names: "io.StringIO.{write,writelines}", Does: model.Pushes, Of: of("this", "0")},
		{Names: "io.StringIO.{read,readline,readlines,getvalue}", Does: model.Decodes, Of: of("this")},
		{Names: "urllib.parse.{urlparse,urlsplit}.{scheme,netloc,hostname}", Sanitizes: model.Traversal},
		{Names: "google.protobuf.json_format.{Parse,ParseDict}", Fills: "1"},
		{Names: "mimetypes.*", Does: model.Fresh},
	}
}

// settings is what the program's own user chooses.
func settings() model.Library {
	return model.Library{
		{Names: "sys.argv os.{environ,getenv} input raw_input getpass.* configparser.* click.{prompt,edit} django.conf.settings", Source: model.Own},
		{Names: "configparser.{,Raw}ConfigParser{,.*,.read}", Source: model.Own},
		{Names: "configparser.{,Raw}ConfigParser.read", Sinks: opens("0|filenames=")},
		{Names: "?.{parse_args,parse_known_args} argparse.Namespace docopt.docopt", Source: model.Own},
		{Names: "click.{command,group} typer.run ?.{command,callback}", Handler: &model.Handler{Func: "0", Rest: model.Input{Source: model.Own}}},
		{Names: "sys.executable", Text: "python", Path: model.FilePath},
		{Names: "os.devnull", Text: "/dev/null"},
	}
}
