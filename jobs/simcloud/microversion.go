package simcloud

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

// microversions is the range that a service speaks.
type microversions struct {
	service      string // as the OpenStack-API-Version header names it
	legacyHeader string
	major        int
	min, max     int
}

func (m *microversions) format(minor int) string { return fmt.Sprintf("%d.%d", m.major, minor) }

// negotiate settles the microversion of a call. A service without microversions has a nil range.
func (m *microversions) negotiate(c *call) error {
	if m == nil {
		return nil
	}
	asked, ok := strings.CutPrefix(c.Header.Get("OpenStack-API-Version"), m.service+" ")
	if !ok {
		asked = c.Header.Get(m.legacyHeader)
	}
	switch asked {
	case "":
		c.minor = m.min
	case "latest":
		c.minor = m.max
	default:
		left, right, _ := strings.Cut(asked, ".")
		major, errMajor := strconv.Atoi(left)
		minor, errMinor := strconv.Atoi(right)
		if errMajor != nil || errMinor != nil {
			return badRequest("API Version String %s is of invalid format. Must be of format MajorNum.MinorNum.", asked)
		}
		if major != m.major || minor < m.min || minor > m.max {
			return refuse(http.StatusNotAcceptable, "Version %s is not supported by the API. Minimum is %s and maximum is %s.",
				asked, m.format(m.min), m.format(m.max))
		}
		c.minor = minor
	}
	c.header.Set("OpenStack-API-Version", m.service+" "+m.format(c.minor))
	c.header.Set("Vary", "OpenStack-API-Version")
	if m.legacyHeader != "" {
		c.header.Set(m.legacyHeader, m.format(c.minor))
	}
	return nil
}

// describe is the range's entry in a version document.
func (m *microversions) describe(href string) object {
	return object{
		"id": "v" + m.format(m.min), "status": "CURRENT", "min_version": m.format(m.min), "version": m.format(m.max),
		"updated": "2022-08-31T00:00:00Z", "links": []object{link("self", href)},
	}
}
