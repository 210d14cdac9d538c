package ir

// Builder resolves names to variables while a front end lowers one file.
// Outside any function or scope, names are Globals.
type Builder struct {
	File *File
	// inner is the innermost scope. The outermost one is the file's, and has no variables.
	inner *scope
}

type scope struct {
	outer *scope
	// fn owns the variables, and depth counts the functions around it.
	fn    *Func
	depth int32
	slots map[string]int32
}

// NewBuilder starts a file. The front end sets File.Top.Body when it is done.
func NewBuilder(path, text string) *Builder {
	top := &Func{Span: At(0, len(text))}
	file := &File{Path: path, Text: text, Top: top, Bindings: map[string]*Node{}, Exports: map[string]*Node{}}
	return &Builder{File: file, inner: &scope{fn: top}}
}

// Open starts a block scope.
func (b *Builder) Open() { b.inner = &scope{outer: b.inner, fn: b.inner.fn, depth: b.inner.depth} }

// Close ends the innermost scope.
func (b *Builder) Close() { b.inner = b.inner.outer }

// AtTop reports whether a name that is declared now is a Global.
func (b *Builder) AtTop() bool { return b.inner.outer == nil }

// Declare adds a name to the innermost scope, unless it is there, and returns its variable.
// Declare what the language hoists before lowering the code that may use it.
func (b *Builder) Declare(name string, at Span) *Node {
	if _, ok := b.inner.slots[name]; !ok && !b.AtTop() {
		if b.inner.slots == nil {
			b.inner.slots = map[string]int32{}
		}
		b.inner.slots[name] = b.newSlot()
	}
	return b.Name(name, at)
}

// Name returns the variable that a name means here: a Local, or else a Global.
func (b *Builder) Name(name string, at Span) *Node {
	for s := b.inner; s != nil; s = s.outer {
		if slot, ok := s.slots[name]; ok {
			return &Node{Op: Local, Span: at, Text: name, Up: b.inner.depth - s.depth, Slot: slot}
		}
	}
	return NewText(Global, at, name)
}

// Temp returns a new nameless variable. The node may be used many times within the current function.
func (b *Builder) Temp(at Span) *Node { return &Node{Op: Local, Span: at, Slot: b.newSlot()} }

func (b *Builder) newSlot() int32 {
	b.inner.fn.Slots++
	return b.inner.fn.Slots - 1
}

// Func returns a Function node. It calls lower in the function's own scope, to Declare the
// receiver and the parameters and to set the Body. Lower the parameters' types before, outside it.
func (b *Builder) Func(name string, at Span, lower func(*Func)) *Node {
	node := b.Later(name, at, lower)
	node.Func.Ready()
	return node
}

// Later is like Func, but puts off lower until the analysis needs the function.
// Most functions are never needed. The call comes on any goroutine, but never during another.
func (b *Builder) Later(name string, at Span, lower func(*Func)) *Node {
	fn, outer := &Func{Name: name, Span: at}, b.inner
	if outer.depth == 0 {
		b.File.Funcs = append(b.File.Funcs, fn)
	}
	fn.Lower = func() {
		current := b.inner
		b.inner = &scope{outer: outer, fn: fn, depth: outer.depth + 1}
		lower(fn)
		b.inner = current
	}
	return &Node{Op: Function, Span: at, Func: fn}
}

// Ready lowers the function, if that was put off, and returns it.
func (f *Func) Ready() *Func {
	if lower := f.Lower; lower != nil {
		f.Lower = nil
		lower()
	}
	return f
}
