package taint

import "slices"

// cellList numbers cells in the order in which they are first seen. Most lists are too short to be worth a map.
type cellList struct {
	cells  []*cell
	places map[*cell]int
}

func (l *cellList) reset() {
	clear(l.cells)
	l.cells, l.places = l.cells[:0], nil
}

// place returns a cell's number, adding it if it is new.
func (l *cellList) place(at *cell) int {
	const short = 48
	if l.places == nil && len(l.cells) == short {
		l.places = make(map[*cell]int, 2*short)
		for i, known := range l.cells {
			l.places[known] = i
		}
	}
	if l.places == nil {
		if i := slices.Index(l.cells, at); i >= 0 {
			return i
		}
	} else if i, ok := l.places[at]; ok {
		return i
	} else {
		l.places[at] = len(l.cells)
	}
	l.cells = append(l.cells, at)
	return len(l.cells) - 1
}
