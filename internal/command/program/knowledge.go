package program

import (
	"context"
	"io"
	"net/http"

	"github.com/synth/synth/internal/host/bases"
)

// Bases lets [bases.Of] reach the knowledge bases in the program.
func (r *remote) Bases() bases.Remote {
	return bases.Remote{Agent: r.report.Name, Post: func(ctx context.Context, body []byte) (io.ReadCloser, error) {
		c, err := r.program.running(ctx)
		if err != nil {
			return nil, err
		}
		return c.send(ctx, http.MethodPost, bases.Path, body)
	}}
}
