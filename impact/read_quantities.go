package impact

import (
	"fmt"
	"strings"

	"github.com/placement/placement/internal/syntax"
)

// amountFields are the fields of our kinds that hold a quantity, or a map of them.
var amountFields = map[string]bool{
	"requests": true, "limits": true, "overhead": true, "podFixed": true, "capacity": true,
	"allocatable": true, "allocatedResources": true, "sizeLimit": true, "divisor": true,
}

// checkExponents refuses a quantity such as 1e-2000000000 in the content of an object,
// since apimachinery would work out every digit.
func checkExponents(content any, isAmount bool) error {
	switch content := content.(type) {
	case string:
		if at := strings.LastIndexAny(content, "eE"); isAmount && at >= 0 {
			if digits := strings.TrimLeft(strings.TrimSpace(content[at+1:]), "+-0"); len(digits) > 3 && strings.Trim(digits, "0123456789") == "" {
				return fmt.Errorf("the amount %s is out of range", syntax.Show(content))
			}
		}
	case []any:
		for _, item := range content {
			if err := checkExponents(item, false); err != nil {
				return err
			}
		}
	case map[string]any:
		var first error // by its text, so that it is the same on each run
		for key, value := range content {
			if err := checkExponents(value, isAmount || amountFields[key]); err != nil && (first == nil || err.Error() < first.Error()) {
				first = err
			}
		}
		return first
	}
	return nil
}
