package library

import (
	"slices"

	"github.com/pawl/pawl/internal/flow/model"
)

// verbs are the methods with which routers register handlers.
const verbs = "{get,post,put,patch,delete,del,head,options,all,use}"

// IsRequestPart reports whether a framework gives its requests a member of that name.
func IsRequestPart(name string) bool {
	return slices.Contains([]string{"query", "params", "body", "headers", "cookies", "url", "originalUrl", "path", "get", "header", "method", "file", "files", "ip", "request", "throw", "status"}, name)
}

// body describes a listener for the pieces of a request's body.
func body() *model.Handler {
	listener := on("data", model.Input{Source: model.Request})
	listener.Collects = true
	return listener
}

func nodeHTTP() model.Library {
	const request = "http.IncomingMessage"
	return model.Library{
		{Names: "https http2", Is: "http"},
		{Names: "http.{createSecureServer,Server}", Is: "http.createServer"},
		{Names: "http.Http2ServerRequest", Is: request},
		{Names: "http.createServer", Handler: calls("0+", request, "http.ServerResponse")},
		{Names: "http.createServer.on", Handler: on("request", model.Input{Type: request})},
		{Names: request + ".{url,headers,rawHeaders,body}", Source: model.Request},
		{Names: request + ".on", Handler: body()},
		{Names: "ws.{WebSocketServer,Server}.on", Handler: on("connection", model.Input{Type: "ws.Client"}, model.Input{Type: request})},
		{Names: "ws.Client.on", Handler: on("message", model.Input{Source: model.Request})},
	}
}

// webRequest is the Fetch API's request, as servers receive it.
func webRequest() model.Library {
	return model.Library{
		{Names: "Request.{url,headers,json,text,formData,body}", Source: model.Request},
		{Names: "URL", Does: model.Decodes, Asserts: model.Option, Of: of("0"), Returns: "URL"},
		// Parsing a URL removes its dot segments, but not encoded ones.
		{Names: "url.URL", Is: "URL"},
		{Names: "URL.pathname", Sanitizes: model.Traversal | model.Option},
		{Names: "(address).normalise", Does: model.JoinsPath, Path: model.SlashPath | model.Normalised, Sanitizes: model.Option},
		{Names: "URL.{hostname,host,origin}", Sanitizes: model.Traversal},
		{Names: "URL.{port,protocol}", Sanitizes: model.Everything},
		{Names: "URL.{href,toString,toJSON}", Sanitizes: model.Option},
	}
}

func express() model.Library {
	const request = "express.Request"
	return model.Library{
		{Names: "express.{Router,Application,Express,IRouter,route} express-serve-static-core connect polka restify.createServer express-promise-router @tinyhttp/app.App", Is: "express"},
		{Names: "express." + verbs, Handler: calls("0+", request, "express.Response")},
		{Names: "express.param", Handler: &model.Handler{Func: "1", Params: []model.Input{{Type: request}, {Type: "express.Response"}, {}, {Source: model.Request}}}},
		{Names: request + " express.LikelyRequest express.Response.locals", Keeps: true},
		{Names: "express-async-handler", Does: model.Same},
		{Names: "next.NextApiRequest @vercel/node.VercelRequest", Is: request},
		{Names: request + ".{query,params,body,headers,cookies,url,originalUrl,path,get,header,param,hostname,payload}", Source: model.Request},
		{Names: request + ".on", Handler: body()},
		{Names: "{" + request + ",express.LikelyRequest}.{file,files}", Returns: upload},
		// A parameter that is only named like a request has the members that little else has.
		{Names: "express.LikelyRequest.{query,params,body,cookies,url,originalUrl,headers,nextUrl}", Source: model.Request},
	}
}

// upload is an uploaded file, whose name is the client's and whose temporary path is the server's.
const upload = "multer.File"

