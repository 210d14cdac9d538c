package places

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pawl/pawl/internal/flow/ir"
)

// Piece is one of a file's [Functions], or a statement outside them.
type Piece struct {
	ir.Span
	// Func is nil for a statement.
	Func *ir.Func
	// Names are what it declares. "" is what importing the file gives.
	Names []string
	// Imports is set for a statement that only imports its names.
	Imports bool
	// Key is a statement's [Shape], and for a function, what it is a member of.
	Key string
}

// Pieces cuts a file up. Statements come in the order in which they run.
func Pieces(file *ir.File) []Piece {
	if file.Pending != nil {
		file.Pending.Within(func(ir.Span) bool { return true })
	}
	c := cutter{file: file, owners: map[*ir.Func]string{}}
	functions := Functions(file)
	for _, fn := range functions {
		c.owners[fn] = ""
	}
	c.pieces = append(c.pieces, Piece{Span: ir.At(0, len(file.Text)), Key: strings.Join(file.Wildcards, "\x00")})
	for _, name := range slices.Sorted(maps.Keys(file.Bindings)) {
		c.add(file.Bindings[name], name)
	}
	c.addAll(file.Top.Body)
	for _, name := range slices.Sorted(maps.Keys(file.Exports)) {
		c.export(name, file.Exports[name])
	}
	for _, fn := range functions {
		c.pieces = append(c.pieces, Piece{Span: fn.Span, Func: fn, Names: []string{fn.Name}, Key: c.owners[fn]})
	}
	return c.pieces
}

type cutter struct {
	file   *ir.File
	pieces []Piece
	// owners has an entry for each function that is a piece.
	owners map[*ir.Func]string
}

func (c *cutter) addAll(block *ir.Node) {
	if block == nil || block.Op != ir.Block {
		c.add(block)
		return
	}
	for _, n := range block.Args {
		for n != nil && n.Op == ir.Discard {
			n = n.Arg(0)
		}
		if n == nil || n.Op != ir.Assign || n.Arg(0) == nil || n.Arg(0).Op != ir.Exports || n.Arg(1) == nil || n.Arg(1).Op != ir.Object {
			c.add(n)
			continue
		}
		for _, member := range n.Arg(1).Args {
			if member != nil && member.Op == ir.Named {
				c.export(member.Text, member)
			} else {
				c.export("", member)
			}
		}
	}
}

func (c *cutter) export(name string, n *ir.Node) {
	if name == "default" {
		name = ""
	}
	if p := c.add(n, name); p != nil {
		p.Key, p.Imports = "export "+p.Key, false
	}
}

func (c *cutter) add(n *ir.Node, names ...string) *Piece {
	if n == nil || n.Op == ir.String && names == nil {
		return nil
	}
	s := shaper{cutter: c, names: names, seen: map[*ir.Node]int{}}
	s.write(n)
	if n.Func != nil && len(names) > 0 && strings.HasSuffix(names[0], n.Func.Name) && !s.isWrapper {
		return nil // It only gives a function its name.
	}
	at := n.Span
	if s.isWrapper {
		at.End = at.Start + 1
	}
	c.pieces = append(c.pieces, Piece{Span: at, Names: s.names, Imports: s.imports && !s.does, Key: strings.Join(names, " ") + s.String()})
	return &c.pieces[len(c.pieces)-1]
}

// Shape is the same for functions that differ only in what no value depends on: comments, layout, sentences and large numbers.
func Shape(fn *ir.Func) string {
	s := shaper{seen: map[*ir.Node]int{}}
	s.function(fn)
	return s.String()
}

// shaper writes nodes out. With a cutter, it leaves the functions that are pieces to that.
type shaper struct {
	strings.Builder
	cutter *cutter
	seen   map[*ir.Node]int
	names  []string
	// does is set by anything that does more than import.
	imports, does, isWrapper bool
}

func (s *shaper) word(text string) { s.WriteString(strconv.Itoa(len(text)) + ":" + text) }

func (s *shaper) write(nodes ...*ir.Node) {
	s.WriteByte('(')
	for _, n := range nodes {
		number, repeated := s.seen[n]
		switch {
		case n == nil:
			s.WriteByte('-')
		case repeated:
			s.word(strconv.Itoa(number))
		case n.Op == ir.Discard && n.Arg(0) != nil && n.Arg(0).Op == ir.String: // a docstring
		default:
			if len(n.Args) > 0 {
				s.seen[n] = len(s.seen)
			}
			s.node(n)
		}
	}
	s.WriteByte(')')
}

func (s *shaper) node(n *ir.Node) {
	s.WriteByte(byte(n.Op))
	if n.Indirect {
		s.WriteByte('&')
	}
	if !isIncidental(n) {
		s.word(n.Text)
	}
	switch target := n.Arg(0); n.Op {
	case ir.Import:
		s.imports = true
	case ir.Call, ir.Function, ir.ClassOf, ir.Exports:
		s.does = true
	case ir.Assign:
		if target != nil && (target.Text != "" || target.Op == ir.Exports) {
			s.names, s.does = append(s.names, target.Text), s.does || target.Op == ir.Field
		} else if target != nil && target.Op == ir.Index && target.Arg(0) != nil && target.Arg(0).Text != "" {
			s.names = append(s.names, target.Arg(0).Text)
		}
	}
	if n.Class != nil {
		s.class(n.Class)
	}
	if n.Func != nil {
		s.function(n.Func)
	}
	s.write(n.Args...)
}

func (s *shaper) class(class *ir.Class) {
	s.word(class.Name)
	s.write(class.Bases...)
	s.parameters(class.Fields)
	for _, member := range class.Members {
		if value := member.Arg(0); value == nil || !s.isPiece(value.Func) {
			if s.write(member); member != nil {
				s.names = append(s.names, member.Text)
			}
		}
	}
}

// isPiece reports whether a function is a piece, and notes its owner.
func (s *shaper) isPiece(fn *ir.Func) bool {
	if s.cutter == nil {
		return false
	}
	_, is := s.cutter.owners[fn]
	if is && len(s.names) > 0 {
		s.cutter.owners[fn] = s.names[0]
	}
	return is
}

func (s *shaper) function(fn *ir.Func) {
	if s.word(fn.Name); s.isPiece(fn) {
		return
	}
	s.parameters(fn.Ready().Params)
	if s.cutter != nil && slices.Contains(s.cutter.file.Funcs, fn) {
		s.isWrapper = true
		s.cutter.addAll(fn.Body)
		return
	}
	s.write(fn.Receiver, fn.ReceiverType, fn.Result, fn.Body)
}

func (s *shaper) parameters(params []ir.Param) {
	for _, p := range params {
		s.word(p.Name + strconv.FormatBool(p.Rest) + strconv.FormatBool(p.Keywords))
		s.write(p.Type, p.Default)
	}
}

// isIncidental reports whether a constant can be no command, option, path, pattern or character's code.
func isIncidental(n *ir.Node) bool {
	if n.Op == ir.Number {
		number, err := strconv.Atoi(n.Text)
		return err == nil && number > unicode.MaxLatin1
	}
	return n.Op == ir.String && strings.Count(n.Text, " ") > 1 && unicode.IsUpper(rune(n.Text[0])) && unicode.IsLower(rune(n.Text[1])) &&
		!strings.ContainsFunc(strings.TrimRight(n.Text, ".!"), func(r rune) bool { return r != ' ' && r != ',' && !unicode.IsLetter(r) })
}
