// Package markdown says where in a document a place lies: in what kind of block, under
// which headings, and whether a reader of the rendered page would see it. It may import scan and the parsers.
package markdown

import (
	"sort"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"github.com/pawl/pawl/internal/parse/document"
	"github.com/pawl/pawl/scanners/internal/scan"
)

// goldmark takes quadratic time on some shapes, so it gets pieces of bounded size and depth.
const (
	// MaxParsed is how much of a document is parsed. The rest counts as plain paragraphs.
	MaxParsed = 2 << 20
	pieceSize = 32 << 10
	// deepestPrefix is the most bytes of indentation and container markers on a line.
	deepestPrefix = 64
)

// Kind is the kind of a block.
type Kind uint8

// The kinds.
const (
	Paragraph Kind = iota
	Heading
	Fence
	Quotation
	Item
	Table
	// Header is the front matter. It introduces nothing, and is no heading.
	Header
)

// Block is a block that holds text, not other blocks.
type Block struct {
	scan.Span
	Kind Kind
	// Lead is the text that introduces the block, or its list. It may be empty.
	Lead scan.Span
	// Language is the first word after a fence's opening mark.
	Language string
	// heading is the index of the heading above, or -1, and level is a heading's own.
	heading, level int
}

// Document is the outline of a Markdown text.
type Document struct {
	text   string
	blocks []Block
	// code holds the fences and code spans, and hidden what rendering drops. Both are sorted.
	code, hidden []scan.Span
}

// outliner knows every kind of block, and of what is inside one only code spans.
var outliner = sync.OnceValue(func() parser.Parser {
	var blocks []util.PrioritizedValue[parser.BlockParser]
	for priority, p := range []parser.BlockParser{
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(), parser.NewListItemParser(),
		parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(),
		parser.NewBlockquoteParser(), parser.NewHTMLBlockParser(), parser.NewParagraphParser(),
	} {
		blocks = append(blocks, util.Prioritized(p, priority))
	}
	return parser.New(
		parser.WithDefaultParsers(false), parser.WithBlockParsers(blocks...),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 0)),
	)
})

// Parse reads any text.
func Parse(source string) *Document {
	d := &Document{text: source}
	start := 0
	if matter, body, ok := document.FrontMatter(source); ok {
		d.blocks, start = []Block{{Span: matter, Kind: Header, heading: -1}}, body
	}
	for start < min(len(source), MaxParsed) {
		start = d.parsePiece(start)
	}
	d.findHidden()
	return d
}

// parsePiece returns where the next piece starts. That is at the last top-level block of this
// one, which may have been cut short, unless the block fills most of the piece.
func (d *Document) parsePiece(start int) int {
	end := min(start+pieceSize, len(d.text))
	root := outliner().Parse(flatten(d.text[start:end]))
	if last := root.LastChild(); end < len(d.text) && last != nil && startOf(last) > pieceSize/8 {
		end = start + min(startOf(last), pieceSize)
		root.RemoveChild(last)
	}
	d.addChildren(root, start, Paragraph, scan.Span{})
	return end
}

// startOf is Pos, which a paragraph of one line lacks.
func startOf(node ast.Node) int {
	if paragraph, ok := node.(*ast.Paragraph); ok && len(paragraph.Source()) > 0 {
		return paragraph.Source()[0].Start
	}
	return node.Pos()
}

// flatten copies the text with lines that nest too deep turned into plain ones.
func flatten(piece string) []byte {
	flat := make([]byte, 0, len(piece))
	for line := range strings.Lines(piece) {
		flat = append(flat, line...)
		if rest := strings.TrimLeft(line, " \t>-+*.)0123456789"); len(line)-len(rest) > deepestPrefix && strings.Trim(line, "-* \n") != "" {
			flat[len(flat)-len(line)] = 'x'
		}
	}
	return flat
}

