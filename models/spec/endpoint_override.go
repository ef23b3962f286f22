package spec

import (
	"fmt"
	"maps"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/slipway-portal/slipway/models/infra"
)

const (
	maxSourceRanges   = 50
	maxOverrideLabels = 16
	longestIdle       = 24 * 24 * time.Hour // Octavia's limit
)

// The ways of sending a client back to the same server.
const (
	AffinitySourceIP = "source_ip"
	AffinityCookie   = "cookie"
)

var (
	affinities = map[string]string{
		"": "", "none": "", "false": "", "cookie": AffinityCookie, "http_cookie": AffinityCookie,
		"source_ip": AffinitySourceIP, "client_ip": AffinitySourceIP, "clientip": AffinitySourceIP, "true": AffinitySourceIP,
	}
	tagKey = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN._/-]{0,62}$`)
)

// Override is all that one side of an endpoint may change. Nothing in it can break what the loop assumes.
type Override struct {
	Labels          map[string]string `json:"labels,omitempty" doc:"Tags of the load balancer, as key=value"`
	Description     string            `json:"description,omitempty" doc:"That of the load balancer"`
	SourceRanges    []string          `json:"source_ranges,omitempty" doc:"The IPv4 ranges that may connect; all unless set"`
	SessionAffinity string            `json:"session_affinity,omitempty" enum:"none,source_ip,cookie" doc:"How a client is kept on one server; none unless set"`
	IdleTimeout     string            `json:"idle_timeout,omitempty" example:"5m" doc:"How long a silent connection is kept; 50s unless set"`
	Provider        string            `json:"provider,omitempty" doc:"Octavia's provider; the cloud's default unless set"`
	URL             string            `json:"url,omitempty" doc:"Published in place of the side's own. On the public side, no public address is made"`
}

// Closed has a file's reader refuse any other key with the whole list.
func (*Override) Closed() string { return "an override" }

func (o *Override) validate(report Report, protocol string) {
	if o == nil {
		return
	}
	cloudName(report, "provider", &o.Provider, false)
	// The two sides' descriptions may have to share Octavia's 255 characters.
	o.Description = strings.Join(strings.Fields(o.Description), " ")
	if err := checkOctaviaText(o.Description, 125); err != nil {
		report("description", "%v", err)
	}
	o.validateLabels(report)
	o.validateRanges(report)
	o.validateSessions(report, protocol)
	if o.URL = strings.TrimSpace(o.URL); o.URL != "" {
		u, err := url.Parse(o.URL)
		if err != nil || u.Scheme == "" || u.Hostname() == "" || CheckText(o.URL, 200) != nil || strings.ContainsAny(o.URL, " ?#@{}") ||
			slices.Contains([]string{"javascript", "data", "vbscript"}, u.Scheme) {
			report("url", "must be a plain address of at most 200 characters, such as https://app.example.org/shop")
		} else if port, err := strconv.ParseUint(u.Port(), 10, 16); u.Port() != "" && (err != nil || port == 0) {
			report("url", "has the port %s, which is outside 1-65535", u.Port())
		}
	}
}

func (o *Override) validateLabels(report Report) {
	if len(o.Labels) > maxOverrideLabels {
		report("labels", "has %d labels; the most is %d", len(o.Labels), maxOverrideLabels)
	}
	keys := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(o.Labels)) {
		tag := infra.FoldTag(key + "=" + o.Labels[key])
		switch err := checkOctaviaText(o.Labels[key], 190); {
		case !tagKey.MatchString(key):
			report("labels", "the key %q must be 1 to 63 letters and digits, with . _ / or - between them", infra.Clip(key))
		case infra.IsMarker(key):
			report("labels", "the key %q begins as Slipway's own markers do", key)
		case checkOctaviaText(key, 63) != nil:
			report("labels", "the key %q %v", key, checkOctaviaText(key, 63))
		case err != nil:
			report("labels."+key, "%v", err)
		case keys[tag] != "":
			report("labels", "%s and %s make the same tag, as Octavia ignores case and accents: keep one", keys[tag], key)
		}
		keys[tag] = key
	}
}

// checkOctaviaText also refuses what takes 4 bytes in UTF-8, at which Octavia's database fails.
func checkOctaviaText(text string, most int) error {
	for _, r := range text {
		if utf8.RuneLen(r) == utf8.UTFMax {
			return fmt.Errorf("cannot hold %q: Octavia stores no emoji or other 4-byte characters", r)
		}
	}
	return CheckText(text, most)
}

func (o *Override) validateRanges(report Report) {
	if len(o.SourceRanges) > maxSourceRanges {
		report("source_ranges", "has %d ranges; the most is %d", len(o.SourceRanges), maxSourceRanges)
		return
	}
	for i, text := range o.SourceRanges {
		if text = strings.TrimSpace(text); !strings.Contains(text, "/") {
			text += "/32"
		}
		prefix, err := netip.ParsePrefix(text)
		if err != nil || !prefix.Addr().Is4() {
			report(indexed("source_ranges", i), "%q is not an IPv4 range such as 192.0.2.0/24", infra.Clip(o.SourceRanges[i]))
		} else if o.SourceRanges[i] = prefix.Masked().String(); slices.Contains(o.SourceRanges[:i], o.SourceRanges[i]) {
			report(indexed("source_ranges", i), "%s is listed twice", o.SourceRanges[i])
		}
	}
}

func (o *Override) validateSessions(report Report, protocol string) {
	switch affinity, known := affinities[strings.ToLower(strings.TrimSpace(o.SessionAffinity))]; {
	case !known:
		report("session_affinity", "%q is not one of none, source_ip, cookie", infra.Clip(o.SessionAffinity))
	case affinity == AffinityCookie && protocol != "http":
		report("session_affinity", "a cookie can be set only on http, and the protocol is %s: use source_ip", infra.Clip(protocol))
	default:
		o.SessionAffinity = affinity
	}
	if o.IdleTimeout = strings.TrimSpace(o.IdleTimeout); o.IdleTimeout == "" {
		return
	}
	switch idle, err := ParseDuration(o.IdleTimeout); {
	case err != nil:
		report("idle_timeout", "%v", err)
	case idle < time.Second || idle > longestIdle:
		report("idle_timeout", "must be between 1s and 24d")
	case protocol == "udp":
		report("idle_timeout", "has no use on udp, which has no connections")
	}
}
