package datafile

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/unicode/norm"
)

// Files that were joined have a byte order mark at the start of each part.
var lineEnds = strings.NewReplacer("\r\n\ufeff", "\n", "\n\ufeff", "\n", "\r\n", "\n", "\r", "\n")

// plainText returns the file in UTF-8 with Unix line ends, and without the marks that editors add.
func plainText(data []byte) (string, error) {
	if wide, unit := wideEncoding(data); wide != nil {
		decoded, err := wide.NewDecoder().Bytes(data)
		if err != nil || len(data)%unit != 0 {
			return "", Unreadable(0, "starts as UTF-%d but does not end as it; save it as UTF-8", 8*unit)
		}
		data = decoded
	}
	// DOS tools end a file with Ctrl-Z.
	text := lineEnds.Replace(strings.TrimRight(strings.TrimLeft(string(data), "\ufeff"), "\x1a"))
	for i, r := range text {
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)):
			return "", Unreadable(lineAt(text, i), "is not text in UTF-8 or UTF-16; save it as UTF-8")
		case r < ' ' && r != '\n' && r != '\t':
			return "", Unreadable(lineAt(text, i), "holds the control character %U; remove it", r)
		}
	}
	return text, nil
}

// wideEncoding recognizes UTF-16 and UTF-32, and returns the size of their unit. As YAML does, it
// relies on a file starting with a byte order mark or an ASCII character.
func wideEncoding(data []byte) (wide encoding.Encoding, unit int) {
	switch {
	case len(data) < 4:
		return nil, 1
	case data[0] == 0 && data[1] == 0:
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM), 4
	case data[2] == 0 && data[3] == 0:
		return utf32.UTF32(utf32.LittleEndian, utf32.UseBOM), 4
	case data[0] == 0 || bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM), 2
	case data[1] == 0 || bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), 2
	default:
		return nil, 1
	}
}

// Tidy makes texts that look the same equal: macOS writes an accent apart from its letter.
func Tidy(text string) string { return norm.NFC.String(strings.Trim(text, " \t\r\n")) }

func lineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(offset, len(text))], "\n")
}
