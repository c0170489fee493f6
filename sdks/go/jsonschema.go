// Derives a JSON Schema from a Go type, as encoding/json would read it.

package snaffle

import (
	"cmp"
	"encoding"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"
)

// SchemaFor gives the JSON Schema of T.
//
// A struct's field is required unless it is a pointer or is tagged omitempty or omitzero. The tags
// `description:"..."` and, on a string, `enum:"a,b"` are passed on to the model.
func SchemaFor[T any]() (json.RawMessage, error) { return schemaOf(reflect.TypeFor[T]()) }

func schemaOf(t reflect.Type) (json.RawMessage, error) {
	d := deriver{open: map[reflect.Type]bool{}, recursive: map[reflect.Type]string{}, defs: object{}}
	schema := d.schema(t)
	if d.err != nil {
		return nil, d.err
	}
	if len(d.defs) > 0 {
		schema["$defs"] = d.defs
	}
	return json.Marshal(schema)
}

type deriver struct {
	open      map[reflect.Type]bool
	recursive map[reflect.Type]string
	defs      object
	err       error
}

// schema writes a type out in place. Only one that holds itself is also put in $defs.
func (d *deriver) schema(t reflect.Type) object {
	if d.open[t] && t.Name() != "" {
		d.recursive[t] = cmp.Or(d.recursive[t], fmt.Sprint("type", len(d.recursive)+1))
		return object{"$ref": "#/$defs/" + d.recursive[t]}
	}
	d.open[t] = true
	schema := d.expand(t)
	delete(d.open, t)
	if name, ok := d.recursive[t]; ok {
		d.defs[name] = maps.Clone(schema)
	}
	return schema
}

func (d *deriver) expand(t reflect.Type) object {
	zero, pointer := reflect.Zero(t), reflect.PointerTo(t)
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
		return object{"type": "string", "format": "date-time"}
	case kind == reflect.Pointer:
		return d.schema(t.Elem())
	case kind == reflect.Interface || pointer.Implements(reflect.TypeFor[json.Unmarshaler]()):
		return object{}
	case zero.CanFloat() || t == reflect.TypeFor[json.Number]():
		return object{"type": "number"}
	case kind == reflect.String || pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return object{"type": "string"}
	case kind == reflect.Bool:
		return object{"type": "boolean"}
	case zero.CanInt():
		return object{"type": "integer"}
	case zero.CanUint():
		return object{"type": "integer", "minimum": 0}
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		return object{"type": "string", "contentEncoding": "base64"}
	case kind == reflect.Slice || kind == reflect.Array:
		return object{"type": "array", "items": d.schema(t.Elem())}
	case kind == reflect.Map:
		return object{"type": "object", "additionalProperties": d.schema(t.Elem())}
	case kind == reflect.Struct:
		return d.structure(t)
	}
	d.err = newError(ErrorCodeConfigError, "%v has no JSON Schema; tag its field `json:\"-\"`", t)
	return object{}
}

func (d *deriver) structure(t reflect.Type) object {
	// Written by hand to keep the fields' order, which is the order in which a model fills them in.
	var properties []string
	required := []string{}
	for _, field := range reflect.VisibleFields(t) {
		tag := field.Tag.Get("json")
		if !field.IsExported() || tag == "-" || flattened(field) || !promoted(t, field) {
			continue
		}
		parts := strings.Split(tag, ",")
		has := func(flag string) bool { return slices.Contains(parts[1:], flag) }
		name, schema := cmp.Or(parts[0], field.Name), d.schema(field.Type)
		if has("string") {
			schema = object{"type": "string"}
		}
		if text := field.Tag.Get("description"); text != "" {
			schema["description"] = text
		}
		if values := field.Tag.Get("enum"); values != "" {
			schema["enum"] = strings.Split(values, ",")
		}
		if field.Type.Kind() != reflect.Pointer && !has("omitempty") && !has("omitzero") {
			required = append(required, name)
		}
		property, _ := json.Marshal(object{name: schema})
		properties = append(properties, string(property[1:len(property)-1]))
	}
	ordered := json.RawMessage("{" + strings.Join(properties, ",") + "}")
	return object{"type": "object", "properties": ordered, "required": required, "additionalProperties": false}
}

// flattened says whether encoding/json puts an embedded struct's fields in its place.
func flattened(field reflect.StructField) bool {
	t := field.Type
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return field.Anonymous && name == "" && t.Kind() == reflect.Struct
}

// promoted says whether every struct between t and a field is flattened.
func promoted(t reflect.Type, field reflect.StructField) bool {
	for depth := 1; depth < len(field.Index); depth++ {
		if !flattened(t.FieldByIndex(field.Index[:depth])) {
			return false
		}
	}
	return true
}
