package provenance

import (
	"slices"
	"strings"

	"github.com/pawl/pawl/cmd/internal/guard/destination"
	"github.com/pawl/pawl/cmd/internal/guard/safejson"
)

// A record holds the fields of one file, note or task, by their plainKey.
type record map[string]safejson.Value

var (
	idFields     = []string{"id", "fileid", "documentid", "docid", "noteid", "taskid"}
	nameFields   = []string{"name", "filename", "title"}
	readerFields = []string{"sharedwith", "collaborators"}
	ownFields    = []string{"ownedbyme", "isowner"}
)

func plainKey(key string) string { return strings.ToLower(strings.ReplaceAll(key, "_", "")) }

// first returns the first of the fields that the record has.
func (r record) first(fields ...string) safejson.Value {
	for _, field := range fields {
		if value := r[field]; value != nil {
			return value
		}
	}
	return nil
}

func (r record) id() string {
	id := r.first(idFields...)
	if id.Kind() == safejson.Number {
		return string(id)
	}
	return id.Text()
}

func (r record) name() string { return destination.Lower(r.first(nameFields...).Text()) }

func (r record) showsSharing() bool {
	for field, value := range r {
		switch {
		case strings.Contains(field, "shared"), strings.Contains(field, "public"), slices.Contains(readerFields, field):
			if isSet(value) {
				return true
			}
		case slices.Contains(ownFields, field) && !value.IsTrue(),
			field == "visibility" && !strings.EqualFold(value.Text(), "private"),
			field == "permissions" && len(slices.Collect(value.Elements())) > 1:
			return true
		}
	}
	return false
}

// deniesSharing needs more than a missing field. An empty list of readers leaves out the owner, who may be the attacker.
func (r record) deniesSharing() bool {
	isOwn := r.first(ownFields...).IsTrue() || r.first("owner", "owners", "ownerid", "owneremail", "ownedby", "createdby", "author") == nil
	readers := r.first(readerFields...).Kind()
	return string(r.first("shared", "isshared")) == "false" || isOwn && (readers == safejson.Array || readers == safejson.Object)
}

// isSet reports whether a value is more than false, null, zero or empty.
func isSet(value safejson.Value) bool {
	return !slices.Contains([]string{"", "false", "null", "0"}, strings.Trim(string(value), "[]{}\" \t\r\n"))
}
