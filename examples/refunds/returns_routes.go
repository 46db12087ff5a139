package main

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"github.com/synth/synth"
	"github.com/synth/synth/client"
)

// returnID gives each order of a customer one return, however often it is asked for.
func returnID(customer string, order int) string {
	return fmt.Sprintf("return %s %d", url.QueryEscape(customer), order)
}

// startReturn starts an order's return, or says where it stands.
func (s *service) startReturn(r *http.Request, customer string) (any, error) {
	order, err := strconv.Atoi(r.PathValue("order"))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", synth.ErrConfig, err)
	}
	return stateOf(s.worker.Enqueue(r.Context(), client.RunRequest{
		Agent: returnsName, Input: orderArgs{order}, RunID: returnID(customer, order), Labels: map[string]string{customerLabel: customer},
	}))
}

// A scan names the return that a parcel belongs to.
type scan struct {
	Customer string `json:"customer"`
	Order    int    `json:"order"`
}

// receiveParcel tells a return that its parcel is here. The key makes a second scan harmless.
func (s *service) receiveParcel(r *http.Request, staff string) (any, error) {
	var scanned scan
	if err := decode(r, &scanned); err != nil {
		return nil, err
	}
	signal := synth.Signal{Name: parcelSignal, Value: parcel{ScannedBy: staff}, Key: "arrived"}
	return stateOf(s.worker.SendSignal(r.Context(), returnID(scanned.Customer, scanned.Order), signal))
}
