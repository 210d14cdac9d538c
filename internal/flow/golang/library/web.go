package library

import "github.com/pawl/pawl/internal/flow/model"

func netHTTP() model.Library {
	return model.Library{
		{Names: in("net/http.Request", `FormValue PostFormValue PathValue RequestURI Referer UserAgent Body Form PostForm Header Cookie Cookies
			BasicAuth MultipartForm.Value URL.{Path,RawPath,EscapedPath,RawQuery,RequestURI,String,Query}`), Source: model.Request},
		{Names: "net/http.Request.{Form,PostForm,Header,URL.Query}.Get", Source: model.Request},
		{Names: "net/http.Request.{WithContext,Clone}", Returns: "net/http.Request", Does: model.Fresh},
		{Names: "net/http.ServeFile", Sinks: servesFile("2")},
		// The parser of forms keeps only the base name of an upload.
		{Names: "mime/multipart.FileHeader", Sanitizes: model.Traversal},
		{Names: "mime/multipart.FileHeader.Filename", Source: model.Request, Sanitizes: model.Traversal},
		// An upload's content counts as a path once it is decoded.
		{Names: "net/http.Request.FormFile mime/multipart.FileHeader.Open", Source: model.Request, Sanitizes: model.Traversal},
		{Names: "mime/multipart.FileHeader.Header", Source: model.Request},
		{Names: "net/http.Request.FormFile.1", Is: "mime/multipart.FileHeader"},
		{Names: "net/http.{Get,Post,PostForm,Head} net/http.{Client,DefaultClient}.{Get,Post,Do}", Returns: "net/http.Response", Does: model.Fresh},
		{Names: "net/http.Response.{Body,Header}", Source: model.Reply},
		{Names: "net/http.NewRequest{,WithContext}{,.URL} net/http.{Error,Redirect,NotFound} net/http.ResponseWriter.*", Does: model.Fresh},
	}
}

// servesFile is the sink of http.ServeFile, which refuses a request that has ".." in its path.
func servesFile(arg model.Arg) []model.Sink {
	return []model.Sink{{Danger: model.Traversal, Arg: arg, Refuses: "net/http.Request.URL.Path"}}
}

func routers() model.Library {
	return model.Library{
		{Names: "github.com/gorilla/mux.Vars", Source: model.Request, Segment: true},
		{Names: "github.com/go-chi/chi.URLParam{,FromCtx}", Source: model.Request, Segment: true, Starred: true},
		{Names: CleaningRouter + ".text", Does: model.Schema},
		{Names: CleaningRouter + ".matching", Does: model.Constrains},
		{Names: "github.com/julienschmidt/httprouter.{Params.ByName,ParamsFromContext.ByName}", Source: model.Request, Segment: true},
		{Names: "github.com/go-chi/render.{DecodeJSON,Decode,Bind} github.com/zeromicro/go-zero/rest/httpx.Parse{,Form,JsonBody}", Fills: "1", Source: model.Request},
		{Names: in("github.com/emicklei/go-restful.Request", "PathParameter QueryParameter BodyParameter HeaderParameter"), Source: model.Request},
		{Names: "github.com/emicklei/go-restful.Request.ReadEntity", Fills: "0", Source: model.Request},
		{Names: in("github.com/valyala/fasthttp.RequestCtx", "Path FormValue QueryArgs PostArgs PostBody UserValue RequestURI"), Source: model.Request},
	}
}

func gin() model.Library {
	const context = "github.com/gin-gonic/gin.Context"
	return model.Library{
		{Names: "github.com/cloudwego/hertz/pkg/app.RequestContext", Is: context},
		{Names: context + ".Request", Is: "net/http.Request"},
		{Names: in(context, "Param Params"), Source: model.Request, Segment: true},
		{Names: in(context, `Query DefaultQuery GetQuery QueryArray QueryMap PostForm DefaultPostForm GetPostForm PostFormArray
			GetHeader Cookie GetRawData MultipartForm.Value`), Source: model.Request},
		{Names: in(context, "{,Should}Bind{,JSON,XML,YAML,Query,Uri,Header,With,BodyWith}"), Fills: "0", Source: model.Request},
		{Names: in(context, "File FileAttachment"), Sinks: servesFile("0")},
		{Names: context + ".SaveUploadedFile", Sinks: opens("1")},
	}
}

