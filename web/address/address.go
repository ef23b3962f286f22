// Package address knows where people reach the portal, and makes links to it.
package address

import (
	"context"
	"net/http"
	"net/url"
	"strings"
)

type key struct{}

// Serve makes links in next's requests lead to public or, if that is nil, to where each request
// came in. It takes public's sub-path off the request, unless a proxy has done so.
func Serve(public *url.URL, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		base := url.URL{Scheme: "http", Host: r.Host}
		if r.TLS != nil {
			base.Scheme = "https"
		}
		if public != nil {
			base = url.URL{Scheme: public.Scheme, Host: public.Host, Path: strings.TrimSuffix(public.Path, "/")}
		}
		r = r.WithContext(context.WithValue(r.Context(), key{}, base))
		if rest, ok := strings.CutPrefix(r.URL.Path+"/", base.Path+"/"); ok && base.Path != "" {
			inner := *r.URL
			inner.Path, inner.RawPath = "/"+strings.TrimSuffix(rest, "/"), strings.TrimPrefix(r.URL.RawPath, base.EscapedPath())
			r.URL = &inner
		}
		next.ServeHTTP(w, r)
	})
}

// Base is the portal's scheme, host and sub-path.
func Base(ctx context.Context) url.URL {
	base, _ := ctx.Value(key{}).(url.URL)
	return base
}

// Path turns a route, such as "/teams/default", into a link for a page of the portal.
func Path(ctx context.Context, route string) string { return Base(ctx).Path + route }

// URL turns a route into a link that works from anywhere.
func URL(ctx context.Context, route string) string {
	base := Base(ctx)
	return base.String() + route
}
