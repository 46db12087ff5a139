package main

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// orders is the part of the shop that was there before the agent.
type orders struct{ pool *pgxpool.Pool }

type order struct {
	ID       int    `json:"id"`
	Item     string `json:"item"`
	Cents    int    `json:"cents"`
	Refunded bool   `json:"refunded"`
}

var (
	errNoOrder  = errors.New("this customer has no such order")
	errRefunded = errors.New("the order has already been refunded")
)

// setUp takes a lock, since copies that start together would collide in CREATE TABLE.
func (o orders) setUp(ctx context.Context) error {
	_, err := o.pool.Exec(ctx, `
		SELECT pg_advisory_xact_lock(hashtext('orders'));
		CREATE TABLE IF NOT EXISTS orders (id bigint PRIMARY KEY, customer text NOT NULL, item text NOT NULL, cents int NOT NULL, refund_key text);
		CREATE TABLE IF NOT EXISTS labels (key text PRIMARY KEY, order_id bigint NOT NULL, reminded bool DEFAULT false, voided bool DEFAULT false);
		INSERT INTO orders VALUES (1, 'c1', 'mug', 1200), (2, 'c1', 'kettle', 8900), (3, 'c2', 'spoon', 400) ON CONFLICT DO NOTHING`)
	return err
}

func (o orders) get(ctx context.Context, customer string, id int) (order, error) {
	found := order{ID: id}
	err := o.pool.QueryRow(ctx, `SELECT item, cents, refund_key IS NOT NULL FROM orders WHERE id = $1 AND customer = $2`, id, customer).
		Scan(&found.Item, &found.Cents, &found.Refunded)
	if errors.Is(err, pgx.ErrNoRows) {
		err = errNoOrder
	}
	return found, err
}

// refund pays an order back once. Repeating it with the same key succeeds, as with a payment provider.
func (o orders) refund(ctx context.Context, customer string, id int, key string) (order, error) {
	changed, err := o.pool.Exec(ctx, `UPDATE orders SET refund_key = $3 WHERE id = $1 AND customer = $2 AND coalesce(refund_key, $3) = $3`, id, customer, key)
	if err != nil {
		return order{}, err
	}
	found, err := o.get(ctx, customer, id)
	if err == nil && changed.RowsAffected() == 0 {
		err = errRefunded
	}
	return found, err
}
