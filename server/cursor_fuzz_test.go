package server

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/web"
)

// Any cursor is refused as one, or leads to a tail of its list: no item is skipped, repeated or made up.
func FuzzCursor(f *testing.F) {
	p := jobstest.New(f)
	for i := range 3 {
		p.Apply(intake.Item{Name: fmt.Sprint("disk-", i), Spec: &spec.Volume{SizeGB: 1}})
	}
	settings := &Settings{AdminToken: adminToken, StuckAfter: time.Minute}
	site := newSite(p.Store.Store, p.Intake, newConsole(settings, nil, nil), web.Ways{}, settings, nil, slog.New(slog.DiscardHandler))
	if _, err := site.auth.Bootstrap(f.Context()); err != nil {
		f.Fatal(err)
	}
	type page struct {
		Items []json.RawMessage
		Next  string
	}
	get := func(tb testing.TB, list, query string) (got page, reply *httptest.ResponseRecorder) {
		tb.Helper()
		request, reply := httptest.NewRequestWithContext(tb.Context(), http.MethodGet, "/api/v1/"+list+"?"+query, nil), httptest.NewRecorder()
		request.Header = withToken(adminToken)
		if site.ServeHTTP(reply, request); json.Unmarshal(reply.Body.Bytes(), &got) != nil {
			tb.Fatalf("%s answered %s", list, reply.Body)
		}
		return got, reply
	}
	whole := map[string][]json.RawMessage{}
	for _, list := range []string{"teams/default/resources", "teams/default/requests", "events", "admin/audit", "blueprints"} {
		all, reply := get(f, list, "")
		first, _ := get(f, list, "limit=1")
		if whole[list] = all.Items; len(all.Items) < 3 {
			f.Fatalf("%s answered %s", list, reply.Body)
		}
		f.Add(first.Next)
	}
	for _, seed := range []string{"-1", "0", "9223372036854775807", "9223372036854775808", "AA", "_w", "\x00", "' OR 1=1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cursor string) {
		for list, all := range whole {
			got, reply := get(t, list, "cursor="+url.QueryEscape(cursor))
			refused := reply.Code/100 == 4 && (strings.Contains(reply.Body.String(), "cursor") || strings.Contains(reply.Body.String(), "UTF-8"))
			tail := all[max(0, len(all)-len(got.Items)):]
			if !refused && (reply.Code != http.StatusOK || !slices.EqualFunc(got.Items, tail, slices.Equal)) {
				t.Errorf("%s answered %d: %s", list, reply.Code, reply.Body)
			}
		}
	})
}
