package api

import (
	"bytes"
	"encoding/json"
	"io"
	"mime"
	"strconv"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
)

const (
	bodyTimeout = time.Minute
	// Many clients read no answer until they have sent everything. Up to this much is thrown away
	// so that they see the refusal, and not a broken connection.
	maxDiscard = 32 << 20
)

// readBody reads the body of a change. Its format is told from its content, so Content-Type matters
// only where it shows that the file has not arrived as it was written.
func readBody(ctx huma.Context, r route) ([]byte, error) {
	body, err := readBounded(ctx)
	if err != nil {
		return nil, err
	}
	switch mediaType, _, _ := mime.ParseMediaType(ctx.Header("Content-Type")); {
	case r.body == nil:
		// An option that was put here by mistake, such as dry_run, must not be passed over.
		return body, datafile.Decode(body, new(struct{}))
	case mediaType == bundleType && r.bundled:
	case strings.HasPrefix(mediaType, "multipart/") || mediaType == "application/x-www-form-urlencoded" && flattened(body):
		return nil, models.Invalid("body", "was sent as a form, and curl -d drops a file's line breaks; "+
			"send JSON or YAML with --data-binary @FILE and a Content-Type of application/json or application/yaml")
	}
	return body, nil
}

func readBounded(ctx huma.Context) ([]byte, error) {
	length, _ := strconv.ParseInt(ctx.Header("Content-Length"), 10, 64)
	if length > maxDiscard || length > datafile.MaxBytes && ctx.Header("Expect") != "" {
		return nil, datafile.ErrTooLarge
	}
	_ = ctx.SetReadDeadline(time.Now().Add(bodyTimeout)) // not every connection has deadlines
	body, err := io.ReadAll(io.LimitReader(ctx.BodyReader(), datafile.MaxBytes+1))
	switch {
	case err != nil:
		return nil, models.Invalid("body", "did not arrive whole; send it again")
	case len(body) > datafile.MaxBytes:
		_, _ = io.CopyN(io.Discard, ctx.BodyReader(), maxDiscard)
		return nil, datafile.ErrTooLarge
	}
	_ = ctx.SetReadDeadline(time.Time{}) // the answer may be held for longer
	return body, nil
}

// flattened reports whether a body may have lost line breaks that it needs. JSON needs none.
func flattened(body []byte) bool {
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	return len(body) > 0 && !bytes.ContainsAny(body, "\r\n") && !json.Valid(body)
}
