package library

import "github.com/pawl/pawl/internal/flow/model"

func builtins() model.Library {
	return model.Library{
		{Names: "int float", Sanitizes: model.Everything, Asserts: model.Everything, Of: of("0")},
		{Names: "bool round abs ord hash id range isinstance issubclass hasattr callable sum divmod hex oct bin type", Sanitizes: model.Everything},
		{Names: "len", Does: model.Length},
		{Names: "str bytes list tuple set frozenset sorted reversed iter aiter vars copy.copy copy.deepcopy", Does: model.Same, Of: of("0")},
		{Names: "dict", Does: model.Merges},
		{Names: "next anext max min", Does: model.Gets, Of: of("0")},
		{Names: "getattr", Does: model.Gets},
		{Names: "setattr", Does: model.Sets},
		{Names: "enumerate", Does: model.Entries, Of: of("0")},
		{Names: "map", Does: model.Maps, Of: of("1", "0")},
		{Names: "filter", Does: model.Filters, Of: of("1", "0")},
		{Names: "any", Does: model.Some},
		{Names: "all", Does: model.Every},
		{Names: "print functools.wraps logging.*", Does: model.Fresh},
		{Names: "exit quit sys.exit os._exit os.abort", Does: model.Exits},
		{Names: "__file__", Path: model.FilePath},

		// What the lowering calls for the statements and types that have no name in Python.
		{Names: "<python>.assert ?.assertTrue", Does: model.AssertsTrue, Of: of("0")},
		{Names: "<python>.text", Does: model.Schema},
		{Names: "<python>.bytes", Sanitizes: model.Traversal},
		{Names: "<python>.constrain", Does: model.Constrains},
		{Names: "<python>.transform", Does: model.Transforms},

		{Names: "uuid.* decimal.Decimal datetime.* time.* random.{randint,random,randrange} secrets.* hashlib.* hmac.* zlib.{crc32,adler32}", Sanitizes: model.Everything},
		{Names: "enum.{Enum,IntEnum,StrEnum,Flag,IntFlag} ipaddress.* os.{getpid,getppid,getuid,getgid,cpu_count}", Sanitizes: model.Everything},
		{Names: "?.{hexdigest,hex,strftime,isoformat,timestamp,count}", Sanitizes: model.Everything},
	}
}

func text() model.Library {
	return model.Library{
		{Names: "?.{lower,upper,casefold,title,capitalize,encode,decode,rstrip,strip,removesuffix,expandtabs}", Does: model.Same, Of: of("this")},
		{Names: "textwrap.dedent inspect.cleandoc", Does: model.Same, Of: of("0")},
		{Names: "?.{lstrip,removeprefix}", Does: model.TrimsPrefix},
		{Names: "?.%", Does: model.Printf},
		{Names: "?.{format,format_map}", Does: model.Braces},
		{Names: "?.join", Does: model.JoinsList, Of: of("0", "this")},
		{Names: "?.{split,partition,rpartition}", Does: model.Splits, Of: of("this", "0|sep=")},
		{Names: "?.rsplit", Does: model.SplitsLast, Of: of("this", "0|sep=")},
		{Names: "shlex.split", Does: model.Splits, Of: of("0")},
		{Names: "?.replace", Does: model.Replaces},
		{Names: "?.translate", Sanitizes: model.Traversal | model.Shell, Of: of("this")},
		{Names: "?.startswith", Does: model.HasPrefix},
		{Names: "?.{find,index}", Does: model.IndexOf},
		{Names: "?.{isalnum,isalpha,isdigit,isdecimal,isnumeric,isidentifier}", Checks: model.Everything, Of: of("this")},
		{Names: "?.endswith", Sanitizes: model.Everything},
		{Names: "string.ascii_letters", Text: "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"},
		{Names: "string.ascii_lowercase", Text: "abcdefghijklmnopqrstuvwxyz"},
		{Names: "string.ascii_uppercase", Text: "ABCDEFGHIJKLMNOPQRSTUVWXYZ"},
		{Names: "string.digits", Text: "0123456789"},
		{Names: "string.hexdigits", Text: "0123456789abcdefABCDEF"},
	}
}

