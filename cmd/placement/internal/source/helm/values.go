package helm

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/strvals"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/placement/placement/cmd/placement/internal/object"
	"github.com/placement/placement/cmd/placement/internal/source/amend"
	"github.com/placement/placement/cmd/placement/internal/source/limit"
)

// Values are a release's values, merged in the order of the calls. The zero value has none.
type Values struct {
	Tree  map[string]any
	Doubt amend.Doubt // what the values that are not at hand may do
}

var (
	notAtHand = regexp.MustCompile(object.Placeholder + `|\$\{[^}]*}|ENC\[`)

	// A line that a template would turn into any number of values.
	placeholderLine = regexp.MustCompile(`(?m)^[ \t]*"?(` + object.Placeholder + `|\$\{.*}|\{\{.*}})"?[ \t\r]*$`)
)

// Merge merges a file of values, in YAML or JSON, as --values does.
func (v *Values) Merge(text []byte) error {
	if err := limit.Aliases(text); err != nil {
		return err
	}
	tree, err := loader.LoadValues(bytes.NewReader(text))
	if err != nil && placeholderLine.Match(text) {
		v.Miss(amend.MayOverride)
		tree, err = loader.LoadValues(bytes.NewReader(placeholderLine.ReplaceAll(text, nil)))
	}
	if err == nil {
		v.Tree = loader.MergeMaps(v.Tree, tree)
	}
	return err
}

// Miss records that some values are not at hand.
func (v *Values) Miss(d amend.Doubt) { v.Doubt = max(v.Doubt, d) }

// AreIncomplete reports whether some values are missing or stand for others.
func (v *Values) AreIncomplete() bool {
	return v.Doubt != amend.NoDoubt || notAtHand.Match(amend.Encode(v.Tree))
}

// A Setter reads the text of one value.
type Setter func(assignment string, tree map[string]any) error

// The setters of --set, --set-string and --set-literal.
var (
	Typed   Setter = strvals.ParseInto
	String  Setter = strvals.ParseIntoString
	Literal Setter = strvals.ParseLiteralInto
)

// Set sets the value at a path such as "a.b[0]". Its error does not quote the value.
func (v *Values) Set(set Setter, path, text string) error {
	if notAtHand.MatchString(path) {
		v.Miss(amend.MayOverride)
		return nil
	}
	if v.Tree == nil {
		v.Tree = map[string]any{}
	}
	if set(path+"="+text, v.Tree) != nil {
		return fmt.Errorf("%s: %w", path, errSet)
	}
	return nil
}

var errSet = errors.New("it cannot be set; a comma in its value needs a backslash, and its path must fit the other values")

func clone(tree map[string]any) map[string]any {
	if tree == nil {
		return map[string]any{}
	}
	return runtime.DeepCopyJSON(tree)
}
