package keyring

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestAKeyIsItsOwnersAndOpensOnlyWhatIsUnaltered(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data", "keys")
	reader := New(dir)
	key, err := New(dir).Add()
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]fs.FileMode{dir: 0o700, filepath.Join(dir, FileName(key.ID)): 0o600} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s is %v (error %v)", path, info, err)
		}
	}
	if printed := fmt.Sprintf("%v %#v", key, key); printed != key.ID+" "+key.ID {
		t.Errorf("it prints as %s", printed)
	}
	sealed := key.Seal([]byte("hunter22"), "here") // a length that leaves base64 no spare bits
	if plain, err := reader.Open(sealed, "here"); string(plain) != "hunter22" || sealed == key.Seal(plain, "here") {
		t.Errorf("%s opens to %q (error %v), or repeats", sealed, plain, err)
	}
	if _, err := reader.Open(sealed, "there"); !errors.Is(err, ErrForged) {
		t.Errorf("in another place: %v", err)
	}
	for i := range len(sealed) {
		for _, altered := range []string{sealed[:i], sealed[:i] + string(sealed[i]^1) + sealed[i+1:]} {
			if _, err := reader.Open(altered, "here"); err == nil {
				t.Errorf("%s opens", altered)
			}
		}
	}

	if err := reader.Remove(key.ID); err != nil {
		t.Fatal(err)
	}
	_, openErr := reader.Open(sealed, "here")
	if _, readErr := reader.Read(key.ID); openErr != nil || !errors.Is(readErr, fs.ErrNotExist) {
		t.Errorf("with its file gone: %v, %v", openErr, readErr)
	}
}
