package library

import "github.com/pawl/pawl/internal/flow/model"

// archives gives the names of entries. The libraries' own extraction confines them, unless it is told not to.
func archives() model.Library {
	const entry, admZip = "(archive).Entry", "adm-zip.IZipEntry"
	gets := []model.Input{{Type: entry}}
	return model.Library{
		{Names: entry + ".{entryName,fileName,filename,path,name,linkname,linkpath}", Source: model.ArchiveEntry},
		{Names: admZip + ".entryName", Source: model.ArchiveEntry},
		// adm-zip's name is a base name.
		{Names: admZip + ".name", Source: model.ArchiveEntry, Sanitizes: model.Traversal},
		{Names: "adm-zip.getEntries", Returns: admZip},
		{Names: "yauzl.Entry unzipper.{Entry,File} tar.ReadEntry tar-stream.Headers", Is: entry},
		{Names: "?.getEntries unzipper.Open.{file,buffer,url}.files node-stream-zip.async.entries", Returns: entry},
		{Names: entry + ".{getData,buffer} " + admZip + ".getData adm-zip.{readAsText,readFile}", Source: model.ArchiveEntry, Content: true},
		{Names: "adm-zip.addLocal{File,Folder} archiver.{file,directory}", Sinks: opens("0")},
		{Names: "unzipper.Parse tar-stream.extract.header", Returns: entry},
		{Names: "adm-zip.forEach", Handler: &model.Handler{Func: "0", Params: []model.Input{{Type: admZip}}}},
		{Names: "{fs.createReadStream,express.Request,http.IncomingMessage}.pipe", Does: model.Same, Of: of("0")},
		{Names: "?.{on,once}", Handler: on("entry", gets...)},
		{Names: "tar.{t,list,Parser,Parse}", Handler: &model.Handler{Func: "0", Methods: []string{"onentry", "onReadEntry"}, Params: gets}},
		// JSZip cleans the names that it loads.
		{Names: "jszip.loadAsync.files.{,*.}unsafeOriginalName", Source: model.ArchiveEntry},
		{Names: "fflate.unzipSync", Source: model.ArchiveEntry},
		{Names: "tar.{x,extract}", Sinks: []model.Sink{{Danger: model.Traversal, Extracts: true, AnyArchive: true, If: "0.preservePaths|0.P"}}},
		{Names: "tar.{x,extract} extract-zip decompress adm-zip.extractAllTo unzipper.Extract", Does: model.Fresh},
		{Names: "adm-zip.{extractAllTo,extractAllToAsync,writeZip}", Sinks: opens("0")},
		{Names: "adm-zip.extractEntryTo decompress", Sinks: model.IfPath("1")},
		{Names: "tar.{x,extract} unzipper.Extract", Sinks: opens("0.cwd|0.C|0.path")},
		{Names: "extract-zip", Sinks: opens("1.dir")},
	}
}
