// Package journal notes each create before it is sent, until Terraform's state is known to hold it.
//
// An apply that is killed loses what it had not yet written to its state. The note is how the next
// one tells its own resource from somebody else's that looks the same.
package journal

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/slipway-portal/slipway/models/spec"
)

// Note is what is known of one create. It holds nothing of the spec but digests.
type Note struct {
	// Nonce is random. It makes the create's idempotency key, and salts the digests.
	Nonce string `json:"nonce"`
	// Sent is a digest of what was asked for.
	Sent string `json:"sent"`
	// ID is that of the resource, once the portal has answered, and Stored a digest of it as it was then.
	ID     string `json:"id,omitempty"`
	Stored string `json:"stored,omitempty"`
}

// Digest stands for plain data in a note.
func (n Note) Digest(data ...any) string { return spec.Hash([]any{n.Nonce, data}) }

// Journal has the notes of one state, about one team of one portal.
type Journal struct{ dir string }

// Open finds the journal in Terraform's data folder. One working directory may serve many states, so
// each backend and workspace has its own.
func Open(portal, team string) Journal {
	data := cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform")
	var settings struct{ Backend json.RawMessage }
	_ = json.Unmarshal(contentOf(filepath.Join(data, "terraform.tfstate")), &settings) // a local state has none
	workspace := cmp.Or(os.Getenv("TF_WORKSPACE"), strings.TrimSpace(string(contentOf(filepath.Join(data, "environment")))), "default")
	here, _ := os.Getwd()
	return Journal{filepath.Join(data, "slipway", spec.Hash([]any{here, settings.Backend, workspace, portal, team}))}
}

func contentOf(path string) []byte {
	content, _ := os.ReadFile(path) //nolint:gosec // in the user's own data folder
	return content
}

func (j Journal) path(name string) string { return filepath.Join(j.dir, filepath.Base(name)+".json") }

// Read returns the note about a resource, or the zero Note.
func (j Journal) Read(name string) (note Note) {
	if json.Unmarshal(contentOf(j.path(name)), &note) != nil {
		return Note{}
	}
	return note
}

// Write replaces the note in one step, so that a kill leaves the old one or the new.
func (j Journal) Write(name string, note Note) error {
	text, err := json.Marshal(note)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(j.dir, 0o700); err != nil {
		return err
	}
	draft := j.path(name) + ".new"
	if err := os.WriteFile(draft, text, 0o600); err != nil {
		return err
	}
	return os.Rename(draft, j.path(name))
}

// Settle drops the note about a resource that has been seen in the state. From then on no create
// may adopt it: that of a replacement would otherwise take what is about to be destroyed.
func (j Journal) Settle(name, id string) error {
	if j.Read(name).ID != id {
		return nil
	}
	if err := os.Remove(j.path(name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