func echo() model.Library {
	const context = "github.com/labstack/echo.Context"
	return model.Library{
		{Names: context + ".Request", Is: "net/http.Request"},
		{Names: in(context, "Param ParamValues QueryParam QueryParams QueryString FormValue FormParams Cookie MultipartForm.Value"), Source: model.Request},
		{Names: context + ".Bind", Fills: "0", Source: model.Request},
		{Names: in(context, "File Attachment Inline"), Sinks: opens("0")},
	}
}

func fiber() model.Library {
	const context = "github.com/gofiber/fiber.Ctx"
	return model.Library{
		{Names: in(context, "Params AllParams Query Queries FormValue Get Cookies Body Path OriginalURL"), Source: model.Request},
		{Names: in(context, "{Body,Query,Params}Parser Bind.{Body,JSON,Query,Form,URI}"), Fills: "0", Source: model.Request},
		{Names: in(context, "SendFile Download"), Sinks: opens("0")},
		{Names: context + ".SaveFile", Sinks: opens("1")},
	}
}

func otherFrameworks() model.Library {
	const macaron, iris, buffalo, beego = "gopkg.in/macaron.v1.Context", "github.com/kataras/iris.Context", "github.com/gobuffalo/buffalo.Context",
		"github.com/{astaxie/beego,beego/beego/server/web}.Controller"
	return model.Library{
		{Names: macaron + ".Req " + iris + ".Request " + buffalo + ".Request", Is: "net/http.Request"},
		{Names: in(macaron, "Params Query QueryTrim QueryStrings"), Source: model.Request},
		{Names: macaron + ".ServeFile " + iris + ".{ServeFile,SendFile}", Sinks: opens("0")},
		{Names: in(iris, "URLParam URLParamDefault FormValue PostValue Params.Get") + " " + buffalo + ".Param", Source: model.Request},
		{Names: in(beego, "GetString GetStrings Input Ctx.Input.{Param,Query,RequestBody}"), Source: model.Request},
		{Names: iris + ".Read{JSON,Form} " + buffalo + ".Bind " + beego + ".ParseForm", Fills: "0", Source: model.Request},
	}
}

func rpc() model.Library {
	return model.Library{
		{Names: "{connectrpc.com/connect,github.com/bufbuild/connect-go}.Request.Msg", Source: model.Request},
		{Names: "golang.org/x/crypto/ssh.Request.Payload", Source: model.Request},
		{Names: "golang.org/x/crypto/ssh.Unmarshal", Fills: "1"},
		{Names: "github.com/{gliderlabs,charmbracelet}/ssh.Session.{Command,RawCommand,User}", Source: model.Request},
		{Names: "github.com/gorilla/websocket.{Conn,Upgrader.Upgrade}.ReadJSON", Fills: "0", Source: model.Request},
		{Names: "github.com/gorilla/websocket.{Conn,Upgrader.Upgrade}.ReadMessage {github.com/coder,nhooyr.io}/websocket.Accept.Read", Source: model.Request},
		{Names: "{github.com/coder,nhooyr.io}/websocket/wsjson.Read", Fills: "2", Source: model.Request},
	}
}

func mcp() model.Library {
	const community, official = "github.com/mark3labs/mcp-go/mcp", "github.com/modelcontextprotocol/go-sdk/mcp"
	return model.Library{
		{Names: in(community+".CallToolRequest", "Params.Arguments GetArguments GetRawArguments {Get,Require}String{,Slice}"), Source: model.ToolArgument},
		{Names: community + ".CallToolRequest.BindArguments", Fills: "0", Source: model.ToolArgument},
		{Names: community + ".Parse{String,Argument,StringMap}", Source: model.ToolArgument},
		{Names: "{" + community + "," + official + "}.{ReadResource,GetPrompt}Request.Params.{URI,Arguments}", Source: model.ToolArgument},
		{Names: official + ".{CallToolRequest.Params,CallToolParams,CallToolParamsFor}.Arguments", Source: model.ToolArgument},
		{Names: official + ".AddTool", Handler: &model.Handler{Func: "2", Params: []model.Input{{}, {}, {Source: model.ToolArgument}}}},
		{Names: "?.RegisterTool", Handler: &model.Handler{Func: "2", Rest: model.Input{Source: model.ToolArgument}}},
	}
}