func collections() model.Library {
	return model.Library{
		{Names: "?.{append,add,put,put_nowait}", Does: model.Pushes},
		{Names: "?.extend", Does: model.Extends},
		{Names: "?.insert", Does: model.Prepends, Of: of("this", "1")},
		{Names: "?.{get,pop,setdefault,getlist}", Does: model.Gets},
		{Names: "?.{update,_replace} dataclasses.replace", Does: model.Merges},
		{Names: "?.issubset", Does: model.Contains, Of: of("0", "this")},
		{Names: "?.issuperset", Does: model.Contains},
		{Names: "?.values", Does: model.Values},
		{Names: "?.items", Does: model.Entries},
		{Names: "?.{copy,dict,model_dump,model_copy}", Does: model.Same, Of: of("this")},
		{Names: "?.{model_validate,model_validate_json,parse_obj,parse_raw,validate_python}", Does: model.Validates},
		{Names: "dataclasses.asdict tqdm.tqdm", Does: model.Same, Of: of("0")},
		{Names: "itertools.{filterfalse,takewhile,dropwhile}", Does: model.Same, Of: of("1")},
		{Names: "itertools.chain", Does: model.Flattens},
		{Names: "functools.partial", Does: model.Binds},
	}
}

func patterns() model.Library {
	return model.Library{
		{Names: "regex", Is: "re"},
		{Names: "re.compile", Does: model.Compiles, Of: of("0")},
		{Names: "re.search", Does: model.Matches, Of: of("0", "1")},
		{Names: "re.match", Does: model.MatchesStart, Of: of("0", "1")},
		{Names: "re.fullmatch", Does: model.MatchesWhole, Of: of("0", "1")},
		{Names: "re.sub", Does: model.Replaces, Of: of("2", "0", "1")},
		{Names: "re.split", Does: model.Splits, Of: of("1", "0")},
		{Names: "?.search", Does: model.Matches},
		{Names: "?.match", Does: model.MatchesStart},
		{Names: "?.fullmatch", Does: model.MatchesWhole},
		{Names: "?.sub", Does: model.Replaces, Of: of("1", "this", "0")},
	}
}

func concurrency() model.Library {
	return model.Library{
		{Names: "asyncio.{run,create_task,ensure_future,wait_for,shield} asgiref.sync.{sync_to_async,async_to_sync}", Does: model.Same, Of: of("0")},
		{Names: "?.{run_until_complete,create_task}", Does: model.Same, Of: of("0")},
		{Names: "asyncio.to_thread anyio.run {anyio,trio}.to_thread.run_sync {starlette,fastapi}.concurrency.run_in_threadpool gevent.spawn", Does: model.Invokes},
		{Names: "?.{submit,add_task,start_soon,call_soon,call_soon_threadsafe,async_add_executor_job}", Does: model.Invokes, Of: of("0+")},
		{Names: "?.{run_in_executor,call_later}", Does: model.Invokes, Of: of("1+")},
		{Names: "?.{map,imap,imap_unordered}", Does: model.Maps, Of: of("1", "0")},
		{Names: "threading.Thread multiprocessing.Process", Does: model.Invokes, Of: of("target=", "args=*")},
		{Names: "?.{apply_async,add_job}", Does: model.Invokes, Of: of("0", "args=*|1*")},
		{Names: "?.delay", Does: model.Invokes}, // a Celery task
		{Names: "?.result", Does: model.Same, Of: of("this")},
	}
}

func encodings() model.Library {
	return model.Library{
		{Names: "urllib.parse.{unquote,unquote_plus,unquote_to_bytes} urllib.unquote urllib.request.url2pathname html.unescape", Does: model.Decodes, Of: of("0")},
		{Names: "base64.{b64decode,urlsafe_b64decode} os.path.expandvars", Does: model.Decodes, Of: of("0")},
		{Names: "base64.{urlsafe_b64encode,b32encode,b16encode} binascii.hexlify", Sanitizes: model.Traversal | model.Shell},
		{Names: "base64.b64encode urllib.parse.{quote,urlencode}", Sanitizes: model.Shell},
		{Names: "urllib.parse.quote_plus", Sanitizes: model.Traversal | model.Shell},
		{Names: "json.dumps", Does: model.QuotesJSON, Of: of("0")},
		{Names: "io.{BytesIO,StringIO}", Sanitizes: model.Traversal}, // a stream stands where a path could
		{Names: "google.protobuf.json_format.{Parse,ParseDict}", Fills: "1"},
		{Names: "mimetypes.*", Does: model.Fresh},
	}
}

// settings is what the program's own user chooses.
func settings() model.Library {
	return model.Library{
		{Names: "sys.argv os.{environ,getenv} input raw_input getpass.* configparser.* click.{prompt,edit} django.conf.settings", Source: model.Own},
		{Names: "?.{parse_args,parse_known_args} argparse.Namespace docopt.docopt", Source: model.Own},
		{Names: "click.{command,group} typer.run ?.{command,callback}", Handler: &model.Handler{Func: "0", Rest: model.Input{Source: model.Own}}},
		{Names: "sys.executable", Text: "python", Path: model.FilePath},
		{Names: "os.devnull", Text: "/dev/null"},
	}
}
