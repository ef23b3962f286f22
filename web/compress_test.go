package web_test

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/jobstest"
)

func TestPagesAreCompressedUnlessAnotherSiteAsked(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	for _, test := range []struct{ accepts, site, want string }{
		{"br, gzip", "same-origin", "gzip"}, {"gzip", "", "gzip"}, {"", "same-origin", ""}, {"gzip", "cross-site", ""},
	} {
		request, response := httptest.NewRequestWithContext(t.Context(), http.MethodGet, subPath+"/sign-in", nil), httptest.NewRecorder()
		request.Header.Set("Accept-Encoding", test.accepts)
		request.Header.Set("Sec-Fetch-Site", test.site)
		b.handler.ServeHTTP(response, request)
		if got := response.Header().Get("Content-Encoding"); got != test.want {
			t.Fatalf("%+v: got the encoding %q", test, got)
		}
		var body io.Reader = response.Body
		var err error
		if test.want != "" {
			if body, err = gzip.NewReader(body); err != nil {
				t.Fatal(err)
			}
		}
		if html, err := io.ReadAll(body); err != nil || !strings.HasSuffix(string(html), "</html>") {
			t.Errorf("%+v: got %q (error %v)", test, html, err)
		}
	}
}
