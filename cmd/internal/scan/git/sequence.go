package git

import (
	"bufio"
	"strings"
)

// Sequence is objects that git writes one after another, without waiting to be asked for each.
type Sequence struct {
	batch batch
	ids   []ID
}

// smallDeltaCache is a sixth of git's usual one, and as quick where the versions of a file or a tree follow each other.
var smallDeltaCache = Setting{"core.deltaBaseCacheLimit", "16m"}

// Sequence starts to read the objects. Close it.
func (r *Repo) Sequence(ids []ID) (*Sequence, error) {
	cmd, err := r.command("cat-file", "--batch", "--buffer")
	if err != nil {
		return nil, err
	}
	cmd.Stdin, cmd.Env = lines(ids), WithConfig(cmd.Env, smallDeltaCache)
	responses, err := cmd.StdoutPipe()
	if err == nil {
		widen(responses)
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	return &Sequence{batch{cmd: cmd, responses: bufio.NewReaderSize(responses, pipeSize)}, ids}, nil
}

func lines(ids []ID) *strings.Reader {
	var text strings.Builder
	for _, id := range ids {
		text.WriteString(string(id) + "\n")
	}
	return strings.NewReader(text.String())
}

// Next returns the content of the next object, in buffer if it fits, or ErrTooLarge.
// Any other error ends the sequence.
func (s *Sequence) Next(buffer []byte) ([]byte, error) {
	id := s.ids[0]
	s.ids = s.ids[1:]
	found, err := s.batch.header(id)
	switch {
	case err != nil:
		return nil, err
	case found.size <= MaxInMemory:
		return s.batch.content(found, buffer)
	}
	if _, err := s.batch.responses.Discard(int(found.size) + 1); err != nil {
		return nil, missingObject(id)
	}
	return nil, ErrTooLarge
}

// Close ends git's process.
func (s *Sequence) Close() { s.batch.stop() }
