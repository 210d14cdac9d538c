package flowscan

import (
	"github.com/pawl/pawl/internal/finding"
	"github.com/pawl/pawl/internal/flow/places"
	"github.com/pawl/pawl/internal/flow/taint"
	"github.com/pawl/pawl/scanners/internal/scan"
)

func endsOf(ends []taint.End) []finding.End {
	all := make([]finding.End, len(ends))
	for i, end := range ends {
		all[i] = finding.End{Path: end.Path, Offset: int(end.Start), What: end.What, Part: end.Part}
	}
	return all
}

func (s *scanner) places(file *scan.File) places.Index {
	lowered, err := s.language.Lower(file.Path, file.Text)
	if err != nil {
		return nil
	}
	return places.Of(lowered)
}
