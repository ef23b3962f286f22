package infra

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

const lastVLAN = 4094

var vlanRange = regexp.MustCompile(`^([^\s:,]{1,64}):(\d{1,9})(?:[-:](\d{1,9}))?$`)

// Segment is one VLAN of one physical network.
type Segment struct {
	Physnet string `json:"physnet"`
	VLAN    int    `json:"vlan"`
}

func (s Segment) String() string { return fmt.Sprintf("%s:%d", s.Physnet, s.VLAN) }

// VLANRange is VLANs that the operator has set aside for Slipway, First and Last included.
type VLANRange struct {
	Physnet     string
	First, Last int
}

// ParseVLANRange reads "physnet1:100-199", or Neutron's own "physnet1:100:199".
func ParseVLANRange(text string) (VLANRange, error) {
	match := vlanRange.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return VLANRange{}, fmt.Errorf("%q is not a range such as physnet1:100-199", Clip(text))
	}
	r := VLANRange{Physnet: match[1]}
	r.First, _ = strconv.Atoi(match[2])
	if r.Last = r.First; match[3] != "" {
		r.Last, _ = strconv.Atoi(match[3])
	}
	switch {
	case min(r.First, r.Last) < 1 || max(r.First, r.Last) > lastVLAN:
		return r, fmt.Errorf("%q is outside 1-%d", text, lastVLAN)
	case r.First > r.Last:
		return r, fmt.Errorf("%q runs backwards; did you mean %s?", text, VLANRange{r.Physnet, r.Last, r.First})
	}
	return r, nil
}

func (r VLANRange) String() string { return fmt.Sprintf("%s:%d-%d", r.Physnet, r.First, r.Last) }

// Contains reports whether the segment is in the range.
func (r VLANRange) Contains(s Segment) bool {
	return s.Physnet == r.Physnet && r.First <= s.VLAN && s.VLAN <= r.Last
}

// Size is how many VLANs the range has.
func (r VLANRange) Size() int { return r.Last - r.First + 1 }
