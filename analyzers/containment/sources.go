package containment

import (
	"go/ast"

	"github.com/pawl/pawl/internal/flow/coderule"
	"github.com/pawl/pawl/internal/flow/govalue"
)

// kind is an expression's place in a request or an archive. It is read from declarations
// and selectors, since the imported types may be missing.
type kind uint8

const (
	inside kind = iota // anything else
	request
	webContext // a framework's wrapper of the request
	requestURL
	requestValues // a query, form, header or route parameters
	requestBody
	cookie
	entries
	entry

	// The kinds of text. What is decoded from a body is text in all its fields.
	decoded
	requestText
	requestPath
	entryName
)

func (k kind) isText() bool { return k >= decoded }

func (c *checker) kindOf(trail *govalue.Trail, e ast.Expr) kind {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return c.kindOfVariable(trail, e)
	case *ast.StarExpr:
		return c.kindOf(trail, e.X)
	case *ast.UnaryExpr:
		return c.kindOf(trail, e.X)
	case *ast.TypeAssertExpr:
		return c.kindOf(trail, e.X)
	case *ast.IndexExpr:
		return elementOf(c.kindOf(trail, e.X))
	case *ast.SelectorExpr:
		return c.kindOfMember(trail, e, false)
	case *ast.CallExpr:
		return c.kindOfCall(trail, e)
	}
	return inside
}

func elementOf(k kind) kind {
	switch k {
	case requestValues, requestText:
		return requestText
	case entries:
		return entry
	case decoded:
		return decoded
	default:
		return inside
	}
}

func (c *checker) kindOfVariable(trail *govalue.Trail, use *ast.Ident) kind {
	if !c.IsLocal(use) {
		return inside
	}
	k := c.kindOfType(c.DeclaredType(use))
	if k != inside {
		return k
	}
	trail.Any(use, func(write *govalue.Write) bool {
		switch {
		case write.How == govalue.Set && write.Result == 0:
			k = c.kindOf(trail, write.Value)
		case write.How == govalue.Element:
			k = elementOf(c.kindOf(trail, write.Value))
		case write.How == govalue.Filled && c.decodesRequest(trail, write.Value):
			k = decoded
		}
		return k != inside
	})
	return k
}

func (c *checker) kindOfType(e ast.Expr) kind {
	switch e := e.(type) {
	case nil:
		return inside
	case *ast.StarExpr:
		return c.kindOfType(e.X)
	case *ast.ArrayType:
		if c.kindOfType(e.Elt) == entry {
			return entries
		}
	case *ast.SelectorExpr:
		switch path, name := c.ImportPath(e.X), e.Sel.Name; {
		case coderule.IsWebFramework(path) && (name == "Context" || name == "Ctx"):
			return webContext
		case coderule.IsRouter(path) && name == "Params":
			return requestValues
		}
	}
	switch {
	case c.Member(e, "net/http") == "Request":
		return request
	case c.Member(e, "archive/tar") == "Header", c.Member(e, "archive/zip") == "File", c.Member(e, "archive/zip") == "FileHeader":
		return entry
	}
	return inside
}

// kindOfMember leaves out an upload's Filename, of which mime/multipart keeps only the base.
func (c *checker) kindOfMember(trail *govalue.Trail, e *ast.SelectorExpr, called bool) kind {
	name := e.Sel.Name
	if c.ImportPath(e.X) != "" {
		return inside
	}
	switch owner := c.kindOf(trail, e.X); owner {
	case inside:
		// Readers and requests often sit in fields, whose types are declared elsewhere.
		switch {
		case name == "File" && !called && c.importsPackage(e, "archive/zip") && !c.wasChecked(e.X):
			return entries
		case name == "Next" && called && c.importsPackage(e, "archive/tar"):
			return entry
		case name == "Request" || name == "Req" || name == "req":
			return request
		}
	case decoded:
		if !called {
			return decoded
		}
	default:
		return memberOf(owner, name)
	}
	return inside
}

// wasChecked reports whether a reader is the result of a function such as "checkZip".
func (c *checker) wasChecked(reader ast.Expr) bool {
	use, ok := reader.(*ast.Ident)
	return ok && c.IsLocal(use) && c.Trail().Any(use, func(write *govalue.Write) bool {
		_, isCall := write.Value.(*ast.CallExpr)
		return isCall && hasWord(govalue.Name(write.Value), "check", "checked", "validate", "validated", "safe")
	})
}

func (c *checker) importsPackage(at ast.Node, want string) bool {
	return c.Imports(at.Pos(), func(_ *ast.ImportSpec, path string) bool { return path == want })
}

func memberOf(owner kind, name string) kind {
	switch owner {
	case request:
		switch name {
		case "FormValue", "PostFormValue", "PathValue", "RequestURI", "Referer", "UserAgent":
			return requestText
		case "Form", "PostForm", "Header":
			return requestValues
		case "URL":
			return requestURL
		case "Body":
			return requestBody
		case "Cookie":
			return cookie
		case "WithContext", "Clone":
			return request
		}
	case webContext:
		switch name {
		case "Param", "Params", "Query", "DefaultQuery", "GetQuery", "QueryParam", "PostForm", "DefaultPostForm",
			"GetPostForm", "FormValue", "GetHeader":
			return requestText
		case "Request":
			return request
		}
	case requestURL:
		switch name {
		case "Path", "RawPath", "EscapedPath":
			return requestPath
		case "RawQuery", "RequestURI", "String":
			return requestText
		case "Query":
			return requestValues
		}
	case requestValues, cookie:
		if name == "Get" || name == "Values" || name == "ByName" || name == "Value" {
			return requestText
		}
	case entry:
		switch name {
		case "Name", "Linkname":
			return entryName
		case "FileHeader":
			return entry
		}
	}
	return inside
}

func (c *checker) kindOfCall(trail *govalue.Trail, call *ast.CallExpr) kind {
	switch c.Member(call.Fun, "encoding/json", "encoding/xml", "io", "io/ioutil", "net/http") {
	case "NewDecoder", "ReadAll", "LimitReader", "MaxBytesReader":
		if c.takesBody(trail, call) {
			return requestBody
		}
		return inside
	}
	method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	if !ok {
		return inside
	}
	if coderule.IsRouter(c.ImportPath(method.X)) {
		switch method.Sel.Name {
		case "Vars", "ParamsFromContext":
			return requestValues
		case "URLParam", "URLParamFromCtx":
			return requestText
		}
	}
	return c.kindOfMember(trail, method, true)
}

func (c *checker) takesBody(trail *govalue.Trail, call *ast.CallExpr) bool {
	for _, arg := range call.Args {
		if c.kindOf(trail, arg) == requestBody {
			return true
		}
	}
	return false
}

func (c *checker) decodesRequest(trail *govalue.Trail, e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return false
	}
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	switch method.Sel.Name {
	case "Unmarshal":
		return c.takesBody(trail, call)
	case "Decode":
		return c.kindOf(trail, method.X) == requestBody
	case "Bind", "BindJSON", "ShouldBind", "ShouldBindJSON", "ShouldBindQuery", "BodyParser":
		return c.kindOf(trail, method.X) == webContext
	}
	return false
}
