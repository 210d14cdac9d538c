package library

import "github.com/pawl/pawl/internal/flow/model"

func builtIns() model.Library {
	return model.Library{
		{Names: "enum parseInt parseFloat BigInt Date Date.* Math.* Number.* Symbol performance.now", Sanitizes: model.Everything},
		{Names: "Number", Does: model.ToNumber, Sanitizes: model.Everything},
		{Names: "isFinite Number.{isFinite,isInteger,isSafeInteger}", Checks: model.Everything},
		{Names: "Boolean", Does: model.IsTrue},
		{Names: "isNaN", Does: model.SpellsNoNumber},
		{Names: "Number.isNaN", Does: model.IsNaN},
		{Names: "Array.isArray", Does: model.IsList},
		{Names: "Buffer.{isBuffer,byteLength} Object.is", Sanitizes: model.Everything},
		{Names: "String String.raw structuredClone Promise.{resolve,all,allSettled} Object.{freeze,seal,create} Set Buffer.from", Does: model.Same},
		{Names: "Promise.{race,any}", Does: model.Gets, Of: of("0")},
		{Names: "Array.from", Does: model.Maps},
		{Names: "Promise", Does: model.Promises},
		{Names: "decodeURIComponent decodeURI unescape", Does: model.Decodes},
		{Names: "atob", Does: model.Unpacks},
		{Names: "(encode).latin1", Does: model.DropsHighBytes},
		// It leaves quotes and parentheses alone, but no separator, space, "$" or ";".
		{Names: "encodeURIComponent", Sanitizes: model.Traversal | model.Shell},
		{Names: "btoa (encode).base64.toString", Sanitizes: model.Shell | model.Option},
		{Names: "(encode).base64url.toString", Sanitizes: model.Traversal | model.Shell},
		{Names: "(encode).hex.toString", Sanitizes: model.Traversal | model.Shell | model.Option},
		{Names: "JSON.stringify", Does: model.QuotesJSON, Of: of("0")},
		{Names: "JSON.parse", Does: model.Passes},
		{Names: "RegExp", Does: model.Compiles},
		{Names: "Object.assign", Does: model.Merges},
		{Names: "Map", Does: model.FromPairs},
		{Names: "Object.values", Does: model.Values},
		{Names: "Object.entries", Does: model.Entries},
		{Names: "Object.hasOwn Reflect.has Object.hasOwnProperty.call", Does: model.Contains},
		{Names: "setTimeout setInterval", Does: model.Invokes, Of: of("0", "2+")},
		{Names: "setImmediate queueMicrotask process.nextTick", Does: model.Invokes},
		{Names: "Error TypeError RangeError", Does: model.Fails},
		{Names: "console.*", Does: model.Fresh},
		{Names: "?.{then,finally}", Does: model.Then, Of: of("this", "0")},
		{Names: "?.call", Does: model.Invokes, Of: of("this", "1+")},
		{Names: "?.bind", Does: model.Binds, Of: of("this", "1+")},
		{Names: "?.{toFixed,toISOString,getTime,localeCompare,charCodeAt,codePointAt,findIndex}", Sanitizes: model.Everything},
	}
}

func textMethods() model.Library {
	return model.Library{
		{Names: "?.{toString,valueOf,trim,trimStart,trimEnd,toLowerCase,toUpperCase,toLocaleLowerCase,normalize}", Does: model.Same, Of: of("this")},
		{Names: "?.{slice,substring,substr}", Does: model.Cuts},
		{Names: "?.split", Does: model.Splits},
		{Names: "?.{replace,replaceAll}", Does: model.Replaces},
		// A replace that leaves later matches in place sanitizes nothing.
		{Names: "?.replaceFirst", Does: model.Concatenates, Of: of("this", "1")},
		{Names: "?.startsWith", Does: model.HasPrefix},
		{Names: "?.{includes,has,hasOwnProperty}", Does: model.Contains},
		{Names: "?.{indexOf,lastIndexOf}", Does: model.IndexOf},
		{Names: "?.{test,exec}", Does: model.Matches},
		{Names: "?.search", Does: model.Locates, Test: model.Matches, Of: of("0", "this")},
		{Names: "?.match", Does: model.Matches, Of: of("0", "this")},
	}
}