func uploads() model.Library {
	const incoming = "multer.Incoming"
	storage := func(file string) *model.Handler {
		handler := calls("0", "express.Request", file, "multer.store")
		handler.Methods = []string{"filename", "destination"}
		return handler
	}
	return model.Library{
		{Names: "Express.Multer.File express-fileupload.UploadedFile formidable.File @fastify/multipart.MultipartFile", Is: upload},
		{Names: upload + ".{originalname,originalFilename,name}", Source: model.Request},
		{Names: upload + ".{path,filepath,tempFilePath,destination,filename,newFilename,size,buffer,data}", Does: model.Fresh},
		{Names: upload + ".*", Returns: upload},
		{Names: upload + ".{map,flatMap,forEach}", Does: model.Maps, Of: of("this", "0")},
		{Names: upload + ".mv", Sinks: opens("0")},
		{Names: "multer.diskStorage", Handler: storage(incoming)},
		{Names: "multer.diskStorage.withFolders", Handler: storage(upload)},
		// multer joins what it is called back with, but has taken the folder off the client's name unless preservePath is set.
		{Names: "multer.store", Sinks: opens("1")},
		{Names: incoming + ".originalname", Source: model.Request, Sanitizes: model.Traversal},
		{Names: "(form).fields", Source: model.Request},
		{Names: "(form).files", Returns: upload},
		{Names: "formidable.{formidable,IncomingForm} multiparty.Form", Is: "formidable"},
		{Names: "formidable.parse", Handler: &model.Handler{Func: "1", Params: []model.Input{{}, {Source: model.Request}, {Type: upload}}}},
		{Names: "{busboy,@fastify/busboy}.on", Handler: on("file", model.Input{Source: model.Request}, model.Input{}, model.Input{Source: model.Request})},
		{Names: "{busboy,@fastify/busboy}.on", Handler: on("field", model.Input{Source: model.Request}, model.Input{Source: model.Request})},
	}
}

func fastify() model.Library {
	const request, reply = "fastify.FastifyRequest", "fastify.Reply"
	return model.Library{
		{Names: "fastify.{fastify,FastifyInstance,withTypeProvider}", Is: "fastify"},
		{Names: "fastify.FastifyReply", Is: reply},
		{Names: "fastify.{get,post,put,patch,delete,head,options,all,addHook}", Handler: calls("1+", request, reply)},
		{Names: "fastify.{get,post,put,patch,delete,head,options,all}", Handler: calls("1.handler", request, reply)},
		{Names: "fastify.route", Handler: calls("0.handler", request, reply)},
		{Names: "fastify.register fastify-plugin", Handler: calls("0", "fastify")},
		{Names: request + ".{query,params,body,headers,cookies,url,originalUrl,file,files,parts}", Source: model.Request},
		{Names: request, Keeps: true},
		{Names: request + ".raw", Returns: "http.IncomingMessage"},
	}
}

func koa() model.Library {
	const context = "koa.Context"
	return model.Library{
		{Names: "@koa/router koa-router koa.Router", Is: "koa"},
		{Names: "koa.{ParameterizedContext,RouterContext,DefaultContext} egg.Context", Is: context},
		{Names: "koa." + verbs, Handler: calls("0+", context)},
		{Names: "{" + context + ",koa.LikelyContext}.{query,params,request.query,request.body,request.headers,request.url,request.path}", Source: model.Request},
		{Names: context + ".{url,originalUrl,path,querystring,headers,get,cookies.get}", Source: model.Request},
		{Names: "{" + context + ",koa.LikelyContext}.request.{file,files}", Returns: upload},
		{Names: context + "{,.state}", Keeps: true},
		{Names: context + ".req", Returns: "http.IncomingMessage"},
		{Names: "{" + context + ",koa.LikelyContext}.throw", Does: model.Exits},
	}
}

func hono() model.Library {
	return model.Library{
		{Names: "hono.{Hono,basePath} @hono/zod-openapi.OpenAPIHono", Is: "hono"},
		{Names: "hono.{get,post,put,patch,delete,options,all,use,on,openapi}", Returns: "hono", Handler: calls("0+", "hono.Context")},
		{Names: "hono.Context.req.{param,query,queries,header,json,text,parseBody,formData,valid,path,url}", Source: model.Request},
		{Names: "hono.Context", Keeps: true},
		{Names: "hono.Context.req.raw", Returns: "Request"},
	}
}

