package main

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// This file stands for the shop's carrier and its mail. A table records what they were asked.

func (o orders) buyLabel(ctx context.Context, customer string, id int, key string) (string, error) {
	var label string
	err := o.pool.QueryRow(ctx, `
		INSERT INTO labels (key, order_id) SELECT $3, id FROM orders WHERE id = $1 AND customer = $2
		ON CONFLICT (key) DO UPDATE SET key = excluded.key RETURNING key`, id, customer, key).Scan(&label)
	if errors.Is(err, pgx.ErrNoRows) {
		err = errNoOrder
	}
	return label, err
}

func (o orders) voidLabel(ctx context.Context, label string) error {
	_, err := o.pool.Exec(ctx, `UPDATE labels SET voided = true WHERE key = $1`, label)
	return err
}

func (o orders) remind(ctx context.Context, label string) error {
	_, err := o.pool.Exec(ctx, `UPDATE labels SET reminded = true WHERE key = $1`, label)
	return err
}
