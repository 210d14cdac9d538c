package library

import "github.com/pawl/pawl/internal/flow/model"

func builtins() model.Library {
	return model.Library{
		{Names: "int float", Sanitizes: model.Everything, Asserts: model.Everything, Of: of("0")},
		{Names: "round abs ord hash id range issubclass hasattr callable sum divmod hex oct bin type", Sanitizes: model.Everything},
		{Names: "isinstance", Does: model.IsInstance},
		{Names: "bool", Does: model.IsTrue},
		{Names: "len", Does: model.Length},
		{Names: "str bytes list tuple set frozenset sorted reversed iter aiter vars copy.copy copy.deepcopy contextlib.closing", Does: model.Same, Of: of("0")},
		{Names: "dict types.SimpleNamespace", Does: model.Merges},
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
		{Names: "<python>.refuse", Does: model.Refuses},
		{Names: "<python>.enter", Does: model.Enters},
		{Names: "<python>.decode", Does: model.Decodes},
		{Names: "<python>.replace", Does: model.ReplacesPairs},
		{Names: "<python>.overlaps", Does: model.ContainsAny},

		{Names: "uuid.* decimal.Decimal datetime.* time.* random.{randint,random,randrange} secrets.* hashlib.* hmac.* zlib.{crc32,adler32}", Sanitizes: model.Everything},
		{Names: "datetime.{datetime,date}.{strptime,fromisoformat} time.strptime", Asserts: model.Traversal | model.Shell, Sanitizes: model.Everything, Of: of("0")},
		{Names: "enum.{Enum,IntEnum,StrEnum,Flag,IntFlag} ipaddress.* os.{getpid,getppid,getuid,getgid,cpu_count}", Sanitizes: model.Everything},
		{Names: "?.hex", Sanitizes: model.Traversal | model.Shell | model.Option, Of: of("this")}, // It still holds all of the value.
		{Names: "?.{hexdigest,strftime,isoformat,timestamp}", Sanitizes: model.Everything},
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
		{Names: "?.{split,partition,rpartition}", Does: model.Splits, Of: of("this", "0|sep="), Limit: "1|maxsplit="},
		{Names: "?.rsplit", Does: model.SplitsLast, Of: of("this", "0|sep=")},
		{Names: "shlex.split", Does: model.Splits, Of: of("0")},
		{Names: "?.replace", Does: model.Replaces},
		// A table that is not written out is taken to drop the unwanted characters.
		{Names: "?.translate", Sanitizes: model.Traversal | model.Shell, Of: of("this")},
		{Names: "?.startswith", Does: model.HasPrefix},
		{Names: "?.count", Does: model.Counts},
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
