package taint

import (
	"path"
	"slices"

	"github.com/pawl/pawl/internal/flow"
	"github.com/pawl/pawl/internal/flow/ir"
	"github.com/pawl/pawl/internal/text/treefs"
)

// implementations returns the methods that a call on a value of unknown class may mean: those of that name in the
// file, in its package or its imports, and in the file of the receiver's declared type.
func (in *interpreter) implementations(k *call) (found []*closure) {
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
