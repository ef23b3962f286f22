package migrations

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/slipway-portal/slipway/e2e/promised"
)

func TestPromisedMigrationsAreNotEdited(t *testing.T) {
	entries, err := files.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	var digests []string
	for _, entry := range entries {
		script, err := files.ReadFile(entry.Name())
		if err != nil {
			t.Fatal(err)
		}
		for dialect := range spellings {
			digests = append(digests, fmt.Sprintf("%s %s %.8x", entry.Name(), dialect, sha256.Sum256([]byte(spell(string(script), dialect)))))
		}
	}
	promised.Keep(t, "digests", digests)
}
