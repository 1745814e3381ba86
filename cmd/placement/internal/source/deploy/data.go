package deploy

import (
	"encoding/base64"
	"encoding/json"
	"regexp"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/amend"
)

// The types that hold values and variables.
var (
	ConfigMap = object.Type{Kind: "ConfigMap"}
	Secret    = object.Type{Kind: "Secret"}
)

// Data returns the entries of a ConfigMap or Secret in the followed object's
// namespace, if it is at hand. An entry that is not is object.Placeholder.
func (j *Job) Data(kind, name string) (entries map[string]string, found bool) {
	candidates := j.Find(object.Type{Kind: kind}, j.Object.Metadata.Namespace, name)
	if name == "" || len(candidates) == 0 {
		return nil, false
	}
	o := amend.Fill(candidates[0])
	if o.Type == Secret {
		o.Secret = object.Marks{}
	}
	j.usedSecrets = j.usedSecrets || o.Secret.Any()
	if j.hidesSecrets {
		o = amend.Disguise(o)
	}
	var fields struct{ Data, StringData map[string]any }
	if json.Unmarshal(o.JSON, &fields) != nil {
		return nil, false
	}
	entries = map[string]string{}
	for i, field := range []map[string]any{fields.Data, fields.StringData} {
		for key, value := range field {
			text, isText := value.(string)
			if !isText && value != nil {
				text = string(amend.Encode(value))
			}
			if o.Type == Secret {
				text = j.reveal(text, i == 0)
			}
			entries[key] = text
		}
	}
	return entries, true
}

// reveal returns an entry of a Secret, unless it is encrypted or must be hidden.
func (j *Job) reveal(text string, isEncoded bool) string {
	if isEncoded {
		decoded, err := base64.StdEncoding.DecodeString(text)
		if text = string(decoded); err != nil {
			return object.Placeholder
		}
	}
	if j.hidesSecrets || cipher.MatchString(text) {
		return object.Placeholder
	}
	j.usedSecrets = true
	return text
}

// SOPS encrypts an entry in place, or a whole file that a generator then takes.
var cipher = regexp.MustCompile(`^ENC\[|^\{\s*"data":\s*"ENC\[`)
