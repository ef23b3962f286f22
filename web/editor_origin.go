package web

import (
	"cmp"
	"net/http"
	"strconv"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models/spec"
)

// originFields are those that a link to a new resource's form may fill in.
var originFields = map[spec.Kind][]string{
	spec.KindServer: {"image", "boot_volume"}, spec.KindPool: {"image"}, spec.KindVolume: {"image", "snapshot"}, spec.KindSnapshot: {"source"},
}

// followOrigin starts a form from the team's resource that its link names, and in that one's region and project.
func (e *editor) followOrigin(v *visit) error {
	const longestStem = 44
	if e.stored != nil || v.Request.Method == http.MethodPost {
		return nil
	}
	for _, name := range originFields[e.kind] {
		if spec.CheckName(v.Query(name)) != nil {
			continue
		}
		e.Set(name, v.Query(name))
		found, err := v.db.ResourcesNamed(v.team.ID, []string{v.Query(name)})
		if err != nil || len(found) == 0 {
			return err
		}
		origin := found[0]
		e.Set("location", location(origin.Cloud, origin.Region))
		e.Set("identity", cmp.Or(origin.Identity, intake.PortalProject))
		if e.kind == spec.KindSnapshot {
			e.Set("name", origin.Name[:min(len(origin.Name), longestStem)]+"-"+nowIn(v.ctx).Format(time.DateOnly))
		} else if snapshot, ok := origin.Spec.(*spec.Snapshot); ok && name == "snapshot" {
			e.Set("name", snapshot.Source[:min(len(snapshot.Source), longestStem)]+"-restored")
		}
		if least, _ := strconv.Atoi(origin.Outputs["min_disk_gb"]); e.kind == spec.KindVolume && (name == "snapshot" || least > usualVolumeGB) {
			e.Set("size_gb", strconv.Itoa(cmp.Or(least, usualVolumeGB)))
		}
	}
	return nil
}

// followsAnother reports whether the resource goes where the one that it names is, so that the form offers no place.
func (e *editor) followsAnother() bool {
	return e.kind == spec.KindCredential || e.kind == spec.KindSnapshot
}
