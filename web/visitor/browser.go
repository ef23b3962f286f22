package visitor

import (
	"cmp"
	"net/http"
	"strings"
)

// Each names those after it too, so the order counts.
var (
	browsers = [][2]string{
		{"Edg", "Edge"}, {"OPR/", "Opera"}, {"Firefox/", "Firefox"}, {"FxiOS/", "Firefox"}, {"Chrome/", "Chrome"}, {"CriOS/", "Chrome"}, {"Safari/", "Safari"},
	}
	systems = [][2]string{
		{"Android", "Android"}, {"iPhone", "iOS"}, {"iPad", "iPadOS"}, {"CrOS", "ChromeOS"}, {"Windows", "Windows"}, {"Mac OS", "macOS"}, {"Linux", "Linux"},
	}
)

// Browser is what the request says that it came from, such as "Firefox on Linux".
func Browser(r *http.Request) string {
	first := func(signs [][2]string) string {
		for _, sign := range signs {
			if strings.Contains(r.UserAgent(), sign[0]) {
				return sign[1]
			}
		}
		return ""
	}
	return strings.TrimSuffix(cmp.Or(first(browsers), "An unknown browser")+" on "+first(systems), " on ")
}
