package openstack

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"github.com/slipway-portal/slipway/models/infra"
)

// call makes one JSON call to a path under the service's versioned root. Any 2xx is success; body
// and out may be nil. It sends again only after a 401, which a service answers before it does
// anything, and only once. Every error is an *Error.
func (r *Region) call(ctx context.Context, service infra.Service, method, path string, body, out any) error {
	_, err := r.do(ctx, request{service: service, method: method, url: path, body: body}, out)
	return err
}

// do is call for any request, whose url is the path.
func (r *Region) do(ctx context.Context, req request, out any) (got *reply, err error) {
	path := req.url
	ctx, cancel := context.WithTimeout(ctx, r.cloud.timeout)
	defer cancel()
	for renewed := false; ; renewed = true {
		s, err := r.session(ctx)
		if err != nil {
			return nil, err
		}
		root, microversion, err := r.endpoint(ctx, s, req.service)
		if err == nil {
			req.url, req.microversion, req.token = root+path, cmp.Or(req.microversion, microversion), s.token
			got, err = r.cloud.send(ctx, req, out)
		}
		if err == nil || renewed || Classify(err).Status != http.StatusUnauthorized {
			return got, err
		}
		r.as.tokens.drop(s)
	}
}

// session returns a session of the project that is expected. In any other, all our objects would look deleted.
func (r *Region) session(ctx context.Context) (*session, error) {
	s, err := r.cloud.session(ctx, r.as)
	if err != nil {
		return nil, err
	}
	if wanted := r.signedInTo(); s.login.ProjectID != wanted {
		return nil, &Error{Class: Credentials, Message: fmt.Sprintf("the credentials now lead to project %s (%s), not to %s",
			s.login.ProjectName, s.login.ProjectID, wanted)}
	}
	return s, nil
}
