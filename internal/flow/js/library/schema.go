package library

import "github.com/pawl/pawl/internal/flow/model"

// schemas describes zod. Its methods are "?." names, since a schema is a value to the engine.
func schemas() model.Library {
	return model.Library{
		{Names: "zod.{z,coerce}", Is: "zod"},
		{Names: "zod.{string,any,unknown,record,email}", Does: model.Schema},
		{Names: "zod.url ?.url", Sanitizes: model.Option}, // An address starts with its scheme.
		{Names: "zod.{number,int,bigint,boolean,date,enum,nativeEnum,literal,uuid,ipv4,ipv6} zod.iso.{date,time,datetime}", Sanitizes: model.Everything},
		{Names: "zod.{object,strictObject,looseObject,array,optional,nullable}", Does: model.Same, Of: of("0")},
		{Names: "?.{optional,nullable,nullish,describe,default,min,max,nonempty,strict,passthrough,partial,required,pick,omit,int,positive,nonnegative,meta}", Does: model.Same, Of: of("this")},
		{Names: "zod.{union,discriminatedUnion}", Does: model.Gets, Of: of("last")},
		{Names: "zod.preprocess", Does: model.Converts, Of: of("1")},
		{Names: "?.catch", Does: model.Converts, Of: of("this")},
		{Names: "?.extend", Does: model.Extended},
		{Names: "?.transform", Does: model.Transforms, Of: of("this", "0")},
		{Names: "?.{uuid,cuid,cuid2,ulid,ip,datetime}", Sanitizes: model.Everything},
		{Names: "?.{regex,refine}", Does: model.Constrains, Of: of("this", "0")},
		{Names: "?.superRefine", Does: model.Refines, Of: of("this", "0")},
		{Names: "(schema).accepts", Does: model.Accepts},
		{Names: "?.{parse,parseAsync}", Does: model.Validates, Of: of("this", "0")},
	}
}

func validators() model.Library {
	return model.Library{
		{
			Names:  "validator.{isUUID,isInt,isNumeric,isFloat,isAlpha,isAlphanumeric,isHexadecimal,isHash,isIP,isFQDN,isPort,isSemVer,isMongoId,isIn,isSlug}",
			Checks: model.Everything, Of: of("0"),
		},
		// What a signed token holds is the server's own.
		{Names: "jsonwebtoken.verify jose.{jwtVerify,jwtDecrypt} next-auth.{decode,getToken,getServerSession}", Does: model.Fresh},
		{Names: "valid-filename", Checks: model.Traversal},
	}
}

// joi's methods have common names, so its schemas are known by their type.
func joi() model.Library {
	const text = "joi.Text"
	return model.Library{
		{Names: "@hapi/joi celebrate.Joi", Is: "joi"},
		{Names: "joi.{string,any}", Does: model.Schema, Returns: text},
		{Names: "joi.{number,boolean,date} " + text + ".{valid,equal,alphanum,token,hex,guid,uuid,hostname,domain,ip,isoDate}", Sanitizes: model.Everything},
		{Names: "joi.object", Does: model.Same, Of: of("0")},
		{Names: text + ".{required,optional,min,max,length,trim,lowercase,default,label,messages,custom,allow}", Does: model.Same, Of: of("this"), Returns: text},
		{Names: text + ".{pattern,regex}", Does: model.Constrains, Of: of("this", "0"), Unless: "1.invert", Returns: text},
		{Names: text + ".uri", Sanitizes: model.Option},
	}
}
