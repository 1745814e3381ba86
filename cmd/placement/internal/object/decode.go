package object

import (
	"errors"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

var (
	lenient  = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	decoding = json.JoinOptions(lenient, json.WithUnmarshalers(json.UnmarshalFunc(decodeQuantity)))

	longExponent = regexp.MustCompile(`[eE][-+]?\d{4}`)
)

// decodeQuantity refuses an exponent that would take minutes to work out.
func decodeQuantity(text []byte, q *resource.Quantity) error {
	if longExponent.Match(text) {
		return resource.ErrNumeric
	}
	return q.UnmarshalJSON(text)
}

// A fieldError is what is wrong with the value of a field.
type fieldError struct {
	at      jsontext.Pointer
	message string
}

func (e *fieldError) Error() string {
	return strings.TrimPrefix(fieldOf(e.at)+": ", ": ") + e.message
}

// Decode reads JSON as the API server does: names are case-sensitive, and unknown
// fields are left out. An error names the field and never its value, as in
// "spec.containers[0].name: want text, not a number".
func Decode(data []byte, into any) error {
	err := json.Unmarshal(data, into, decoding)
	if errors.Is(err, strconv.ErrSyntax) { // kubectl sends 3.0 as 3
		if whole, bad := jsontext.AppendFormat(nil, data, lenient, jsontext.CanonicalizeRawFloats(true)); bad == nil {
			err = json.Unmarshal(whole, into, decoding)
		}
	}
	if err == nil {
		return nil
	}
	wrong, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return errors.New("it is not valid JSON")
	}
	if inner, ok := errors.AsType[*fieldError](wrong.Err); ok { // of a type that calls Decode itself
		return &fieldError{wrong.JSONPointer + inner.at, inner.message}
	}
	message := "it is not valid"
	if want, got := wanted(wrong.GoType), kindNames[wrong.JSONKind]; want != "" && want != got && got != "" && wrong.Err == nil {
		message = "want " + want + ", not " + got
	} else if want != "" {
		message = "want " + want
	}
	return &fieldError{wrong.JSONPointer, message}
}

var kindNames = map[jsontext.Kind]string{
	jsontext.KindString: "text", jsontext.KindNumber: "a number", jsontext.KindTrue: "true or false", jsontext.KindFalse: "true or false",
	jsontext.KindBeginObject: "a map", jsontext.KindBeginArray: "a list",
}

func wanted(t reflect.Type) string {
	switch t {
	case nil:
		return ""
	case reflect.TypeFor[resource.Quantity]():
		return "a quantity, such as 500m or 2Gi"
	case reflect.TypeFor[intstr.IntOrString]():
		return "a whole number or text"
	case reflect.TypeFor[metav1.Time]():
		return "a time, such as 2006-01-02T15:04:05Z"
	case reflect.TypeFor[metav1.Duration]():
		return "a duration, such as 30m"
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Pointer:
		return wanted(t.Elem())
	case t.Kind() == reflect.String:
		return "text"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case zero.CanInt(), zero.CanUint():
		return "a whole number"
	case zero.CanFloat():
		return "a number"
	case t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return "text in base64"
	case t.Kind() == reflect.Slice:
		return "a list"
	case t.Kind() == reflect.Map, t.Kind() == reflect.Struct:
		return "a map"
	}
	return ""
}

func fieldOf(pointer jsontext.Pointer) string {
	var field strings.Builder
	for step := range pointer.Tokens() {
		if step != "" && strings.Trim(step, "0123456789") == "" {
			field.WriteString("[" + step + "]")
		} else {
			field.WriteString("." + step)
		}
	}
	return strings.TrimPrefix(field.String(), ".")
}
