package openstack

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// longestRetryAfter keeps one odd header from parking work for days.
const longestRetryAfter = time.Hour

const swiftRateLimited = 498

// Nova answers 403 for quota and for policy alike, and a policy's name may hold the word "quota".
var novaQuota = regexp.MustCompile(`(?i)quota exceeded|maximum number of .* exceeded|is over a limit`)

// replyError classifies a reply that is not a success.
func replyError(service infra.Service, r *reply, secrets []string, now time.Time) *Error {
	f := parseFault(service, r)
	e := &Error{
		Class: classOf(service, r, f), Service: service, Status: r.status, Type: tidy(f.kind),
		Message: tidy(redact(f.message, secrets)), RequestID: r.requestID(), RetryAfter: retryAfter(r.header, now),
	}
	if e.Message != "" {
		return e
	}
	e.Message = cmp.Or(http.StatusText(r.status), "no reason given")
	if to, err := r.url.Parse(r.header.Get("Location")); err == nil && to.Host != r.url.Host {
		e.Message += ", a redirect to " + tidy(to.Scheme+"://"+to.Host) + " that Slipway does not follow"
	} else if e.RequestID == "" {
		e.Message += ", on a page that " + product(service) + " did not write"
	}
	return e
}

func classOf(service infra.Service, r *reply, f fault) Class {
	switch {
	case r.status == http.StatusUnauthorized:
		return Credentials
	case r.status == http.StatusTooManyRequests || service == infra.Buckets && r.status == swiftRateLimited:
		return Unavailable
	case r.status < 400 || r.status >= 500:
		return Unknown
	case !f.native && (r.status == http.StatusNotFound || r.requestID() == ""):
		return Unknown
	case r.status == http.StatusNotFound:
		if f.kind == "" && namesFaults(service) {
			return Refused // They name the fault when an object is missing; this is a missing route.
		}
		return NotFound
	case r.status == http.StatusRequestEntityTooLarge && strings.Contains(f.message, "rate-limit"):
		return Unavailable
	case overQuota(service, r.status, f):
		return Quota
	case r.status == http.StatusConflict && service == infra.Balancers && octaviaBusy.MatchString(f.message):
		return Busy
	case r.status == http.StatusConflict:
		return Conflict
	case r.status == http.StatusUnprocessableEntity && service == infra.Databases: // the instance is busy
		return Conflict
	default:
		return Refused
	}
}

// namesFaults reports whether the service wraps a fault in its name, as in {"itemNotFound": …}.
func namesFaults(service infra.Service) bool {
	return service == infra.Compute || service == infra.Storage || service == infra.Databases
}

func overQuota(service infra.Service, status int, f fault) bool {
	switch service {
	case infra.Networking:
		return f.kind == "OverQuota"
	case infra.Compute:
		return (status == http.StatusForbidden || status == http.StatusRequestEntityTooLarge) && novaQuota.MatchString(f.message)
	case infra.Databases: // 413 is also for a volume above the largest size, which no wait will mend
		return status == http.StatusRequestEntityTooLarge && strings.Contains(f.message, "Quota exceeded")
	case infra.Storage:
		return status == http.StatusRequestEntityTooLarge && f.kind != ""
	case infra.Balancers:
		return status == http.StatusForbidden && strings.Contains(f.message, "Quota has been met")
	case infra.DNS:
		return f.kind == "over_quota"
	default:
		return false
	}
}

// fault is the body of a failure.
type fault struct {
	kind, message string
	// native is whether it has the shape that the service called gives its faults.
	native bool
}

func parseFault(service infra.Service, r *reply) fault {
	if f := flatFault(service, r); f.native {
		return f
	}
	if service == infra.Buckets && r.header.Get("X-Trans-Id") != "" {
		return fault{message: string(r.body), native: true} // its pages are HTML, like a proxy's
	}
	// The framework under all the services writes this shape, and so do API gateways.
	var plain struct{ Message, Title string }
	if json.Unmarshal(r.body, &plain) == nil && plain.Message != "" {
		return fault{message: plain.Message, native: plain.Title != "" && (r.requestID() != "" || service == infra.Databases)}
	}
	var envelope map[string]json.RawMessage
	if json.Unmarshal(r.body, &envelope) != nil || len(envelope) != 1 {
		return fault{}
	}
	var f fault
	for key, content := range envelope {
		var inner struct {
			Type, Title, Message string
			Code                 int
		}
		if json.Unmarshal(content, &inner) != nil {
			_ = json.Unmarshal(content, &inner.Message) // Old Neutrons give a bare string; else there are no words.
		}
		switch key {
		case "NeutronError":
			f = fault{inner.Type, inner.Message, service == infra.Networking}
		case "error":
			f = fault{inner.Title, inner.Message, (service == "" || service == infra.Identity) && inner.Code == r.status}
		default:
			f = fault{key, inner.Message, namesFaults(service) && inner.Code == r.status}
		}
	}
	return f
}

// flatFault reads the faults of Octavia and Designate, which have no envelope.
func flatFault(service infra.Service, r *reply) fault {
	var body struct {
		FaultString, Type, Message string
		Code                       int
		Errors                     struct{ Errors []struct{ Message string } }
	}
	_ = json.Unmarshal(r.body, &body) // any other shape leaves it empty
	if service == infra.Balancers {
		return fault{message: body.FaultString, native: body.FaultString != ""}
	}
	for _, detail := range body.Errors.Errors {
		body.Message = cmp.Or(body.Message, detail.Message)
	}
	return fault{body.Type, cmp.Or(body.Message, body.Type), service == infra.DNS && body.Type != "" && body.Code == r.status}
}

func retryAfter(header http.Header, now time.Time) time.Duration {
	value := header.Get("Retry-After")
	var wait time.Duration
	if seconds, err := strconv.ParseInt(value, 10, 32); err == nil {
		wait = time.Duration(seconds) * time.Second
	} else if when, err := http.ParseTime(value); err == nil {
		wait = when.Sub(now)
	}
	return min(max(wait, 0), longestRetryAfter)
}
