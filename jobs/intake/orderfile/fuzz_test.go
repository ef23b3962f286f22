package orderfile_test

import (
	"encoding/binary"
	"testing"
	"unicode/utf8"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/orderfile"
	"github.com/slipway-portal/slipway/models"
)

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		cleanYAML, cleanJSON, inUTF16("\ufeff"+cleanYAML, binary.LittleEndian),
		"action: delete\n---\nname: a\n---\n- name: b",
		"- &a {kind: server, labels: {a: b}, spec: &s {volumes: [a], public_ip: yes}}\n- {<<: [*a], spec: {<<: *s}}",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		many, manyErr := readFile(data)
		one, oneErr := orderfile.ReadOne(data, "a")
		if manyErr == nil {
			manyErr = many.Locate(many.Order.Faults.Err())
			if len(many.Order.Items) > intake.MaxItems {
				t.Errorf("%d resources", len(many.Order.Items))
			}
		}
		if oneErr == nil {
			oneErr = one.Locate(one.Order.Faults.Err())
			if len(one.Order.Items) != 1 || one.Order.Items[0].Name != "a" || one.Order.Action != models.ActionApply {
				t.Errorf("the order is not for the one resource: %+v", one.Order)
			}
		}
		for _, err := range []error{manyErr, oneErr} {
			if err != nil && (models.CodeOf(err) == "" || !utf8.ValidString(err.Error())) {
				t.Errorf("not a refusal that can be shown: %q", err)
			}
		}
	})
}
