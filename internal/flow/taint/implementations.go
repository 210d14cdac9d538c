package taint

import (
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/text/treefs"
)

// implementations returns the methods that a call on a value of unknown class may mean: those of that name in the
// file, in its package or its imports, and in the file of the receiver's declared type.
func (in *interpreter) implementations(k *call) []*closure {
	homes := []*module{in.frame.module}
	if typ := k.receiver.typ; typ != nil && in.forced(typ).kind == class {
		homes = append(homes, in.forced(typ).object.home.module)
	}
	var files []string
	if len(homes) > 1 && in.language.DetachedMethods {
		files = in.filesBelow(path.Dir(homes[1].Path))
	}
	for _, m := range homes {
		files = append(append(files, m.Path), in.resolve(m, flow.Siblings).Files...)
	}
	if !in.language.DetachedMethods {
		files = append(files, in.importedFiles(in.frame.module)...)
	}
	found := in.methodsIn(files, k)
	if len(found) == 0 && len(homes) > 1 && in.language.DetachedMethods && in.isLive(k) {
		return in.methodsIn(in.implementers(in.forced(k.receiver.typ), k.name), k)
	}
	return found
}

// fitsInterface reports whether a Go method names the types that the interface of a call's receiver gives it, if that is known.
func (in *interpreter) fitsInterface(method *closure, k *call) bool {
	if !in.language.DetachedMethods || k.receiver.typ == nil || in.forced(k.receiver.typ).kind != class {
		return true
	}
	declared := in.forced(k.receiver.typ).object
	body, isInterface := strings.CutPrefix(declared.home.module.Text[declared.declaration.Start:declared.declaration.End], "interface")
	_, signature, isListed := strings.Cut(body, "\t"+k.name+"(")
	if !isInterface || !isListed {
		return true
	}
	signature, _, _ = strings.Cut(signature, "\n")
	signature, _, _ = strings.Cut(signature, "//")
	header, _, _ := strings.Cut(method.text(), " {\n")
	return !slices.ContainsFunc(typeNames().FindAllStringSubmatch(signature, -1), func(name []string) bool { return !findWord(header, name[1], nil) })
}

// typeNames finds the names in a signature that can only be types. One capital stands for any type.
var typeNames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[.*\]]([A-Z]\w+)`) })

// implementers returns the files anywhere in the tree that declare all the methods that an interface lists.
func (in *interpreter) implementers(typ *value, method string) (files []string) {
	at := typ.object.declaration.Span
	body, isInterface := strings.CutPrefix(typ.object.home.module.Text[at.Start:at.End], "interface")
	if !isInterface || len(in.tree.Paths()) > maxSearched {
		return nil
	}
	if in.methodFiles == nil {
		in.indexMethods()
	}
	files = slices.Clone(in.methodFiles[method])
	for line := range strings.Lines(strings.TrimLeft(body, " {")) {
		if name, _, _ := strings.Cut(strings.TrimSpace(line), "("); token.IsIdentifier(name) && strings.Contains(line, "(") {
			files = slices.DeleteFunc(files, func(file string) bool {
				return !slices.ContainsFunc(in.methodFiles[name], func(other string) bool { return path.Dir(other) == path.Dir(file) })
			})
		}
	}
	return files
}

func (a *analysis) indexMethods() {
	a.methodFiles = map[string][]string{}
	for _, file := range a.tree.Paths() {
		if !a.language.Owns(file) || a.workspace.Role(file) != flow.Shipped {
			continue
		}
		text, _ := a.tree.Read(file)
		for _, rest, found := strings.Cut(text, "\nfunc ("); found; _, rest, found = strings.Cut(rest, "\nfunc (") {
			_, name, _ := strings.Cut(rest[:min(len(rest), 200)], ") ")
			name, _, _ = strings.Cut(name, "(")
			name = strings.Clone(name)
			a.methodFiles[name] = append(a.methodFiles[name], file)
		}
	}
}

func (in *interpreter) methodsIn(files []string, k *call) (found []*closure) {
	slices.Sort(files)
	for _, file := range slices.Compact(files) {
		if text, _ := in.read(file); !findWord(text, k.name, nil) || in.language.MayDeclare != nil && !in.language.MayDeclare(text, "."+k.name) {
			continue
		}
		m := in.load(file)
		if m == nil {
			continue
		}
		for _, fn := range m.Funcs {
			if fn.Name != k.name || fn == in.frame.fn {
				continue
			}
			c := m.closures[fn]
			if c == nil && in.language.DetachedMethods {
				c = &closure{fn: fn, home: m.frame}
			}
			if c != nil && (c.class != nil || c.self != nil || fn.Ready().ReceiverType != nil) {
				found = append(found, c)
			}
		}
	}
	return found
}

// filesBelow returns the code in the folders below that of an interface, where its implementations usually are, if it is little.
func (in *interpreter) filesBelow(dir string) (files []string) {
	const most = 80
	for _, file := range treefs.Below(in.tree.Paths(), dir) {
		if in.language.Owns(file) && in.workspace.Role(file) == flow.Shipped {
			if files = append(files, file); len(files) > most {
				return nil
			}
		}
	}
	return files
}

// importedFiles returns the files of the tree that a file imports at its top.
func (in *interpreter) importedFiles(m *module) []string {
	if m.imported == nil {
		m.imported = []string{}
		for _, n := range m.Bindings {
			for n != nil && n.Op == ir.Field {
				n = n.Arg(0)
			}
			if n != nil && n.Op == ir.Import {
				m.imported = append(m.imported, in.resolve(m, n.Text).Files...)
			}
		}
	}
	return m.imported
}
