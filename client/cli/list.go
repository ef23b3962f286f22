package cli

import "iter"

// upTo reads the start of a list, or all of it if most is 0.
func upTo[T any](most uint, list iter.Seq2[T, error]) (first []T, err error) {
	for item, err := range list {
		if err != nil {
			return nil, err
		}
		if first = append(first, item); uint(len(first)) == most {
			break
		}
	}
	return first, nil
}

// list prints a table, or a note if it has no rows.
func (s *session) list(ifEmpty string, heading []string, rows [][]string) {
	if len(rows) == 0 {
		s.notes.line("%s", ifEmpty)
		return
	}
	s.out.table("", append([][]string{heading}, rows...))
}