func listMethods() model.Library {
	return model.Library{
		{Names: "?.{push,add}", Does: model.Pushes},
		{Names: "?.splice", Does: model.Pushes, Of: of("this", "2+")},
		{Names: "?.unshift", Does: model.Prepends},
		{Names: "?.concat", Does: model.Flattens},
		{Names: "?.flat", Does: model.Flattens, Of: of("this")},
		{Names: "?.join", Does: model.JoinsList},
		{Names: "?.{sort,toSorted,reverse}", Does: model.Same, Of: of("this")},
		{Names: "?.{pop,shift}", Does: model.Gets, Of: of("this")},
		{Names: "?.{get,at,charAt}", Does: model.Gets, Of: of("this", "0")},
		{Names: "?.set", Does: model.Sets},
		{Names: "?.values", Does: model.Values},
		{Names: "?.entries", Does: model.Entries},
		{Names: "?.{map,flatMap,forEach}", Does: model.Maps},
		{Names: "?.filter", Does: model.Filters},
		{Names: "?.{find,findLast}", Does: model.Finds},
		{Names: "?.some", Does: model.Some},
		{Names: "?.every", Does: model.Every},
	}
}

func utilities() model.Library {
	return model.Library{
		{Names: "lodash-es underscore", Is: "lodash"},
		{Names: "lodash.{assign,extend,merge,defaults,defaultsDeep} object-assign xtend deepmerge", Does: model.Merges},
		{Names: "lodash.{each,forEach,map,flatMap} p-map async.{each,eachSeries,forEach,map,mapSeries} bluebird.{map,each,mapSeries}", Does: model.Maps},
		{Names: "lodash.{clone,cloneDeep,compact,uniq,trim,toString,once,memoize} pify bluebird.{promisify,promisifyAll} thenify", Does: model.Same},
		{Names: "lodash.startsWith", Does: model.HasPrefix},
		{Names: "lodash.{includes,has}", Does: model.Contains},
		{Names: "lodash.{kebabCase,snakeCase,camelCase,toNumber,toInteger} slugify @sindresorhus/slugify slug", Sanitizes: model.Everything},
		{Names: "uuid uuid.{v1,v3,v4,v5,v7} nanoid nanoid.* ulid.* md5 object-hash mime.* mime-types.*", Sanitizes: model.Everything},
		{Names: "dayjs{,.utc,.tz,.unix} moment{,-timezone}{,.utc,.tz,.unix} luxon.DateTime.* {mongodb,bson,mongoose.Types}.ObjectId", Sanitizes: model.Everything},
		{Names: "file-type.* crypto-js.{MD5,SHA1,SHA256,SHA512}", Sanitizes: model.Everything},
		{Names: "?.{hget,hgetall,hmget,hGet,hGetAll,smembers,lrange}", Does: model.Fresh}, // what Redis has stored
		{Names: "semver.{valid,clean,coerce,parse,inc,major,minor,patch}", Sanitizes: model.Everything},
		{Names: "semver.valid uuid.validate", Checks: model.Everything, Of: of("0")},
		{Names: "sanitize-filename filenamify", Sanitizes: model.Traversal},
		// These remove only markup or operators, whatever their names say.
		{Names: "{,isomorphic-}dompurify.sanitize {,express-}mongo-sanitize{,.sanitize}", Does: model.Passes},
		{Names: "minimist yargs yargs-parser meow arg mri commander.{program,Command}.{opts,args} dotenv {nconf,config}.get", Source: model.Own},
	}
}

func assertions() model.Library {
	return model.Library{
		{Names: "assert assert.{ok,strict,strict.ok} tiny-invariant invariant chai.assert chai.assert.{ok,isTrue}", Does: model.AssertsTrue},
		{Names: "koa.Context.assert", Does: model.AssertsTrue},
	}
}
