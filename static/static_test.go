package static

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
)

func get(t *testing.T, route, encodings string) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, route, nil)
	request.Header.Set("Accept-Encoding", encodings)
	response := httptest.NewRecorder()
	Serve(response, request)
	return response
}

func TestCompressesForThoseWhoAsk(t *testing.T) {
	plain := get(t, Route("app.css"), "gzip;q=0, identity")
	unzipper, err := gzip.NewReader(get(t, Route("app.css"), "br, gzip").Body)
	if err != nil {
		t.Fatal(err)
	}
	if unzipped, err := io.ReadAll(unzipper); err != nil || !bytes.Equal(unzipped, plain.Body.Bytes()) {
		t.Errorf("the two encodings differ (error %v)", err)
	}
}

func TestOnlyTheCurrentVersionIsKept(t *testing.T) {
	for route, want := range map[string]string{Route("js/main.js"): "immutable", Prefix + "older/js/main.js": "no-store"} {
		header := get(t, route, "").Header()
		if !strings.Contains(header.Get("Cache-Control"), want) || !strings.HasPrefix(header.Get("Content-Type"), "text/javascript") {
			t.Errorf("%s has the header %v, want a script that is %s", route, header, want)
		}
	}
	if status := get(t, Route("static.go"), "").Code; status != http.StatusNotFound {
		t.Errorf("a file that is not an asset answered %d", status)
	}
}

func TestPackJoinsSheetsAndVersionsByContent(t *testing.T) {
	files := fstest.MapFS{"css/b.css": {Data: []byte("b")}, "css/a.css": {Data: []byte("a")}, "js/main.js": {Data: []byte("1")}}
	before, err := pack(files)
	if err != nil || string(before.plain["app.css"]) != "ab" {
		t.Fatalf("app.css is %q (error %v), want the sheets in order", before.plain["app.css"], err)
	}
	files["js/main.js"].Data = []byte("2")
	if after, _ := pack(files); after.version == before.version {
		t.Error("a changed script kept its version")
	}
}

func TestFirstVisitIsLight(t *testing.T) {
	const budget = 50_000 // a third of what a first visit may load
	total := 0
	for _, content := range embedded().zipped {
		total += len(content)
	}
	if total > budget {
		t.Errorf("the files weigh %d bytes compressed, and may weigh %d", total, budget)
	}
}
