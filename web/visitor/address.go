package visitor

import (
	"context"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models"
)

type addressKey struct{}

// Locate returns the request's context with the sender's address in it. X-Forwarded-For counts
// only as far back as trusted proxies wrote it: the rest is whatever the sender chose.
func Locate(r *http.Request, proxies []netip.Prefix) context.Context {
	sender := parse(r.RemoteAddr)
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		trusted := slices.ContainsFunc(proxies, func(p netip.Prefix) bool { return p.Contains(sender) })
		earlier := parse(strings.TrimSpace(hop))
		if !trusted || !earlier.IsValid() {
			break
		}
		sender = earlier
	}
	ctx := context.WithValue(r.Context(), addressKey{}, sender)
	if !sender.IsValid() {
		return ctx
	}
	return models.WithAddress(ctx, sender.String())
}

// Address returns the IP address that Locate found.
func Address(ctx context.Context) string {
	if sender, _ := ctx.Value(addressKey{}).(netip.Addr); sender.IsValid() {
		return sender.String()
	}
	return "an unknown address"
}

// parse takes an address with or without a port.
func parse(text string) netip.Addr {
	ip, _ := netip.ParseAddr(text)
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		ip = withPort.Addr()
	}
	return ip.Unmap().WithZone("")
}
