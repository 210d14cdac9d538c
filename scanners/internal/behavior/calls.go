package behavior

import "github.com/pawl/pawl/internal/flow/model"

// The sources that are followed, with what an origin's Name is.
const (
	fileContents model.Source = "file"        // a path
	setting      model.Source = "setting"     // the path of the credential file that it was picked from
	openForWrite model.Source = "handle"      // a path
	listedName   model.Source = "listed"      // a pattern for the files
	environment  model.Source = "environment" // the library's name for it; a member is a variable
	secret       model.Source = "secret"      // a description
	personal     model.Source = "personal"    // a description
	downloaded   model.Source = "downloaded"  // a URL
	connection   model.Source = "connection"  // an address
	decoded      model.Source = "decoded"
	encrypted    model.Source = "encrypted"
)

// watchedCall says what some functions do. Their names are in the notation of package model.
type watchedCall struct {
	names string
	does  func(*observer, observed) (answer, bool)
	// target is the address, path or code that they act on.
	target model.Arg
	// data is what they send or write, and headers what they authenticate with.
	data, headers []model.Arg
	// text is a constant that the action needs.
	text string
}

type args = []model.Arg

func pythonCalls() []watchedCall {
	body, headers := args{"1+", "data=", "json=", "files=", "content=", "params=", "body="}, args{"headers=", "auth=", "cookies="}
	return []watchedCall{
		{names: "{requests,httpx,requests.Session}.{get,post,put,patch,delete,head}", does: request, target: "0|url=", data: body, headers: headers},
		{names: "{requests,httpx,requests.Session,aiohttp}.{request,stream}", does: request, target: "1|url=", data: body[1:], headers: headers},
		{names: "urllib.request.{urlopen,Request} urllib2.{urlopen,Request} unknown.urlopen", does: request, target: "0|url=", data: args{"1", "data="}, headers: args{"2", "headers="}},
		{names: "urllib.request.urlretrieve", does: retrieve, target: "0|url=", data: args{"1|filename="}},
		{names: "http.client.{HTTPConnection,HTTPSConnection} smtplib.{SMTP,SMTP_SSL} ftplib.FTP socket.create_connection", does: connect, target: "0|host="},
		{names: "socket.socket.connect", does: connect, target: "0"},
		{names: "socket.socket.{send,sendall,sendto}", does: sendOnSocket, data: args{"0"}},
		{names: "socket.{gethostbyname,getaddrinfo}", does: request, target: "0"},
		{names: "?.{request,send,sendall,storbinary}", does: write, target: "this", data: args{"0+", "body="}},
		{names: "?.sendmail", does: request, target: "1", data: args{"2"}},
		{names: "?.upload_file", does: putInBucket, target: "1|Bucket=", data: args{"0|Filename="}},
		{names: "os.dup2", does: handOver},
		{names: "os.fork", does: fork},

		{names: "open {io,codecs,aiofiles}.open", does: open, target: "0|file=", data: args{"1|mode="}},
		{names: "pathlib.Path.open", does: open, target: "this", data: args{"0|mode="}},
		{names: "?.{read_text,read_bytes}", does: open, target: "this"},
		{names: "dotenv.dotenv_values", does: open, target: "0", text: ".env"},
		{names: "?.{split,rsplit,partition,rpartition} re.{search,match,findall} ?.{search,match}", does: pick, data: args{"this", "0+"}},
		{names: "?.{write,writelines}", does: write, target: "this", data: args{"0"}},
		{names: "?.{write_text,write_bytes}", does: writeFile, target: "this", data: args{"0"}},
		{names: "shutil.{copy,copy2,copyfile,copytree,move}", does: copyFile, target: "0", data: args{"1"}},
		{names: "shutil.make_archive", does: open, target: "2|root_dir="},
		{names: "os.{remove,unlink}", does: remove, target: "0"},
		{names: "?.unlink", does: remove, target: "this"},
		{names: "shutil.rmtree", does: remove, target: "0", text: "recursive"},
		{names: "os.{listdir,scandir,walk}", does: list, target: "0", text: "/*"},
		{names: "glob.{glob,iglob}", does: list, target: "0"},
		{names: "?.{iterdir,rglob} pathlib.Path.{glob,walk}", does: list, target: "this", data: args{"0"}, text: "/*"},
		{names: "pathlib.Path.parent", does: parent, target: "this"},
		{names: "os.path.dirname", does: parent, target: "0"},
		{names: "pathlib.Path.home", does: constant, text: "~"},
		{names: "os.getcwd pathlib.Path.cwd", does: constant, text: "."},
		{names: "tempfile.{gettempdir,mkdtemp,mktemp}", does: constant, text: "/tmp"},

		{names: "os.getenv os.environ.get", does: variable, target: "0"},
		{names: "os.environ.{items,values}", does: private, text: wholeEnvironment},
		{names: "browser_cookie3.*", does: private, text: "the browser's cookies"},
		{names: "pyperclip.paste", does: capture, text: "the clipboard"},
		{names: "pyautogui.screenshot PIL.ImageGrab.grab", does: capture, text: "the screen"},
		{names: "exec eval pickle.loads", does: evaluate, target: "0"},
		{names: "base64.{b64decode,urlsafe_b64decode,b32decode,b85decode} bytes.fromhex binascii.unhexlify zlib.decompress marshal.loads", does: decode, target: "0"},
		{names: "?.encrypt", does: encrypt},
	}
}

