// Package markdown says where in a document a place lies: in what kind of block, under
// which headings, and whether a reader of the rendered page would see it. It may import scan and the parsers.
package markdown

import (
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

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

// Parse reads any text.
func Parse(source string) *Document {
	d := &Document{text: source}
	p := parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 1)),
	)
	start := 0
	if matter, body, ok := document.FrontMatter(source); ok {
		d.blocks, start = []Block{{Span: matter, Kind: Header, heading: -1}}, body
	}
	for start < min(len(source), MaxParsed) {
		start = d.parsePiece(p, start)
	}
	d.findHidden()
	return d
}

// parsePiece returns where the next piece starts. That is at the last top-level block of this
// one, which may have been cut short, unless the block fills most of the piece.
func (d *Document) parsePiece(p parser.Parser, start int) int {
	end := min(start+pieceSize, len(d.text))
	root := p.Parse(text.NewReader(flatten(d.text[start:end])))
	if last := root.LastChild(); end < len(d.text) && last != nil && last.Pos() > pieceSize/8 {
		end = start + min(last.Pos(), pieceSize)
		root.RemoveChild(root, last)
	}
	d.addChildren(root, start, Paragraph, scan.Span{})
	return end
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
	lines := node.Lines()
	if lines.Len() == 0 {
		return false
	}
	block := Block{Kind: kind, Lead: lead, heading: -1}
	block.Span = scan.Span{Start: base + lines.At(0).Start, End: base + lines.At(lines.Len()-1).Stop}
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
	case *ast.FencedCodeBlock:
		block.Kind = Fence
		d.code = append(d.code, block.Span)
		if node.Info != nil {
			block.Language, _, _ = strings.Cut(strings.ToLower(d.text[base+node.Info.Segment.Start:base+node.Info.Segment.Stop]), " ")
		}
	case *ast.Paragraph:
		if strings.HasPrefix(d.text[block.Start:], "|") {
			block.Kind = Table
		}
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		first, isSpan := child.FirstChild().(*ast.Text)
		if last, ok := child.LastChild().(*ast.Text); ok && isSpan {
			d.code = append(d.code, scan.Span{Start: base + first.Segment.Start, End: base + last.Segment.Stop})
		}
	}
	d.blocks = append(d.blocks, block)
	return true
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
