package tools

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"time"
)

// A network resolves and dials. Tests replace both.
type network struct {
	lookup func(ctx context.Context, network, host string) ([]netip.Addr, error)
	dial   func(ctx context.Context, network, address string) (net.Conn, error)
}

func systemNetwork() network {
	dialer := &net.Dialer{Timeout: 10 * time.Second}
	return network{net.DefaultResolver.LookupNetIP, dialer.DialContext}
}

// dialPublic connects to the very address that it checked, so a name cannot
// resolve one way for the check and another for the connection.
func (n network) dialPublic(ctx context.Context, protocol, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	addrs, err := n.lookup(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(addrs, isInternal) {
		return nil, fmt.Errorf("%s is a private or local address, which this agent may not reach", host)
	}
	// IPv4 first: a broken IPv6 route is the commoner fault.
	slices.SortStableFunc(addrs, func(a, b netip.Addr) int { return a.Unmap().BitLen() - b.Unmap().BitLen() })
	err = errors.New(host + " has no address")
	for _, addr := range addrs {
		var conn net.Conn
		if conn, err = n.dial(ctx, protocol, net.JoinHostPort(addr.Unmap().String(), port)); err == nil {
			return conn, nil
		}
	}
	return nil, err
}

var (
	nat64 = netip.MustParsePrefix("64:ff9b::/96")
	// Ranges that netip counts as global, though they are not on the public internet
	// or can carry an address that is not.
	reserved = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"),
		netip.MustParsePrefix("192.0.0.0/24"), netip.MustParsePrefix("198.18.0.0/15"),
		netip.MustParsePrefix("240.0.0.0/4"), netip.MustParsePrefix("::/96"),
		netip.MustParsePrefix("64:ff9b:1::/48"), netip.MustParsePrefix("2001::/32"),
		netip.MustParsePrefix("2002::/16"), netip.MustParsePrefix("fec0::/10"),
	}
)

func isInternal(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	if nat64.Contains(addr) {
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	return !addr.IsGlobalUnicast() || addr.IsPrivate() ||
		slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(addr) })
}
