package simcloud

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"
)

const stepLandCall = "call.land"

// A lateCall is a request that is served after its client was told that it timed out.
type lateCall struct {
	Method string
	URL    string
	Header http.Header
	Body   []byte
	// Token was checked on arrival, so the call lands even if it has expired since.
	Token *token
}

// checkedToken is the context key of a late call's token.
type checkedToken struct{}

func (s *state) postpone(r *http.Request, body []byte, delay time.Duration) {
	t, _ := s.validToken(r.Header.Get("X-Auth-Token"))
	if strings.HasPrefix(r.URL.Path, "/"+Identity+"/") || strings.HasPrefix(r.URL.Path, "/"+Database+"/") {
		body = hashSecrets(body)
	}
	late := lateCall{r.Method, originOf(r) + r.URL.RequestURI(), r.Header, body, t}
	if saved, err := json.Marshal(late); err == nil {
		s.at(s.now.Add(delay), stepLandCall, string(saved))
	}
}

func (s *state) landCall(saved string) {
	var late lateCall
	if err := json.Unmarshal([]byte(saved), &late); err != nil {
		return
	}
	ctx := context.WithValue(context.Background(), checkedToken{}, late.Token)
	r, err := http.NewRequestWithContext(ctx, late.Method, late.URL, bytes.NewReader(late.Body))
	if err != nil {
		return
	}
	r.Header = late.Header
	s.mux.ServeHTTP(newAnswer(), r)
}
