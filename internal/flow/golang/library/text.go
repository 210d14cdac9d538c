package library

import "github.com/pawl/pawl/internal/flow/model"

func builtins() model.Library {
	return model.Library{
		{Names: "builtin.append", Does: model.Appended},
		{Names: "builtin.len", Does: model.Length},
		{Names: "builtin.validate", Does: model.Validates},
		{Names: "builtin.text", Does: model.Schema},
		{Names: "builtin.matching", Does: model.Constrains},
		{Names: "builtin.accepts", Does: model.Accepts},
		{Names: "builtin.decode", Does: model.Decodes},
		{Names: "builtin.copy", Does: model.Copies},
		{Names: "builtin.int", Sanitizes: model.Everything},
		{Names: "builtin.fail errors.New fmt.Errorf github.com/pkg/errors.{New,Errorf} google.golang.org/grpc/status.Error{,f}", Does: model.Fails},
		{Names: "builtin." + ToolInput, Source: model.ToolArgument},
		{Names: "builtin." + RPCInput + " builtin." + RPCStream + ".Recv", Source: model.Request},
		{Names: "os.Exit log.{Fatal,Panic}{,f,ln} runtime.Goexit", Does: model.Exits},
		{Names: "os.{Args,Getenv,LookupEnv,ExpandEnv} flag.{Arg,Args,String} github.com/spf13/viper.GetString", Source: model.Own},
		{Names: "fmt.Scan{,f,ln} flag.StringVar", Fills: "0+", Source: model.Own},
		{Names: "image.Decode{,Config} net/http.DetectContentType mime.{TypeByExtension,ExtensionsByType}", Does: model.Fresh},
		{Names: "context.* log.* log/slog.* fmt.Print{,f,ln}", Does: model.Fresh},
		{Names: "slices.Concat", Does: model.Flattens},
		{Names: "slices.{Clone,Collect,Sorted,Values,Compact,Clip}", Does: model.Same},
		{Names: "github.com/pkg/errors.{Wrap,Wrapf,WithStack,WithMessage,WithMessagef}", Does: model.Same},
		{Names: "github.com/cespare/xxhash.Sum64{,String} hash/crc32.Checksum{,IEEE} github.com/gosimple/slug.Make github.com/gabriel-vasile/mimetype.Detect{,Reader}", Sanitizes: model.Everything},
		{Names: "slices.Contains github.com/samber/lo.Contains", Does: model.Contains},
		{Names: "slices.Index", Does: model.IndexOf},
		{Names: "slices.ContainsFunc strings.ContainsFunc", Does: model.Some},
		{Names: "maps.Values", Does: model.Values},
		{Names: "{time,context}.AfterFunc", Does: model.Invokes, Of: of("1")},
		{Names: "cmp.Or", Does: model.Merges},
	}
}

func text() model.Library {
	return model.Library{
		{Names: "bytes.{NewReader,NewBuffer,NewBufferString,TrimSpace}", Does: model.Same},
		{Names: in("strings", "TrimSpace ToLower ToUpper Clone TrimSuffix TrimRight CutSuffix NewReader ToValidUTF8"), Does: model.Same},
		{Names: in("strings", "TrimPrefix CutPrefix TrimLeft Trim"), Does: model.TrimsPrefix},
		{Names: "strings.{Split,SplitN,SplitSeq,SplitAfter,Fields,FieldsSeq}", Does: model.Splits, Limit: "2"},
		{Names: "github.com/google/shlex.Split github.com/mattn/go-shellwords.Parse github.com/kballard/go-shellquote.Split", Does: model.Splits},
		{Names: "strings.FieldsFunc", Does: model.Splits},
		{Names: "strings.Join", Does: model.JoinsList},
		{Names: "strings.Replace{,All}", Does: model.Replaces},
		{Names: "strings.NewReplacer", Does: model.Flattens, Returns: "strings.Replacer"},
		{Names: "strings.Replacer.Replace", Does: model.ReplacesPairs, Of: of("0", "this")},
		{Names: "strings.HasPrefix", Does: model.HasPrefix},
		{Names: "strings.Contains{,Rune}", Does: model.Contains},
		{Names: "strings.ContainsAny", Does: model.ContainsAny},
		{Names: "strings.{Last,}Index{,Byte,Rune}", Does: model.IndexOf},
		{Names: "strings.IndexAny", Does: model.Locates, Test: model.ContainsAny},
		{Names: "{strings,slices}.IndexFunc", Does: model.Locates, Test: model.Some},
		{Names: "strings.Count", Does: model.Counts},
		{Names: "strings.{HasSuffix,EqualFold,Compare}", Sanitizes: model.Everything},
		{Names: "fmt.Sprintf", Does: model.Printf},
		{Names: "fmt.Sprint{,ln}", Does: model.Concatenates},
		{Names: "strconv.Quote", Does: model.QuotesJSON},
		{Names: "?.Write{,String,Byte,Rune} ?.ReadFrom", Does: model.Pushes},
		{Names: "?.{String,Bytes}", Does: model.JoinsList},
		{Names: "net/url.{Path,Query}Unescape", Does: model.Decodes},
		{Names: "encoding/base64.{Raw,}{URL,Std}Encoding.DecodeString encoding/base32.{Std,Hex}Encoding.DecodeString encoding/hex.DecodeString", Does: model.Unpacks},
		{Names: "encoding/hex.DecodeString", Checks: model.Everything},
		{Names: "encoding/base64.{Raw,}URLEncoding.DecodeString", Checks: model.Traversal},
		{Names: "net/url.{Parse,ParseRequestURI}.{Host,Hostname,Port,Scheme}", Sanitizes: model.Traversal},
		{Names: "encoding/{json,xml}.Unmarshal gopkg.in/yaml.{v2,v3}.Unmarshal sigs.k8s.io/yaml.Unmarshal", Fills: "1"},
		{Names: "github.com/{mitchellh,go-viper}/mapstructure.Decode", Fills: "1"},
		{Names: "github.com/{gorilla/schema,go-playground/form}.{New,}Decoder.Decode", Fills: "0"},
		{Names: "encoding/{json,xml,gob}.NewDecoder.Decode", Fills: "0"},
		{Names: "{gopkg.in/yaml.{v2,v3},go.yaml.in/yaml,github.com/{goccy/go-yaml,BurntSushi/toml,pelletier/go-toml,vmihailenco/msgpack}}.NewDecoder.Decode", Fills: "0"},
		{Names: "{go.yaml.in/yaml,github.com/{goccy/go-yaml,ghodss/yaml,BurntSushi/toml,pelletier/go-toml,vmihailenco/msgpack}}.Unmarshal", Fills: "1"},
		{Names: "github.com/{json-iterator/go,goccy/go-json,bytedance/sonic,segmentio/encoding/json}", Is: "encoding/json"},
		// json-iterator has these.
		{Names: "encoding/json.Config{Default,Fastest,CompatibleWithStandardLibrary}", Is: "encoding/json"},
		{Names: "google.golang.org/protobuf/{proto,encoding/protojson}.Unmarshal io.Read{Full,AtLeast}", Fills: "1"},
		{Names: "github.com/jinzhu/copier.Copy", Fills: "0"},
		// It removes only markup, whatever its name says.
		{Names: "github.com/microcosm-cc/bluemonday.{Policy,{New,Strict,UGC}Policy}.Sanitize", Does: model.Passes},

		{Names: "regexp.{Must,}Compile", Does: model.Compiles},
		{Names: "regexp.Match{,String}", Does: model.Matches},
		{Names: "?.{Match,MatchString,FindString,FindStringSubmatch}", Does: model.Matches},
		{Names: "?.ReplaceAll{,Literal}String", Does: model.Replaces, Of: of("0", "this", "1")},
	}
}

