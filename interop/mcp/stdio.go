package mcp

import (
	"bufio"
	"io"
)

// onlyJSON passes on the lines that can be messages. Many servers, and the
// launchers that start them, also print banners to stdout; those go to other.
func onlyJSON(r io.ReadCloser, other io.Writer) io.ReadCloser {
	return &jsonLines{Closer: r, lines: bufio.NewReaderSize(r, 64<<10), other: other}
}

type jsonLines struct {
	io.Closer
	lines *bufio.Reader
	other io.Writer
	rest  []byte
	// midLine is set within a line longer than the buffer, and keep says whether it is a message.
	midLine, keep bool
}

func (j *jsonLines) Read(p []byte) (int, error) {
	for len(j.rest) == 0 {
		piece, err := j.lines.ReadSlice('\n')
		if len(piece) == 0 {
			return 0, err
		}
		if !j.midLine {
			j.keep = piece[0] == '{'
		}
		j.midLine = piece[len(piece)-1] != '\n'
		if j.keep {
			j.rest = piece
		} else {
			_, _ = j.other.Write(piece)
		}
	}
	n := copy(p, j.rest)
	j.rest = j.rest[n:]
	return n, nil
}
