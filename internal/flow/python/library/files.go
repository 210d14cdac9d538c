package library

import "github.com/pawl/pawl/internal/flow/model"

func osFiles() model.Library {
	return model.Library{
		{Names: "aiofiles.os", Is: "os"},
		{Names: "aioshutil", Is: "shutil"},
		{Names: "open {io,builtins,codecs,aiofiles,gzip,bz2,lzma,os,shelve,dbm}.open io.FileIO gzip.GzipFile anyio.open_file aiofile.async_open", Sinks: opens("0|file=|filename=|path=")},
		{Names: "os.{remove,unlink,rmdir,removedirs,chmod,chown,truncate,mkfifo} shutil.chown", Sinks: opens("0|path=|name=")},
		{Names: "shutil.rmtree", Sinks: model.Tree("0|path=")},
		{Names: "os.{rename,renames,replace,link,symlink} shutil.{copy,copy2,copyfile,copytree,move}", Sinks: opens("0|src=", "1|dst=")},
		{Names: "shutil.make_archive", Sinks: opens("0|base_name=", "2|root_dir=")},
		{Names: "os.{mkdir,makedirs}", Sinks: model.Folder("0|path=|name=")},
		{Names: "os.{listdir,scandir,walk}", Sinks: model.Folder("0|path=|top="), Source: model.Listing},
		{Names: "glob.{glob,iglob}", Sinks: probes("0"), Source: model.Listing},
		{Names: "os.{stat,lstat,access,readlink} os.path.{exists,lexists,isfile,isdir,islink,getsize,getmtime}", Sinks: probes("0")},
		{Names: "os.getcwd tempfile.{gettempdir,mkdtemp,mktemp,mkstemp,TemporaryDirectory,NamedTemporaryFile}", Does: model.Fresh, Path: model.FilePath},
		{Names: "tempfile.{mkdtemp,mkstemp,TemporaryDirectory,NamedTemporaryFile}", Sinks: opens("prefix=")},
		// A temporary file in a chosen folder is nearly always renamed, which is reported.
		{Names: "tempfile.{mkdtemp,TemporaryDirectory}", Sinks: model.Folder("dir=")},
		{Names: "logging.{FileHandler,handlers.{Rotating,TimedRotating,Watched}FileHandler} runpy.run_path", Sinks: opens("0|filename=|path_name=")},
		{Names: "importlib.{util.spec_from_file_location,machinery.SourceFileLoader}", Sinks: opens("1|location=|path=")},
		{Names: "shutil.which", Does: model.Same, Of: of("0")},
		{Names: "sqlite3.connect", Sinks: opens("0|database=")},
	}
}

func osPath() model.Library {
	const joined = model.FilePath | model.Restarts
	return model.Library{
		{Names: "posixpath ntpath", Is: "os.path"},
		{Names: "os.sep os.path.sep", Text: "/", Path: model.FilePath},
		{Names: "os.pardir os.path.pardir", Text: ".."},
		{Names: "os.curdir os.path.curdir", Text: "."},
		{Names: "os.path.join", Does: model.JoinsPath, Path: joined},
		{Names: "os.path.{normpath,abspath}", Does: model.JoinsPath, Of: of("0"), Path: model.FilePath | model.Normalised},
		{Names: "os.path.abspath", Sanitizes: model.Option},
		{Names: "os.path.realpath", Does: model.JoinsPath, Of: of("0"), Path: model.FilePath | model.Normalised | model.LinksResolved},
		{Names: "os.{fspath,fsdecode,fsencode} os.path.{normcase,expanduser}", Does: model.Same, Of: of("0"), Path: model.FilePath},
		{Names: "os.path.dirname", Does: model.Parent, Path: model.FilePath},
		{Names: "os.path.{split,splitext}", Does: model.SplitsLast},
		{Names: "os.path.basename", Does: model.BaseName},
		{Names: "os.path.relpath", Does: model.Relates, Of: of("1|start=", "0"), Path: model.FilePath | model.Normalised | model.Relative},
		{Names: "os.path.commonpath", Does: model.CommonPath},
		{Names: "os.path.commonprefix", Does: model.CommonPrefix},
		{Names: "os.path.isabs", Does: model.IsAbsolute},
	}
}

// pathlib gives a method as "?." too where its name is distinctive, since a receiver's type is often unknown.
func pathlib() model.Library {
	const path = "pathlib.Path"
	return model.Library{
		{Names: "pathlib.{PurePath,PurePosixPath,PureWindowsPath,PosixPath,WindowsPath} {anyio,trio}.Path aiopath.AsyncPath", Is: path},
		{Names: "pathlib.Path ?.{/,joinpath}", Returns: path, Does: model.JoinsPath, Path: model.FilePath | model.Restarts},
		{Names: "pathlib.Path.{cwd,home}", Returns: path, Does: model.Fresh, Path: model.FilePath},
		{Names: "?.resolve", Returns: path, Does: model.JoinsPath, Of: of("this"), Path: model.FilePath | model.Normalised | model.LinksResolved},
		{Names: "?.{absolute,expanduser,with_suffix,with_name,with_stem} pathlib.Path.{parent,parents}", Returns: path, Does: model.Same, Of: of("this"), Path: model.FilePath},
		{Names: "?.absolute", Sanitizes: model.Option},
		{Names: "?.as_posix", Does: model.Same, Of: of("this")},
		{Names: "pathlib.Path.{name,stem,suffix,suffixes}", Does: model.BaseName, Of: of("this")},
		{Names: "pathlib.Path.parts", Does: model.Splits, Of: of("this"), Path: model.FilePath},
		{Names: "?.is_relative_to", Does: model.Within},
		{Names: "?.relative_to", Returns: path, Does: model.MustBeWithin},
		{Names: "?.is_absolute", Does: model.IsAbsolute},
		{Names: "?.{read_text,read_bytes,write_text,write_bytes,unlink,rmdir,touch,chmod} pathlib.Path.open", Sinks: opens("this")},
		{Names: "?.mkdir", Sinks: model.Folder("this")},
		{Names: "?.{symlink_to,hardlink_to} pathlib.Path.{rename,replace,copy,copy_into,move,move_into}", Sinks: opens("this", "0|target=")},
		{Names: "pathlib.Path.replace", Unless: "1"}, // With two arguments, it is that of the path's text.
		{Names: "?.{iterdir,rglob} pathlib.Path.{glob,walk}", Returns: path, Sinks: model.Folder("this"), Source: model.Listing},
		{Names: "?.{exists,is_file,is_dir,is_symlink} pathlib.Path.{stat,lstat}", Sinks: probes("this")},
	}
}
