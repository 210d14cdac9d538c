package model

// Effect is an operation that the engine understands. Its operands, Entry.Of, are called a, b and c here.
type Effect uint8

// Effects on text.
const (
	// Passes is the default: the result is derived from the operands, and checking it does not check them.
	Passes Effect = iota
	// Same returns a, or a copy that is as good: String(a), trim, lower, Promise.resolve, promisify, list(a).
	Same
	// Decodes returns a with escapes decoded, which undoes earlier checks.
	Decodes
	// Unpacks returns what a spells in hex or base64. No check of a says anything of that.
	Unpacks
	// DropsHighBytes returns a with one byte of each character, which makes slashes of others.
	DropsHighBytes
	// Copies returns a record with the same members as a, of its own.
	Copies
	// Fresh returns something that does not derive from the operands, such as a file's content.
	Fresh
	// Concatenates returns all operands as one text.
	Concatenates
	// Printf formats the rest by a, with % verbs. A single list or object stands for its members.
	Printf
	// Braces formats the rest by a, with {} fields.
	Braces
	// JoinsList returns the elements of the list a, with b between them.
	JoinsList
	// Splits cuts a at b into a list. Without b, it cuts a FilePath at slashes, and else at spaces as a shell would.
	Splits
	// SplitsLast returns the pair of what is before and after the last b in a. Without b, the second is a base name or an extension.
	SplitsLast
	// Replaces replaces every b, a text or a pattern, in a by c. The engine works out what that sanitizes.
	Replaces
	// ReplacesPairs is Replaces for each old and new text in the list b.
	ReplacesPairs
	// Cuts returns a[b:c].
	Cuts
	// TrimsPrefix returns a without the prefix, or the leading characters, b.
	TrimsPrefix
	// Length returns the length of a.
	Length
	// Compiles returns the regular expression a.
	Compiles
	// QuotesJSON returns a in double quotes, within which a shell still expands $(...).
	QuotesJSON
)

// Effects on paths. Give them a PathTrait too.
const (
	// JoinsPath joins all operands with separators. With one operand, it only adds the entry's traits.
	JoinsPath Effect = iota + QuotesJSON + 1
	// Relates returns the path b relative to the folder a.
	Relates
	// BaseName returns the last element of a.
	BaseName
	// Parent returns a without its last element.
	Parent
	// CommonPath returns the whole components that the paths in the list a share.
	CommonPath
	// CommonPrefix returns the characters that the texts in the list a share.
	CommonPrefix
)

// Tests. The engine works out what each proves, and whether it is a home-made containment test.
const (
	// HasPrefix asks whether a starts with b, or with one of the list b.
	HasPrefix Effect = iota + CommonPrefix + 1
	// Contains asks whether the text, list, set or map a holds b.
	Contains
	// ContainsAny asks whether a holds one of the characters of b.
	ContainsAny
	// IndexOf returns where b is in a, or -1.
	IndexOf
	// Locates returns where the test Entry.Test first holds in the operands, or -1: IndexAny, search.
	Locates
	// Counts returns how often b is in a.
	Counts
	// Matches asks whether the pattern a matches somewhere in b.
	Matches
	// MatchesStart asks whether the pattern a matches at the start of b.
	MatchesStart
	// MatchesWhole asks whether the pattern a matches all of b.
	MatchesWhole
	// IsTrue asks whether a is true: bool(a).
	IsTrue
	// IsList asks whether a is a list.
	IsList
	// IsInstance asks whether a is of the type b, or of one in the list b.
	IsInstance
	// ToNumber returns the number that all of a spells, or else NaN.
	ToNumber
	// IsNaN asks whether a is NaN, which no text is.
	IsNaN
	// SpellsNoNumber asks whether a is NaN once it is converted to a number.
	SpellsNoNumber
	// IsAbsolute asks whether the path a is absolute.
	IsAbsolute
	// Within asks whether the path a is below b by whole components, without normalising it: is_relative_to.
	Within
	// MustBeWithin is Within that throws instead of answering no: relative_to.
	MustBeWithin
)

