package shell

import "slices"

// Downloads returns the hazards of kind Download alone, which lets it read programs that are too
// large for Parse. Any error is an *Error, whose Suspect speaks only of programs that download.
func Downloads(text string) ([]Hazard, error) {
	w := newWalker(text)
	script, err := w.script(downloaders)
	hazards := script.Hazards
	if w.steps.Exceeded() && len(w.declared) > 0 {
		w = newWalker(text)
		w.summaries = &summaries{calls: map[callKey][]summary{}}
		script, err = w.script(downloaders)
		hazards = sortHazards(append(hazards, script.Hazards...))
		for i := range hazards {
			hazards[i].URL = "" // A replayed call may have had another.
		}
	}
	return slices.DeleteFunc(hazards, func(h Hazard) bool { return h.Kind != Download }), err
}
