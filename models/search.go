package models

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"gorm.io/gorm"
	"gorm.io/gorm/clause"
)

const mostTerms = 20

var (
	wholeID = regexp.MustCompile(`[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}`)
	// Fewer digits than these, such as "db" or "10", are in many IDs by chance.
	partOfID  = regexp.MustCompile(`^[0-9a-f-]{6,}$`)
	startOfID = regexp.MustCompile(`^[0-9a-f]{8}[0-9a-f-]*$`)
)

// fold makes texts equal that differ only in letter case or in how their letters are composed.
func fold(text string) string { return cases.Fold().String(norm.NFKC.String(text)) }

// markIDs puts the cloud's IDs in capitals, where no folded word finds them unless it is meant to.
func markIDs(folded string) string { return wholeID.ReplaceAllStringFunc(folded, strings.ToUpper) }

// index works out what a search finds the resource by.
func (r *Resource) index() {
	words := []string{r.Name, fold(r.Description)}
	for key, value := range r.Labels {
		words = append(words, fold(key+"="+value))
	}
	for _, value := range r.Outputs {
		words = append(words, markIDs(fold(value)))
	}
	slices.Sort(words[2:])
	r.Search = strings.Join(words, "\n")
}

// FoundBy returns the description, label or output that has a word of the query which the name lacks, or "".
func (r *Resource) FoundBy(query string) string {
	texts := []string{r.Description}
	for key, value := range r.Labels {
		texts = append(texts, key+"="+value)
	}
	for _, value := range r.Outputs {
		texts = append(texts, value)
	}
	slices.SortFunc(texts, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	for word := range strings.FieldsSeq(fold(query)) {
		i := slices.IndexFunc(texts, func(text string) bool { return strings.Contains(fold(text), word) })
		if i >= 0 && !strings.Contains(r.Name, word) {
			return texts[i]
		}
	}
	return ""
}

// searchWords splits a query, unless that and its labels are too many to look for.
func searchWords(query string, labels []string) ([]string, error) {
	words := strings.Fields(query)
	if len(words)+len(labels) > mostTerms {
		return nil, Invalid("q", "has too many words and labels; the most is %d", mostTerms)
	}
	return words, nil
}

// having is the condition that a resource has a word in its index, or an object whose cloud ID starts with it.
func having(word string) clause.Expression {
	if owners := ownersOf(word); owners != nil {
		return anyOf(havingText(word), gorm.Expr("resources.id IN (?)", owners))
	}
	return havingText(word)
}

func havingText(word string) clause.Expression {
	word = fold(word)
	marked := markIDs(word)
	if partOfID.MatchString(word) {
		marked = strings.ToUpper(word)
	}
	if marked == word {
		return holding("search", word)
	}
	return anyOf(holding("search", word), holding("search", marked))
}

// ownersOf selects the IDs of the resources with an object whose cloud ID starts with the word, or is nil if none can.
func ownersOf(word string) clause.Expression {
	if word = fold(word); !startOfID.MatchString(word) {
		return nil
	}
	// The range is for the index, and holds in any collation.
	return gorm.Expr("SELECT resource_id FROM objects WHERE cloud_id >= ? AND cloud_id < ? AND substr(cloud_id, 1, ?) = ? AND state <> ?",
		word[:8], word[:8]+"z", len(word), word, ObjectGone)
}

// holding is the condition that a column has the text in it. Unlike LIKE, it has no wildcards and
// treats letter case alike on both databases.
func holding(column, text string) clause.Expression {
	return gorm.Expr("replace("+column+", ?, '') <> "+column, text)
}

func anyOf(conditions ...clause.Expression) clause.Expression {
	either := clause.Expr{SQL: "(?" + strings.Repeat(" OR ?", len(conditions)-1) + ")"}
	for _, condition := range conditions {
		either.Vars = append(either.Vars, condition)
	}
	return either
}

// labelled keeps the resources that have all the labels, each "key" or "key=value".
func labelled(query *gorm.DB, labels []string) *gorm.DB {
	for _, label := range labels {
		key, value, exact := strings.Cut(label, "=")
		stored := jsonString(key) + `:"`
		if exact {
			stored = jsonString(key) + ":" + jsonString(value)
		}
		query = query.Where(holding("labels", stored))
	}
	return query
}

func jsonString(text string) string {
	encoded, _ := json.Marshal(text) //nolint:errchkjson // a string always encodes
	return string(encoded)
}
