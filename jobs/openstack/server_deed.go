package openstack

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// maxLogBytes is the most that is kept of a console log, from its end.
const maxLogBytes = 256 << 10

// Done is what Nova answers to a deed.
type Done struct {
	// RequestID is how its log names the deed.
	RequestID string
	// Result is for members only.
	Result map[string]string
}

// Do sends a deed to a server. It reads first, so that one that cannot be done is refused in plain words.
func (r *Region) Do(ctx context.Context, o Object, deed infra.Deed) (Done, error) {
	if deed.Name == infra.Refresh {
		return Done{}, nil
	}
	server, err := getServer(ctx, r, o.ID)
	if err != nil {
		return Done{}, unsent(err)
	}
	if err := server.fitFor(deed); err != nil {
		return Done{}, err
	}
	var answer struct {
		Output    string               `json:"output"`
		AdminPass string               `json:"adminPass"`
		Console   struct{ URL string } `json:"remote_console"`
	}
	var out any = &answer
	req := request{service: infra.Compute, method: http.MethodPost, url: "servers/" + o.ID + "/action"}
	switch deed.Name {
	case infra.Reboot:
		req.body, out = fields{"reboot": fields{"type": map[bool]string{false: "SOFT", true: "HARD"}[deed.Hard]}}, nil
	case infra.Rescue:
		req.body = fields{"rescue": fields{}}
	case infra.Unrescue:
		req.body, out = fields{"unrescue": nil}, nil
	case infra.ConsoleLog:
		req.body = fields{"os-getConsoleOutput": fields{"length": deed.Lines}}
	case infra.Console:
		req.url, req.body = "servers/"+o.ID+"/remote-consoles", fields{"remote_console": fields{"protocol": "vnc", "type": "novnc"}}
	}
	got, err := r.do(ctx, req, out)
	if err != nil {
		if Classify(err).Status == http.StatusNotImplemented {
			err = reclassify(err, Refused)
		}
		return Done{}, err
	}
	done := Done{RequestID: got.requestID()}
	switch {
	case deed.Name == infra.ConsoleLog:
		done.Result = map[string]string{"output": tail(answer.Output)}
	case deed.Name == infra.Console && !strings.HasPrefix(answer.Console.URL, "http://") && !strings.HasPrefix(answer.Console.URL, "https://"):
		return done, refusal("Nova gave no web address for its console")
	case deed.Name == infra.Console:
		done.Result = map[string]string{"url": answer.Console.URL}
	case answer.AdminPass != "":
		done.Result = map[string]string{"password": answer.AdminPass}
	}
	return done, nil
}

func (s novaServer) fitFor(deed infra.Deed) error {
	fit := map[string][]string{
		infra.Reboot: {"ACTIVE"}, infra.Rescue: {"ACTIVE", "SHUTOFF", "ERROR"}, infra.Unrescue: {"RESCUE"},
	}[deed.Name]
	if deed.Hard {
		fit = append(fit, "SHUTOFF", "PAUSED", "SUSPENDED", "ERROR", "REBOOT", "HARD_REBOOT")
	}
	switch power := infra.PowerOf(s.Status); {
	case power == "shelved" && s.Task == "":
		return refusal("it is shelved: start it first")
	// A hard reboot is the way out of a soft one that hangs.
	case !deed.Disturbs() || deed.Hard && strings.HasSuffix(s.Status, "REBOOT"):
		return nil
	case s.atWork() || s.Status == awaitsConfirmation:
		return &Error{Class: Busy, Service: infra.Compute, Message: "it is busy: " + tidy(cmp.Or(s.Task, s.Status))}
	case !slices.Contains(fit, s.Status):
		return refusal("it is %s", cmp.Or(power, "in the state "+tidy(s.Status)))
	default:
		return nil
	}
}

func tail(log string) string {
	if len(log) > maxLogBytes {
		_, log, _ = strings.Cut(log[len(log)-maxLogBytes:], "\n")
	}
	return strings.ToValidUTF8(log, "\ufffd")
}

// Aftermath reads a server that a deed has been sent to. It is Busy until Nova has done with it.
func (r *Region) Aftermath(ctx context.Context, o Object, deed infra.Deed) (infra.Seen, error) {
	server, err := getServer(ctx, r, o.ID)
	if is(err, NotFound) {
		return gone, nil
	}
	o.Facts.Step = ""
	seen := server.progress(o)
	switch wanted := map[bool]string{false: "ACTIVE", true: "RESCUE"}[deed.Name == infra.Rescue]; {
	case server.atWork():
		seen.Phase = infra.Busy
	case deed.Disturbs() && server.Status != wanted:
		seen.Fault = cmp.Or(seen.Fault, fmt.Sprintf("its status is %s", tidy(server.Status)))
	}
	return seen, err
}

// ActionLog returns the latest entries of Nova's log of a server, newest first.
func (r *Region) ActionLog(ctx context.Context, serverID string) ([]infra.LoggedAction, error) {
	const most = 50
	var answer struct {
		Actions []struct {
			Action    string `json:"action"`
			RequestID string `json:"request_id"`
			UserID    string `json:"user_id"`
			Start     string `json:"start_time"`
			Message   string `json:"message"`
		} `json:"instanceActions"`
	}
	got, err := r.do(ctx, request{service: infra.Compute, method: http.MethodGet, url: "servers/" + serverID + "/os-instance-actions"}, &answer)
	if err != nil {
		return nil, err
	}
	now, err := http.ParseTime(got.header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	log := []infra.LoggedAction{}
	for _, a := range answer.Actions {
		if at, err := time.Parse("2006-01-02T15:04:05", strings.TrimSuffix(a.Start, "Z")); err == nil {
			log = append(log, infra.LoggedAction{
				Name: tidy(a.Action), At: at, RequestID: tidy(a.RequestID), UserID: tidy(a.UserID), Failed: a.Message != "", Age: now.Sub(at),
			})
		}
	}
	slices.SortStableFunc(log, func(a, b infra.LoggedAction) int { return b.At.Compare(a.At) })
	return log[:min(len(log), most)], nil
}
