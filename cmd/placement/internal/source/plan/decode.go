package plan

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/placement/placement/cmd/placement/internal/object"
)

const (
	maxSize = 1 << 30
	advice  = `run "terraform plan -out=tfplan", then "terraform show -json tfplan > plan.json", or the same with tofu`
)

// printed holds the parts of a plan that are read, and the fields that tell one from
// Terraform's other output.
type printed struct {
	FormatVersion string           `json:"format_version"`
	Changes       []resourceChange `json:"resource_changes"`
	Deferred      []struct {
		Change instance `json:"resource_change"`
	} `json:"deferred_changes"`
	PriorState struct {
		Values struct {
			Root stateModule `json:"root_module"`
		} `json:"values"`
	} `json:"prior_state"`
	Configuration struct {
		Root configModule `json:"root_module"`
	} `json:"configuration"`
	PlannedValues *struct{} `json:"planned_values"`
	Errored       bool      `json:"errored"`

	Values  *struct{} `json:"values"`  // of a state that was shown
	Lineage string    `json:"lineage"` // of a state file
	Level   string    `json:"@level"`  // of a line that "plan -json" logs
}

func (p *printed) isPlan() bool { return p.PlannedValues != nil || p.Changes != nil }

type instance struct {
	Address string         `json:"address"`
	Mode    string         `json:"mode"`
	Type    string         `json:"type"`
	Name    string         `json:"name"`
	Index   jsontext.Value `json:"index"`
}

type resourceChange struct {
	instance
	PreviousAddress string `json:"previous_address"`
	Module          string `json:"module_address"`
	Deposed         string `json:"deposed"`
	Change          *struct {
		Actions         []string       `json:"actions"`
		Before          jsontext.Value `json:"before"`
		After           jsontext.Value `json:"after"`
		AfterUnknown    any            `json:"after_unknown"`
		BeforeSensitive any            `json:"before_sensitive"`
		AfterSensitive  any            `json:"after_sensitive"`
	} `json:"change"`
}

type stateModule struct {
	Address   string `json:"address"`
	Resources []struct {
		instance
		Deposed   string         `json:"deposed_key"`
		Values    jsontext.Value `json:"values"`
		Sensitive any            `json:"sensitive_values"`
	} `json:"resources"`
	Children []stateModule `json:"child_modules"`
}

func (i instance) resource(module, deposed string) *object.Resource {
	return &object.Resource{Address: i.Address, IsData: i.Mode == "data", Module: module, Name: i.Name, Index: string(i.Index), Deposed: deposed}
}

func (i instance) object(sides object.Sides, values jsontext.Value, unknown, sensitive any) *version {
	if len(values) == 0 {
		values = jsontext.Value("null")
	}
	return &version{object.Object{
		Type: object.Type{Group: object.Terraform, Kind: i.Type}, Metadata: object.Metadata{Name: i.Name}, JSON: values,
		Origin: object.Origin{File: i.Address}, Input: object.FromPlan, Sides: sides, Unknown: marksOf(unknown), Secret: marksOf(sensitive),
	}}
}

// marksOf reads a value that has the shape of a resource, with true at the parts that are marked.
func marksOf(data any) (m object.Marks) {
	switch data := data.(type) {
	case bool:
		m.Whole = data
	case []any:
		for i, entry := range data {
			m.Set(marksOf(entry), strconv.Itoa(i))
		}
	case map[string]any:
		for key, value := range data {
			m.Set(marksOf(value), key)
		}
	}
	return m
}

var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

func unmarshal(data []byte, v any) error { return json.Unmarshal(data, v, lenient) }

func decode(r io.Reader) (*printed, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxSize+1))
	switch {
	case err != nil:
		return nil, err
	case len(text) > maxSize:
		return nil, errors.New("it is larger than 1 GiB")
	case len(bytes.TrimSpace(text)) == 0:
		return nil, errors.New("it is empty; did the command that writes it fail?")
	case bytes.HasPrefix(text, []byte("PK\x03\x04")):
		return nil, errors.New(`it is a binary plan; run "terraform show -json" or "tofu show -json" on it, and give what that prints`)
	}
	p, err := find(text)
	switch {
	case err != nil:
		return nil, err
	case p.Errored:
		return nil, errors.New(`the plan errored, so it may lack changes; fix what "terraform plan" reports, and ` + advice)
	case !strings.HasPrefix(p.FormatVersion, "1.") && !strings.HasPrefix(p.FormatVersion, "0."):
		return nil, fmt.Errorf("unsupported plan format version %q; want one below 2", p.FormatVersion)
	}
	return p, nil
}

// find returns the one plan among the lines that a wrapper, such as setup-terraform
// or Terragrunt, prints around it.
func find(text []byte) (found *printed, err error) {
	const opening = `{"format_version"` // a log may have it after a prefix
	instead, fault := "it is not a plan in JSON", ""
	for rest := text; len(rest) > 0; {
		line, next, _ := bytes.Cut(rest, []byte("\n"))
		start := bytes.Index(line, []byte(opening))
		if bytes.HasPrefix(bytes.TrimLeft(line, " \t"), []byte("{")) {
			start = 0
		}
		// With debugging on, setup-terraform prints the output again.
		if start < 0 || bytes.HasPrefix(line, []byte("::")) {
			rest = next
			continue
		}
		p, d := &printed{}, jsontext.NewDecoder(bytes.NewBuffer(rest[start:]), lenient)
		err := json.UnmarshalDecode(d, p)
		end := start + int(d.InputOffset())
		switch {
		case err != nil && (p.FormatVersion != "" || p.isPlan()):
			return nil, fmt.Errorf("it is not a plan in JSON (%s); %s", describe(err), advice)
		case err != nil:
			fault, end = " ("+describe(err)+")", max(end, len(line))
		case p.Values != nil || p.Lineage != "":
			instead = "it is a state, not a plan"
		case p.Level != "":
			instead = `it is the log of "plan -json", which lacks the values`
		case !p.isPlan():
			instead = "it is not a plan"
		case found != nil:
			return nil, errors.New("it holds several plans; review one at a time")
		default:
			found = p
		}
		rest = rest[end:]
	}
	if found == nil {
		return nil, errors.New(instead + fault + "; " + advice)
	}
	return found, nil
}

// describe words a decoder's error, whose own text may quote a sensitive key or value.
func describe(err error) string {
	var wrong *json.SemanticError
	var broken *jsontext.SyntacticError
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "it is cut short"
	case errors.As(err, &broken):
		return fmt.Sprintf("it is broken %d bytes after its start", broken.ByteOffset)
	case errors.As(err, &wrong):
		return fmt.Sprintf("%s has the wrong type", wrong.JSONPointer)
	}
	return "it cannot be decoded"
}
