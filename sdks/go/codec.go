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

// unmarshal reads a struct. It goes into nested ones itself, since each call of encoding/json scans all of its input.
func unmarshal(data []byte, v any) error {
	parts, err := split(data, '{')
	value := reflect.ValueOf(v).Elem()
	for i := 0; i < value.NumField() && err == nil; i++ {
		name, _, _ := strings.Cut(value.Type().Field(i).Tag.Get("json"), ",")
		for at := 0; at+1 < len(parts); at += 2 {
			if name != "-" && string(bytes.Trim(parts[at], `"`)) == name {
				if err := decodeField(parts[at+1], value.Field(i).Addr().Interface()); err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
			}
		}
	}
	return err
}

// split gives the items of a JSON array, or the keys and values of an object in turn, without copying or checking them.
func split(data []byte, opening byte) (parts [][]byte, err error) {
	if data = bytes.TrimSpace(data); string(data) == "null" {
		return nil, nil
	}
	for i, start, depth := 1, 1, 0; i < len(data) && data[0] == opening; i++ {
		switch c := data[i]; {
		case c == '"':
			for i++; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
		case c == '{' || c == '[':
			depth++
		case depth > 0 && (c == '}' || c == ']'):
			depth--
		case depth == 0 && (c == '}' || c == ']' || c == ',' || c == ':'):
			if part := bytes.TrimSpace(data[start:i]); len(part) > 0 {
				parts = append(parts, part)
			}
			if start = i + 1; start == len(data) && c != ',' && c != ':' {
				return parts, nil
			}
		}
	}
	return nil, fmt.Errorf("expected JSON that starts with %c and is whole, not %.40q", opening, data)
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
	return v, decodeInto(data, v)
}

func decodeInto(data []byte, v any) error {
	// Calling it directly saves two passes over the text.
	if own, ok := v.(json.Unmarshaler); ok {
		return own.UnmarshalJSON(data)
	}
	return json.Unmarshal(data, v)
}

func decodeList[T any](data []byte, decode func([]byte) (T, error)) ([]T, error) {
	raw, err := split(data, '[')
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

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// merged gives the fields that are set in any of these structs. The last one wins.
func merged[T any](all []T) (out T) {
	for _, each := range all {
		for value, i := reflect.ValueOf(each), 0; i < value.NumField(); i++ {
			if !value.Field(i).IsZero() {
				reflect.ValueOf(&out).Elem().Field(i).Set(value.Field(i))
			}
		}
	}
	return out
}

func newError(code ErrorCode, format string, args ...any) error {
	return classify(SnaffleError{ErrorInfo: ErrorInfo{Code: code, Message: fmt.Sprintf(format, args...)}})
}