func checks() model.Library {
	return model.Library{
		{Names: "strconv.{Atoi,ParseInt,ParseUint,ParseFloat,ParseBool} net.Parse{IP,MAC,CIDR} net/netip.Parse{Addr,AddrPort,Prefix}", Checks: model.Everything, Sanitizes: model.Everything},
		{Names: "github.com/{google,gofrs}/uuid.{Parse,FromString,Validate} unicode.Is{Letter,Digit,Number,Lower,Upper}", Checks: model.Everything, Sanitizes: model.Everything},
		{Names: "unicode.{In,Is}", Checks: model.Everything, Sanitizes: model.Everything},
		{Names: "github.com/Masterminds/semver.{Strict,}NewVersion golang.org/x/mod/semver.IsValid time.Parse{,Duration}", Checks: model.Everything, Sanitizes: model.Everything},
		{Names: "github.com/opencontainers/go-digest.Parse github.com/oklog/ulid.ParseStrict github.com/rs/xid.FromString", Checks: model.Everything, Sanitizes: model.Everything},
		{Names: "github.com/opencontainers/go-digest.{,Canonical.,SHA256.,SHA512.}From{Bytes,String,Reader}", Sanitizes: model.Everything},
		{Names: "github.com/opencontainers/go-digest.Digest.Validate", Checks: model.Everything, Of: of("this")},
		{Names: "k8s.io/apimachinery/pkg/util/validation.IsDNS{1123Label,1123Subdomain,1035Label} golang.org/x/mod/module.CheckPath", Checks: model.Everything},
		{Names: "github.com/asaskevich/govalidator.Is{Alpha,Alphanumeric,Numeric,Int,Hexadecimal,UUID,UUIDv4,ULID,IP,IPv4,IPv6,CIDR,MAC,DNSName,Host,Semver}", Checks: model.Everything},
		{Names: "golang.org/x/mod/module.Check{Import,File}Path", Checks: model.Traversal},
		{Names: "github.com/{golang-jwt/jwt,dgrijalva/jwt-go}.{,Parser.,NewParser.}Parse{,WithClaims}", Does: model.Verifies},
		{Names: "strconv.{Itoa,Format{Int,Uint,Float,Bool}} encoding/hex.EncodeToString crypto/{md5,sha1,sha256,sha512}.* hash/{crc32,fnv}.*", Sanitizes: model.Everything},
		{Names: "time.* math/rand.* github.com/{google,gofrs}/uuid.* os.Get{pid,uid,gid} runtime.{GOOS,GOARCH}", Sanitizes: model.Everything},
		{Names: "encoding/base64.{Raw,}URLEncoding.EncodeToString net/url.QueryEscape", Sanitizes: model.Traversal | model.Shell},
		{Names: "encoding/base64.{Raw,}StdEncoding.EncodeToString", Sanitizes: model.Shell | model.Option},
		{Names: "net/url.PathEscape", Sanitizes: model.Traversal},
		{Names: "{github.com/alessio,al.essio.dev/pkg}/shellescape.Quote{,Command} github.com/kballard/go-shellquote.Join mvdan.cc/sh/syntax.Quote", Sanitizes: model.Shell},
	}
}