func (d *Document) addChildren(parent ast.Node, base int, container Kind, lead scan.Span) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if n := len(d.blocks); n > 0 && parent.Kind() == ast.KindDocument && d.blocks[n-1].Kind != Header {
			lead = d.blocks[n-1].Span
			if d.blocks[n-1].Kind == Fence {
				lead = d.blocks[n-1].Lead
			}
		}
		switch node.Kind() {
		case ast.KindBlockquote:
			d.addChildren(node, base, Quotation, lead)
		case ast.KindList, ast.KindListItem:
			d.addChildren(node, base, containerOfItem(container), lead)
		default:
			if d.addLeaf(node, base, container, lead) && parent.Kind() == ast.KindListItem && node.PreviousSibling() == nil {
				lead = d.blocks[len(d.blocks)-1].Span
			}
		}
	}
}

func containerOfItem(outer Kind) Kind {
	if outer == Quotation {
		return outer
	}
	return Item
}

func (d *Document) addLeaf(node ast.Node, base int, kind Kind, lead scan.Span) bool {
	lines := linesOf(node)
	if len(lines) == 0 {
		return false
	}
	block := Block{Kind: kind, Lead: lead, heading: -1}
	block.Span = scan.Span{Start: base + lines[0].Start, End: base + lines[len(lines)-1].Stop}
	if n := len(d.blocks) - 1; n >= 0 {
		if block.heading = d.blocks[n].heading; d.blocks[n].Kind == Heading {
			block.heading = n
		}
	}
	switch node := node.(type) {
	case *ast.Heading:
		block.Kind, block.level = Heading, node.Level
		for block.heading >= 0 && d.blocks[block.heading].level >= block.level {
			block.heading = d.blocks[block.heading].heading
		}
	case *ast.CodeBlock:
		if node.CodeBlockKind == ast.CodeBlockKindFenced {
			block.Kind = Fence
			d.code = append(d.code, block.Span)
			info := node.Info.Index()
			block.Language, _, _ = strings.Cut(strings.ToLower(d.text[base+info.Start:base+info.Stop]), " ")
		}
	case *ast.Paragraph:
		if strings.HasPrefix(d.text[block.Start:], "|") {
			block.Kind = Table
		}
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		if span, ok := child.(*ast.CodeSpan); ok {
			d.addCodeSpan(span.Value.Indices(), base)
		}
	}
	d.blocks = append(d.blocks, block)
	return true
}

func linesOf(node ast.Node) []text.Segment {
	switch node := node.(type) {
	case *ast.CodeBlock:
		return node.Value.Segments()
	case *ast.HTMLBlock:
		return node.Value.Segments()
	case ast.BlockNode:
		return node.Source()
	}
	return nil
}

// addCodeSpan leaves out the space that may pad both ends.
func (d *Document) addCodeSpan(lines []text.Index, base int) {
	span := scan.Span{Start: base + lines[0].Start, End: base + lines[len(lines)-1].Stop}
	code := d.text[span.Start:span.End]
	if inner := strings.Trim(code, " \n"); inner != "" && code[0] != inner[0] && code[len(code)-1] != inner[len(inner)-1] {
		span.Start, span.End = span.Start+1, span.End-1
	}
	d.code = append(d.code, span)
}

// BlockAt returns the block that holds the offset, or an empty paragraph there.
func (d *Document) BlockAt(offset int) Block {
	i := sort.Search(len(d.blocks), func(i int) bool { return d.blocks[i].End > offset })
	if i < len(d.blocks) && d.blocks[i].Start <= offset {
		return d.blocks[i]
	}
	return Block{Span: scan.Span{Start: offset, End: offset}, heading: -1}
}

// Headings returns the headings that the block stands under, the nearest first.
func (d *Document) Headings(block Block) []scan.Span {
	var headings []scan.Span
	for i := block.heading; i >= 0; i = d.blocks[i].heading {
		headings = append(headings, d.blocks[i].Span)
	}
	return headings
}

// InCode reports whether the offset is in a fence or a code span.
func (d *Document) InCode(offset int) bool { return holds(d.code, offset) }

// Code returns the fences and code spans that begin in a part of the text.
func (d *Document) Code(part scan.Span) []scan.Span {
	from := func(offset int) int {
		return sort.Search(len(d.code), func(i int) bool { return d.code[i].Start >= offset })
	}
	return d.code[from(part.Start):from(part.End)]
}

func holds(spans []scan.Span, offset int) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > offset })
	return i < len(spans) && spans[i].Start <= offset
}
