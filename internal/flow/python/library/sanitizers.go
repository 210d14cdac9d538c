package library

import "github.com/pawl/pawl/internal/flow/model"

// sanitizers are the libraries that make a safe name.
func sanitizers() model.Library {
	return model.Library{
		{Names: "werkzeug.{utils.secure_filename,secure_filename} django.utils.text.{slugify,get_valid_filename}", Sanitizes: model.Traversal | model.Shell},
		{Names: "slugify.slugify", Sanitizes: model.Everything},
		// These remove only markup, whatever their names say.
		{Names: "{bleach,nh3}.clean", Does: model.Passes},
		{Names: "{werkzeug.utils,werkzeug.security,flask,flask.helpers,django.utils._os}.safe_join", Sinks: model.Folder("0"), Sanitizes: model.Traversal, Path: model.FilePath},
		{Names: "pathvalidate.sanitize_filename django.core.files.utils.validate_file_name", Sanitizes: model.Traversal},
		{Names: "pathvalidate.validate_filename django.core.files.utils.validate_file_name", Asserts: model.Traversal},
		{Names: "pathvalidate.is_valid_filename", Checks: model.Traversal},
		{Names: "django.core.validators.validate_{slug,unicode_slug}", Asserts: model.Traversal | model.Shell},
		{Names: "django.core.validators.validate_{ipv4_address,ipv6_address,ipv46_address,integer} packaging.version.Version", Sanitizes: model.Everything, Asserts: model.Everything},
		{Names: "fnmatch.filter", Does: model.Same, Of: of("0")},
		{Names: "uuid.UUID ipaddress.{ip_address,ip_network,IPv4Address,IPv6Address} bson.ObjectId", Sanitizes: model.Everything, Asserts: model.Everything},
		{Names: "pydantic.{UUID1,UUID3,UUID4,UUID5,PositiveInt,NonNegativeInt,StrictInt,StrictBool,PositiveFloat,IPvAnyAddress}", Sanitizes: model.Everything},
		// What a signed token holds is the server's own.
		{Names: "jwt.decode jose.jwt.decode", Does: model.Fresh, Unless: "options=.verify_signature|3.verify_signature|verify="},
		{Names: "django.core.signing.{loads,{,Timestamp}Signer.unsign{,_object}} itsdangerous.{URLSafe,}{Timed,}Serializer.loads", Does: model.Fresh},
		{Names: "pydantic.{HttpUrl,AnyHttpUrl}", Sanitizes: model.Option},
	}
}
