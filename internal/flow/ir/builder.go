package ir

// Builder resolves names to variables while a front end lowers one file.
// Outside any function or scope, names are Globals.
type Builder struct {
	File   *File
	funcs  []*Func
	scopes []scope
}

type scope struct {
	// depth is the index in Builder.funcs of the function that owns the variables.
	depth int
	slots map[string]int32
}

// NewBuilder starts a file. The front end sets File.Top.Body when it is done.
func NewBuilder(path, text string) *Builder {
	top := &Func{Span: At(0, len(text))}
	file := &File{Path: path, Text: text, Top: top, Bindings: map[string]*Node{}, Exports: map[string]*Node{}}
	return &Builder{File: file, funcs: []*Func{top}}
}

// Open starts a block scope.
func (b *Builder) Open() { b.scopes = append(b.scopes, scope{depth: len(b.funcs) - 1}) }

// Close ends the innermost scope.
func (b *Builder) Close() { b.scopes = b.scopes[:len(b.scopes)-1] }

// AtTop reports whether a name that is declared now is a Global.
func (b *Builder) AtTop() bool { return len(b.scopes) == 0 }

// Declare adds a name to the innermost scope, unless it is there, and returns its variable.
// Declare what the language hoists before lowering the code that may use it.
func (b *Builder) Declare(name string, at Span) *Node {
	if !b.AtTop() {
		inner := &b.scopes[len(b.scopes)-1]
		if _, ok := inner.slots[name]; !ok {
			if inner.slots == nil {
				inner.slots = map[string]int32{}
			}
			inner.slots[name] = b.Temp(at).Slot
		}
	}
	return b.Name(name, at)
}

// Name returns the variable that a name means here: a Local, or else a Global.
func (b *Builder) Name(name string, at Span) *Node {
	for i := len(b.scopes) - 1; i >= 0; i-- {
		if slot, ok := b.scopes[i].slots[name]; ok {
			return &Node{Op: Local, Span: at, Text: name, Up: int32(len(b.funcs) - 1 - b.scopes[i].depth), Slot: slot}
		}
	}
	return NewText(Global, at, name)
}

// Temp returns a new nameless variable. The node may be used many times within the current function.
func (b *Builder) Temp(at Span) *Node {
	fn := b.funcs[len(b.funcs)-1]
	fn.Slots++
	return &Node{Op: Local, Span: at, Slot: fn.Slots - 1}
}

// Func returns a Function node. It calls lower in the function's own scope, to Declare the
// receiver and the parameters and to set the Body. Lower the parameters' types before, outside it.
func (b *Builder) Func(name string, at Span, lower func(*Func)) *Node {
	node := b.function(name, at)
	b.within(node.Func, lower)
	return node
}

// Later is like Func, but at the top of a file it puts off lower until the analysis needs the function.
// Most functions are never needed. The call comes on any goroutine, but never during another.
func (b *Builder) Later(name string, at Span, lower func(*Func)) *Node {
	if !b.AtTop() {
		return b.Func(name, at, lower)
	}
	node := b.function(name, at)
	node.Func.Lower = func() { b.within(node.Func, lower) }
	return node
}

func (b *Builder) function(name string, at Span) *Node {
	fn := &Func{Name: name, Span: at}
	if len(b.funcs) == 1 {
		b.File.Funcs = append(b.File.Funcs, fn)
	}
	return &Node{Op: Function, Span: at, Func: fn}
}

func (b *Builder) within(fn *Func, lower func(*Func)) {
	b.funcs = append(b.funcs, fn)
	b.Open()
	lower(fn)
	b.Close()
	b.funcs = b.funcs[:len(b.funcs)-1]
}

// Ready lowers the function, if that was put off, and returns it.
func (f *Func) Ready() *Func {
	if lower := f.Lower; lower != nil {
		f.Lower = nil
		lower()
	}
	return f
}
