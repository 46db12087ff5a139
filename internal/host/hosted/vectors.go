package hosted

import (
	"context"

	"github.com/synth/synth/fault"
	"github.com/synth/synth/journal"
)

// This file carries [journal.Vectors] from a host's store to its guest.

// guestVectors reaches the host's vectors.
type guestVectors struct{ guest *Guest }

func (v guestVectors) PutVector(ctx context.Context, space, key string, vector []float32, value []byte) error {
	_, err := v.guest.do(ctx, call{Op: "put_vector", ID: space, Key: key, Vector: vector, Data: value})
	return err
}

func (v guestVectors) RemoveVectors(ctx context.Context, space string, keys ...string) error {
	_, err := v.guest.do(ctx, call{Op: "remove_vectors", ID: space, Keys: keys})
	return err
}

func (v guestVectors) Nearest(ctx context.Context, space string, vector []float32, k int) ([]journal.Match, error) {
	out, err := v.guest.do(ctx, call{Op: "nearest", ID: space, Vector: vector, Limit: k})
	return out.Matches, err
}

func (h *Host) doVectors(ctx context.Context, c call) (out reply, err error) {
	vectors := journal.AbilitiesOf(h.Store).Vectors
	switch {
	case vectors == nil:
		err = fault.New(fault.Config, "store", "", "the host's store cannot search vectors")
	case c.Op == "put_vector":
		err = vectors.PutVector(ctx, c.ID, c.Key, c.Vector, c.Data)
	case c.Op == "remove_vectors":
		err = vectors.RemoveVectors(ctx, c.ID, c.Keys...)
	default:
		out.Matches, err = vectors.Nearest(ctx, c.ID, c.Vector, c.Limit)
	}
	return out, err
}

// scopedVectors shows the spaces that begin with a prefix.
type scopedVectors struct {
	vectors journal.Vectors
	prefix  string
}

func (v scopedVectors) PutVector(ctx context.Context, space, key string, vector []float32, value []byte) error {
	return v.vectors.PutVector(ctx, v.prefix+space, key, vector, value)
}

func (v scopedVectors) RemoveVectors(ctx context.Context, space string, keys ...string) error {
	return v.vectors.RemoveVectors(ctx, v.prefix+space, keys...)
}

func (v scopedVectors) Nearest(ctx context.Context, space string, vector []float32, k int) ([]journal.Match, error) {
	return v.vectors.Nearest(ctx, v.prefix+space, vector, k)
}
