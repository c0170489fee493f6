// What encoding/json lacks for the wire: absent as against empty, durations in seconds, unions, and secrets.

package snaffle

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"math"
	"reflect"
	"strings"
	"time"
)

// object is a JSON object on its way to the wire.
type object = map[string]any

// fields gives a struct's fields by their wire names. An optional field with the zero value is left out, so a nil slice
// is "not said" and an empty one is "none".
func fields(v any) object {
	out := object{}
	if member, ok := v.(interface{ Type() string }); ok {
		out["type"] = member.Type()
	}
	value := reflect.Indirect(reflect.ValueOf(v))
	for i := range value.NumField() {
		field := value.Field(i)
		name, _, optional := strings.Cut(value.Type().Field(i).Tag.Get("json"), ",")
		switch {
		case name == "-" || optional && field.IsZero():
		case field.Type() == reflect.TypeFor[time.Duration]():
			out[name] = time.Duration(field.Int()).Seconds()
		case field.Kind() == reflect.Slice && field.IsNil():
			out[name] = []any{}
		case field.Kind() == reflect.Map && field.IsNil():
			out[name] = object{}
		default:
			out[name] = field.Interface()
		}
	}
	return out
}

func marshal(v any) ([]byte, error) { return json.Marshal(fields(v)) }

func unmarshal(data []byte, v any) error {
	var raw map[string]json.RawMessage
	if err := json.Unmarshal(data, &raw); err != nil {
		return err
	}
	value := reflect.ValueOf(v).Elem()
	for i := range value.NumField() {
		name, _, _ := strings.Cut(value.Type().Field(i).Tag.Get("json"), ",")
		if data, ok := raw[name]; ok && name != "-" {
			if err := decodeField(data, value.Field(i).Addr().Interface()); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return nil
}

func typeOf(data []byte) (string, error) {
	// The runtime writes the type first, which saves two passes over each event.
	if rest, ok := bytes.CutPrefix(data, []byte(`{"type":"`)); ok {
		if tag, _, _ := bytes.Cut(rest, []byte(`"`)); !bytes.ContainsRune(tag, '\\') {
			return string(tag), nil
		}
	}
	member, err := decodeValue[struct{ Type string }](data)
	return member.Type, err
}

func decodeValue[T any](data []byte) (T, error) {
	v, err := decodePointer[T](data)
	return *v, err
}

func decodePointer[T any](data []byte) (*T, error) {
	v := new(T)
	// Calling it directly saves two passes over the text.
	if own, ok := any(v).(json.Unmarshaler); ok {
		return v, own.UnmarshalJSON(data)
	}
	return v, json.Unmarshal(data, v)
}

func decodeList[T any](data []byte, decode func([]byte) (T, error)) ([]T, error) {
	raw, err := decodeValue[[]json.RawMessage](data)
	list := make([]T, len(raw))
	for i := 0; i < len(raw) && err == nil; i++ {
		list[i], err = decode(raw[i])
	}
	return list, err
}

func decodeSeconds(data []byte) (time.Duration, error) {
	seconds, err := decodeValue[float64](data)
	return time.Duration(math.Round(seconds * float64(time.Second))), err
}

// redact prints the fields of a struct that are set, with a placeholder for each secret.
func redact(f fmt.State, verb rune, v any) {
	value := reflect.ValueOf(v)
	var parts []string
	for i := range value.NumField() {
		switch field := value.Type().Field(i); {
		case value.Field(i).IsZero():
		case field.Tag.Get("secret") != "":
			parts = append(parts, field.Name+":<secret>")
		default:
			parts = append(parts, fmt.Sprintf("%s:"+fmt.FormatString(f, verb), field.Name, value.Field(i).Interface()))
		}
	}
	fmt.Fprintf(f, "{%s}", strings.Join(parts, " "))
}

func logValue(v any) slog.Value { return slog.StringValue(fmt.Sprintf("%+v", v)) }

// Ptr points to a copy of v, for the few options whose zero value is not their default, such as MaxRetries and Rules.
func Ptr[T any](v T) *T { return &v }

func newError(code ErrorCode, format string, args ...any) error {
	return classify(SnaffleError{ErrorInfo: ErrorInfo{Code: code, Message: fmt.Sprintf(format, args...)}})
}