// Effects on lists, objects and functions.
const (
	// Pushes adds the other operands to the end of the list, or of the text buffer, a.
	Pushes Effect = iota + MustBeWithin + 1
	// Extends adds the elements of the lists b... to the end of a.
	Extends
	// Prepends adds the other operands to the start of a.
	Prepends
	// Appended returns a new list of a's elements and then the other operands: Go's append.
	Appended
	// Flattens returns a new list of all operands, with lists among them spread: concat.
	Flattens
	// Gets returns the member b of a, or else c. Without b, it returns any element: pop, next.
	Gets
	// Sets stores c as the member b of a.
	Sets
	// Merges copies the members of the other operands into a, and returns it.
	Merges
	// Extended returns a new record with the members of all operands. A class or a function gets them itself.
	Extended
	// FromPairs returns a record of the [key, value] pairs in the list a, if there is one.
	FromPairs
	// Values returns a list of a's values.
	Values
	// Entries returns a list of a's [key, value] pairs. It also serves enumerate.
	Entries
	// Maps calls b on each element of a, and returns the list of results. It also serves forEach.
	Maps
	// Filters returns the elements of a for which b holds.
	Filters
	// Finds returns an element of a for which b holds.
	Finds
	// Some asks whether b holds for any element of a. Without b, it asks about the elements themselves.
	Some
	// Every asks whether b holds for all elements of a. Without b, it asks about the elements themselves.
	Every
	// Then calls b with a, and returns its result.
	Then
	// Promises calls a with a function, and returns what that function is given: new Promise.
	Promises
	// Invokes calls a with the other operands, and returns its result: to_thread, setTimeout.
	Invokes
	// Enters returns what the context manager a gives to the body of a "with".
	Enters
	// Injects calls a as a framework calls a route's dependency: what the call's keywords leave open comes from the request.
	// In a function that the program itself has called, it returns b.
	Injects
	// Binds returns a with the other operands, and the call's keywords, as its first arguments: partial.
	Binds
	// Exits ends the program or the request, and does not return.
	Exits
	// Fails returns an error that is not nil.
	Fails
	// WritesInput gives b to the standard input of the process that a is, or was read from.
	WritesInput
	// AssertsTrue throws unless a is true. In a test file, a comparison that it alone uses is not reported.
	AssertsTrue
	// Arguments is the member of a process that lists its program and arguments, and can be assigned to.
	Arguments
)

// Effects on schemas. A schema is a value that is safe from what its values cannot hold: z.number Sanitizes
// Everything, z.object and z.array are Same, and so are methods such as optional (with Of "this").
const (
	// Schema returns a schema that admits any text: z.string.
	Schema Effect = iota + Arguments + 1
	// Constrains returns the schema a, narrowed by the pattern or the predicate b.
	Constrains
	// Refines is Constrains for a function that refuses a value by calling addIssue of its second argument.
	Refines
	// Refuses marks a value as invalid without leaving the function that checks it.
	Refuses
	// Transforms returns the schema a, whose values are passed through the function b.
	Transforms
	// Validates returns b, as it is after passing the schema a.
	Validates
	// Accepts asks whether b passes the schema a.
	Accepts
	// Converts returns the schema a, as one that makes a fitting value of input that does not fit.
	Converts
	// Verifies returns what the signed token a holds, and an error. Where that is nil, all of it is the server's own.
	// The functions among the arguments see it before then.
	Verifies
)

// PathTrait is a set of facts about a value that is a file path.
type PathTrait uint8

// The traits.
const (
	// FilePath is any path in the file system, such as the working folder, or the separator.
	FilePath PathTrait = 1 << iota
	// Normalised paths have no ".." left, except at the start of a relative one.
	Normalised
	// LinksResolved paths have no symbolic link left.
	LinksResolved
	// Restarts marks a join in which an absolute operand drops those before it: path.resolve, os.path.join.
	Restarts
	// Relative marks the result of Relates.
	Relative
	// SlashPath marks what is made by functions for URLs and other slash-separated names.
	SlashPath
)