// next also describes the event that SvelteKit, Astro and Remix pass, which has the same members as Next.js's context.
func next() model.Library {
	const event = "next.RouteEvent"
	return model.Library{
		{Names: "next.NextRequest.{url,nextUrl,headers,cookies,json,text,formData,body}", Source: model.Request},
		{Names: "@sveltejs/kit.RequestEvent astro.APIContext {@remix-run/node,react-router}.{LoaderFunctionArgs,ActionFunctionArgs}", Is: event},
		{Names: event + ".{params,url,cookies}", Source: model.Request},
		{Names: event + ".request", Returns: "Request"},
		// A page's params are still encoded.
		{Names: "next.PageProps.searchParams next.GetServerSidePropsContext.{query,params,resolvedUrl}", Source: model.Request},
		{Names: "next.GetServerSidePropsContext.req", Returns: "express.Request"},
		{Names: "next.{notFound,redirect} @sveltejs/kit.{error,redirect}", Does: model.Exits},
	}
}

// remoteCalls describes the procedures of tRPC and its kin, React's server actions and GraphQL's resolvers, which are known by their shape.
func remoteCalls() model.Library {
	const options = "(procedure).Options"
	return model.Library{
		{Names: "(procedure).define", Handler: &model.Handler{Func: "0", Params: []model.Input{{Type: options}}, Types: "1"}},
		{Names: options + ".{input,parsedInput} (action).Argument (resolver).Arguments", Source: model.Request},
	}
}

// nest's decorators stand as the types of their parameters.
func nest() model.Library {
	return model.Library{
		{Names: "routing-controllers tsoa @nestjs/graphql @nestjs/websockets", Is: "@nestjs/common"},
		{Names: "@nestjs/common.{Query,Param,Body,Headers,Args,MessageBody,QueryParam,QueryParams,Params,BodyParam,HeaderParam,Path,Header,BodyProp}", Source: model.Request},
		{Names: "@nestjs/common.{Req,Request}", Is: "express.Request"},
		{Names: "@nestjs/common.{Res,Response}", Is: "express.Response"},
		{Names: "@nestjs/common.UploadedFile{,s}", Is: upload},
	}
}

func otherServers() model.Library {
	return model.Library{
		// Nuxt imports h3's functions by itself.
		{Names: "{h3.,}{getQuery,getRouterParam,getRouterParams,readBody,readFormData,readMultipartFormData}", Source: model.Request},
		{Names: "@hapi/hapi.{server,Server}.route", Handler: calls("0.handler", "@hapi/hapi.Request")},
		{Names: "@hapi/hapi.Request.{params,query,payload,headers,path}", Source: model.Request},
		{Names: "aws-lambda.APIGatewayProxyEvent{,V2}.{body,pathParameters,queryStringParameters,headers,path,rawPath}", Source: model.Request},
		{Names: "elysia.Elysia.{use,state,decorate,derive,resolve,model,macro,guard,group,onError,onRequest,onBeforeHandle,onAfterHandle}", Returns: "elysia.Elysia"},
		{Names: "elysia.Elysia.group", Handler: calls("last", "elysia.Elysia")},
		{Names: "elysia.Elysia.{get,post,put,patch,delete,head,options,all}", Returns: "elysia.Elysia", Handler: calls("1", "elysia.Context")},
		{Names: "elysia.Context.{params,query,body,headers,cookie,path}", Source: model.Request},
		{Names: "socket.io.{Server,Namespace,of,sockets}", Is: "socket.io"},
		{Names: "socket.io.on", Handler: on("connection", model.Input{Type: "socket.io.Socket"})},
		{Names: "(socket).Client", Is: "socket.io.Socket"},
		{Names: "socket.io.Socket.on", Handler: &model.Handler{Func: "1", Rest: model.Input{Source: model.Request}}},
	}
}
