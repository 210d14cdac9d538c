package library

import "github.com/pawl/pawl/internal/flow/model"

func fileSystem() model.Library {
	return model.Library{
		{Names: "fs.promises graceful-fs original-fs mz", Is: "fs"},
		{Names: "fs.{readFile,writeFile,appendFile,open,unlink,rm,rmdir,truncate,chmod,chown}{,Sync} fs.create{Read,Write}Stream fs.openAsBlob", Sinks: opens("0")},
		{Names: "fs.{rm,rmdir}{,Sync}", Sinks: []model.Sink{{Danger: model.Traversal, Arg: "0", If: "1.recursive", Clears: true}}},
		// A file system is often passed around, and nothing else has these names.
		{Names: "?.{readFile,writeFile,appendFile,unlink}Sync ?.create{Read,Write}Stream", Sinks: opens("0")},
		{Names: "fs.{rename,copyFile,cp,symlink,link}{,Sync}", Sinks: opens("0", "1")},
		{Names: "fs.{readdir,opendir}{,Sync}", Sinks: model.Folder("0"), Source: model.Listing},
		{Names: "fs.mkdir{,Sync} ?.readdirSync", Sinks: model.Folder("0")},
		{Names: "fs.{exists,stat,lstat,access,readlink}{,Sync}", Sinks: probes()},
		{Names: "fs.realpath{,Sync}{,.native}", Does: model.JoinsPath, Of: of("0"), Path: model.FilePath | model.Normalised | model.LinksResolved},
		{Names: "fs.mkdtemp{,Sync}", Path: model.FilePath},
		{Names: "fs.glob{,Sync} glob glob.{sync,glob,globSync} fast-glob fast-glob.{sync,glob,globSync} {globby,tinyglobby}.{globby,globbySync,glob,globSync}", Does: model.Fresh, Source: model.Listing},
	}
}

func fsExtra() model.Library {
	return model.Library{
		{Names: "fs-extra", Is: "fs"},
		{Names: "fs.{outputFile,outputJson,outputJSON,readJson,readJSON,writeJson,writeJSON,ensureFile,createFile}{,Sync}", Sinks: opens("0")},
		{Names: "fs.{ensureDir,mkdirp,mkdirs}{,Sync} {mkdirp,make-dir}{,.sync} mkdirp.mkdirp{,Sync}", Sinks: model.Folder("0")},
		{Names: "fs.{copy,move,ensureLink,ensureSymlink}{,Sync}", Sinks: opens("0", "1")},
		{Names: "fs.pathExists{,Sync}", Sinks: probes()},
		{Names: "fs.{remove,emptyDir}{,Sync} rimraf{,.sync} rimraf.rimraf{,Sync}", Sinks: model.Tree("0")},
		{Names: "{del,write-file-atomic}{,.sync} del.delete{Async,Sync}", Sinks: opens("0")},
		{Names: "jsonfile.{read,write}File{,Sync} shelljs.{cat,ls} ?.toFile", Sinks: opens("0")},
		{Names: "shelljs.{rm,cp,mv,mkdir}", Sinks: opens("0+")},
		{Names: "fstream.{Writer,Reader}", Sinks: opens("0.path|0")},
	}
}

// documents are the libraries that read or write a file by its name.
func documents() model.Library {
	return model.Library{
		{Names: "sharp jimp.{,Jimp.}read fluent-ffmpeg{,.input,.output,.save,.ffprobe}", Sinks: model.IfPath("0")},
		{Names: "xlsx.readFile exceljs.Workbook.{xlsx,csv}.{read,write}File", Sinks: opens("0")},
		{Names: "xlsx.writeFile", Sinks: opens("1")},
		{Names: "?.{screenshot,pdf}", Sinks: model.IfPath("0.path")},
		// An import that is written as a template is left out, since it is usually a bundler's, which confines it.
		{Names: "require import", Sinks: model.IfPath("0")},
	}
}

// fileServers confine a path when they are given a root.
func fileServers() model.Library {
	return model.Library{
		{Names: "send", Sinks: []model.Sink{{Danger: model.Traversal, Arg: "1", Unless: "2.root"}}},
		{Names: "express.Response.{sendFile,sendfile,download} ?.sendFile", Sinks: []model.Sink{{Danger: model.Traversal, Arg: "0", Unless: "1+.root"}, {Danger: model.Traversal, Arg: "1+.root", OnlyFolder: true}}},
		{Names: "fastify.Reply.{sendFile,download} koa-send @koa/send @koa/send.send", Does: model.Fresh},
	}
}

func runtimes() model.Library {
	return model.Library{
		{Names: "bun", Is: "Bun"},
		{Names: "Bun.{file,write} Deno.{readFile,readTextFile,writeFile,writeTextFile,open,create,remove,mkdir,readDir}{,Sync}", Sinks: opens("0")},
		{Names: "Deno.{rename,copyFile,symlink,link}{,Sync}", Sinks: opens("0", "1")},
		{Names: "Deno.{stat,lstat}{,Sync}", Sinks: probes()},
		{Names: "Deno.realPath{,Sync}", Is: "fs.realpath"},
		{Names: "{Bun,Deno}.env Bun.argv Deno.args", Source: model.Own},
		{Names: "Deno.exit", Does: model.Exits},
		{Names: "Bun.spawn{,Sync} Deno.run", Process: &model.Process{Words: of("0.cmd|0")}},
		{Names: "Deno.Command", Process: &model.Process{Words: of("0", "1.args")}},
		{Names: "Bun.$", Process: &model.Process{Words: of("0"), Splits: true, Template: true}},
		{Names: "Bun.serve", Handler: calls("0.fetch", "Request")},
		{Names: "Deno.serve", Handler: calls("0+", "Request")},
	}
}
