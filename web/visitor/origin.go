package visitor

import (
	"net/http"
	"strings"

	"github.com/slipway-portal/slipway/web/address"
)

// FromPortal reports whether the request's Origin is the portal's public one.
func FromPortal(r *http.Request) bool {
	base := address.Base(r.Context())
	// Browsers leave out a default port, which an operator may have written.
	defaultPort := map[string]string{"http": ":80", "https": ":443"}[base.Scheme]
	return strings.EqualFold(r.Header.Get("Origin"), base.Scheme+"://"+strings.TrimSuffix(base.Host, defaultPort))
}
