package intake

import (
	"encoding/json"
	"strings"
	"testing"
)

// A request may wait for approval across an upgrade, and a field that was renamed would be dropped from it.
func TestAHeldOrderOfAnEarlierReleaseIsRead(t *testing.T) {
	decoder := json.NewDecoder(strings.NewReader(`{
		"Action": "apply", "AllowReplace": true, "RollBack": true, "Keep": true, "Cascade": true, "MustExist": true,
		"Hard": true, "Lines": 1, "Image": "debian", "ExpiresAt": "7d", "Retries": "request",
		"Items": [{
			"Name": "data", "Description": "Data", "Labels": {"a": "b"}, "ExpiresAt": "7d", "Locked": true,
			"Cloud": "cloud", "Region": "region", "Identity": "project", "Import": "id", "SpecOmitted": true, "Under": "shop",
			"Kind": "volume", "Spec": {"size_gb": 1}, "InPortal": true
		}]
	}`))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(new(heldOrder)); err != nil {
		t.Fatal(err)
	}
}
