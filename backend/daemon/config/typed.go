package config

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"heed/backend/api"
)

// ParseValue turns a value as typed on a command line into the JSON that Update takes.
func ParseValue(key, text string) (json.RawMessage, error) {
	var settings api.Settings
	s, err := find(&settings, key)
	if err != nil {
		return nil, err
	}
	if err := s.assign(typedValue(s.field.Kind(), text)); err != nil {
		return nil, invalid(key, strconv.Quote(text), err)
	}
	if err := checkAgents(settings.HooksExcept); err != nil {
		return nil, err
	}
	return json.Marshal(s.field.Interface())
}

func typedValue(kind reflect.Kind, text string) any {
	isGroupedNumber := kind == reflect.Int && groupedDigits().MatchString(text)
	if kind == reflect.String || isGroupedNumber {
		return text
	}
	if kind == reflect.Bool {
		switch strings.ToLower(text) {
		case "true", "on", "yes", "1":
			return true
		case "false", "off", "no", "0":
			return false
		}
	}
	var value any
	if json.Unmarshal([]byte(text), &value) == nil {
		return value
	}
	if doc, err := parse("value = " + text); err == nil {
		return doc.values["value"]
	}
	if kind != reflect.Slice {
		return text
	}
	var items []any
	for item := range strings.FieldsSeq(strings.ReplaceAll(strings.Trim(text, "[]"), ",", " ")) {
		items = append(items, item)
	}
	return items
}
