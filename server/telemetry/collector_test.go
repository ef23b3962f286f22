package telemetry

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAFailedUploadDoesNotQuoteTheAddress(t *testing.T) {
	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangsUp.Close()
	c := &collector{url: hangsUp.URL + "/v1/traces?key=hush", header: http.Header{}}
	if again, _, err := c.post(t.Context(), nil); !again || err == nil || strings.Contains(err.Error(), "hush") {
		t.Errorf("got %v (again: %v)", err, again)
	}
}