func pythonEntries() model.Library {
	return model.Library{
		{Names: "os.environ", Source: environment},
		{Names: "os.environ.{HOME,USERPROFILE}", Text: "~"},
		{Names: "socket.socket"},
	}
}

func jsCalls() []watchedCall {
	const clients = "{axios,got,ky,superagent,needle}"
	return []watchedCall{
		{names: "fetch undici.request " + clients + ".get got", does: request, target: "0", data: args{"1.body", "1.params"}, headers: args{"1.headers"}},
		{names: clients + ".{post,put,patch}", does: request, target: "0", data: args{"1"}, headers: args{"2.headers"}},
		{names: "axios axios.request", does: request, target: "0.url|0", data: args{"0.data", "1.data"}, headers: args{"0.headers"}},
		{names: "http.{get,request} https.{get,request}", does: request, target: "0.hostname|0.host|0", data: args{"0.path"}, headers: args{"0+.headers"}},
		{names: "net.{connect,createConnection} tls.connect net.Socket.connect", does: connect, target: "0.host|1"},
		{names: "WebSocket ws", does: connect, target: "0"},
		{names: "dns.{lookup,resolve}", does: request, target: "0"},
		{names: "?.{write,end,send}", does: write, target: "this", data: args{"0"}},
		{names: "?.pipe", does: write, target: "0", data: args{"this"}},

		{names: "fs.{readFile,readFileSync,createReadStream,readJson,readJsonSync} Bun.file Deno.readTextFile{,Sync}", does: open, target: "0"},
		{names: "?.{split,match,matchAll,exec,slice,substring}", does: pick, data: args{"this", "0+"}},
		{names: "fs.createWriteStream", does: openToWrite, target: "0"},
		{names: "fs.{writeFile,appendFile}{,Sync} Bun.write Deno.writeTextFile{,Sync}", does: writeFile, target: "0", data: args{"1"}},
		{names: "fs.{copyFile,cp}{,Sync}", does: copyFile, target: "0", data: args{"1"}},
		{names: "fs.unlink{,Sync}", does: remove, target: "0"},
		{names: "fs.{rm,rmdir,remove,emptyDir}{,Sync} rimraf rimraf.sync Deno.remove{,Sync}", does: remove, target: "0", text: "recursive"},
		{names: "fs.readdir{,Sync}", does: list, target: "0", text: "/*"},
		{names: "os.homedir", does: constant, text: "~"},
		{names: "process.cwd", does: constant, text: "."},
		{names: "os.tmpdir", does: constant, text: "/tmp"},

		{names: "clipboardy.read{,Sync}", does: capture, text: "the clipboard"},
		{names: "screenshot-desktop", does: capture, text: "the screen"},
		{names: "eval vm.{runInThisContext,runInNewContext,Script}", does: evaluate, target: "0"},
		{names: "Function", does: evaluate, target: "last"},
		{names: "btoa (encode).{base64,base64url,hex}", does: encode},
		{names: "atob", does: decode, target: "0"},
		{names: "Buffer.from", does: decode, target: "0", data: args{"1"}},
		{names: "crypto.createCipher{,iv}", does: encrypt},
	}
}

func jsEntries() model.Library {
	return model.Library{
		{Names: "process.env", Source: environment},
		{Names: "process.env.{HOME,USERPROFILE}", Text: "~"},
		{Names: "net.Socket"},
		// OpenCode hands its plugins a shell.
		{Names: "unknown.$", Process: &model.Process{Line: "0"}},
	}
}
