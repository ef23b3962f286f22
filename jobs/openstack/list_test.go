package openstack

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-portal/slipway/models/infra"
)

func TestListReadsEveryPageOrFails(t *testing.T) {
	const next = `[{"rel": "previous", "href": "?x"}, {"rel": "next", "href": "https://inner.test:1/elsewhere?marker=1"}]`
	first, last := `{"things": [1], "things_links": `+next+`}`, answering(200, `{"things": [2], "next": null}`)
	for name, tc := range map[string]struct {
		first  string
		second http.HandlerFunc
		want   []int
		class  Class
	}{
		"a link to the wrong host": {first: first, second: last, want: []int{1, 2}},
		"links in the singular":    {first: `{"things": [1], "thing_links": ` + next + `}`, second: last, want: []int{1, 2}},
		"Glance's link":            {first: `{"things": [1], "next": "/v2/things?marker=1"}`, second: last, want: []int{1, 2}},
		"nothing":                  {first: `{"things": []}`, want: []int{}},
		"no key":                   {first: `{"status": "ok"}`, class: Unknown},
		"null":                     {first: `{"things": null}`, class: Unknown},
		"a failing page":           {first: first, second: answering(502, ""), class: Unknown},
		"a circle":                 {first: first, second: answering(200, first), class: Unknown},
		"the marker was deleted":   {first: first, second: answering(404, `{"NeutronError": {"message": "Gone."}}`), class: Unavailable},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScripted(t)
			s.on("/network/v2.0/things", func(w http.ResponseWriter, r *http.Request) {
				map[string]http.HandlerFunc{"a=b": answering(200, tc.first), "marker=1": tc.second}[r.URL.RawQuery](w, r)
			})
			got, err := list[int](t.Context(), s.region(t), infra.Networking, "things", "things", url.Values{"a": {"b"}})
			if !cmp.Equal(got, tc.want) {
				t.Errorf("list = %v, %v; want %v", got, err, tc.want)
			}
			if tc.want == nil {
				wantClass(t, err, tc.class)
			}
		})
	}
}
