package library

import "github.com/pawl/pawl/internal/flow/model"

func node() model.Library {
	return model.Library{
		{Names: "process.{argv,env} import.meta.env util.parseArgs", Source: model.Own},
		{Names: "process.{pid,ppid,platform,arch,version,versions,getuid,getgid,hrtime} os.{platform,arch,type,cpus,EOL}", Sanitizes: model.Everything},
		{Names: "process.exit", Does: model.Exits},
		{Names: "__dirname __filename import.meta.{dirname,filename} process.{cwd,execPath} os.{homedir,tmpdir}", Path: model.FilePath},
		{Names: "url.fileURLToPath", Does: model.Decodes, Path: model.FilePath},
		{Names: "querystring.{unescape,parse} qs.parse", Does: model.Decodes},
		{Names: "util.promisify", Does: model.Same},
		{Names: "util.format", Does: model.Printf},
		{Names: "crypto.{createHash,createHmac,hash,randomUUID,randomBytes,randomInt}", Does: model.Fresh, Sanitizes: model.Everything},
		{Names: "?.digest", Sanitizes: model.Everything},
		{Names: "net.{isIP,isIPv4,isIPv6}", Checks: model.Everything},
	}
}

func paths() model.Library {
	const normalised = model.FilePath | model.Normalised
	return model.Library{
		{Names: "path.{posix,win32} pathe upath @std/path path-browserify", Is: "path"},
		{Names: "path.{join,normalize}", Does: model.JoinsPath, Path: normalised},
		{Names: "path.resolve", Does: model.JoinsPath, Path: normalised | model.Restarts},
		{Names: "path.relative", Does: model.Relates, Path: normalised | model.Relative},
		{Names: "path.dirname", Path: model.FilePath, Does: model.Parent},
		{Names: "path.basename", Does: model.BaseName, Of: of("0")},
		{Names: "path.extname path.parse.{name,base,ext}", Sanitizes: model.Traversal},
		{Names: "path.isAbsolute", Does: model.IsAbsolute},
		{Names: "path.sep", Text: "/", Path: model.FilePath},
		{Names: "slash normalize-path untildify", Does: model.Same, Of: of("0")},
		{Names: "is-path-inside path-is-inside", Checks: model.Traversal, Of: of("0")},
		{Names: "resolve-path", Sanitizes: model.Traversal, Path: normalised},
	}
}
