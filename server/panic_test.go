package server

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
)

func TestAPanicIsAnsweredAsAnyOtherFailure(t *testing.T) {
	portal := startPortal(t)
	for route, want := range map[string]string{"/api/v1/broken": `"code":"internal"`, "/broken": "<h1>Something went wrong</h1>"} {
		portal.Router.GET(route, func(*gin.Context) { panic("a secret") })
		response := httptest.NewRecorder()
		portal.Router.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodGet, route, nil))
		if body := response.Body.String(); response.Code != http.StatusInternalServerError || !strings.Contains(body, want) || strings.Contains(body, "a secret") {
			t.Errorf("%s: got %d %s", route, response.Code, body)
		}
	}
}
