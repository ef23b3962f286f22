package telemetry

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"time"

	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
)

const firstPause = 250 * time.Millisecond

// collector sends spans by OTLP over HTTP. OpenTelemetry's own client for that links all of gRPC.
type collector struct {
	url     string
	header  http.Header
	gzip    bool
	timeout time.Duration
	client  http.Client
}

func (*collector) Start(context.Context) error { return nil }

func (c *collector) Stop(context.Context) error {
	c.client.CloseIdleConnections()
	return nil
}

func (c *collector) UploadTraces(ctx context.Context, spans []*otlp.ResourceSpans) error {
	// On the wire this is an ExportTraceServiceRequest, whose package is one that needs gRPC.
	body, err := proto.Marshal(&otlp.TracesData{ResourceSpans: spans})
	if err == nil && c.gzip {
		body, err = compress(body)
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	for pause := firstPause; ; pause *= 2 {
		again, after, err := c.post(ctx, body)
		if !again {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(max(pause, after)):
		}
	}
}

// post tells, of a failure, whether the protocol allows another try, and how soon.
func (c *collector) post(ctx context.Context, body []byte) (again bool, after time.Duration, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.url, bytes.NewReader(body))
	if err != nil {
		return false, 0, err
	}
	request.Header = c.header.Clone()
	reply, err := c.client.Do(request)
	if err != nil {
		return true, 0, errors.Unwrap(err) // without the address, which may hold a secret
	}
	defer reply.Body.Close()
	_, _ = io.CopyN(io.Discard, reply.Body, 64<<10) // so that the connection serves again
	if reply.StatusCode < http.StatusMultipleChoices {
		return false, 0, nil
	}
	passing := []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}
	seconds, _ := strconv.Atoi(reply.Header.Get("Retry-After"))
	return slices.Contains(passing, reply.StatusCode), time.Duration(seconds) * time.Second, fmt.Errorf("the collector answered %s", reply.Status)
}

func compress(data []byte) ([]byte, error) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := packer.Write(data)
	err = errors.Join(err, packer.Close())
	return packed.Bytes(), err
}
