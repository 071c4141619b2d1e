package text

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestLine(t *testing.T) {
	for given, want := range map[string]string{
		"":                     "",
		" \n a \t\x00 b\r\n":   "a b",
		"a\u202eb\u0085c\x7fd": "a b c d",
		"bad \xff":             "bad \ufffd",
		"12345678":             "12345678",
		"12345678 \n":          "12345678",
		"123456789":            "1234567…",
		"世界世界世界世界世":            "世界世界世界世…",
	} {
		if got := Line(given, 8); got != want {
			t.Errorf("Line(%q) = %q, want %q", given, got, want)
		}
	}
}

func TestLineDoesNotCopyALongText(t *testing.T) {
	long := strings.Repeat("word ", 1<<20)
	if allocations := testing.AllocsPerRun(1, func() { Line(long, 80) }); allocations > 10 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestFilters(t *testing.T) {
	const unsafe = "a\x1b[1m  b\tc\nd\u009b"
	for _, c := range []struct{ name, got, want string }{
		{"Printable", Printable(unsafe), "a[1m  bcd"},
		{"PrintableLines", PrintableLines(unsafe), "a[1m  b\tc\nd"},
		{"Flat", Flat(unsafe), "a[1m  b c d"},
		{"Unbox", Unbox("│\u00a0a │ b | █"), "a │ b"},
		{"Squeeze", Squeeze("│ cafe\u0301 │\n│ au\u200b lait │"), "cafeaulait"},
	} {
		if c.got != c.want {
			t.Errorf("%s gave %q, want %q", c.name, c.got, c.want)
		}
	}
}

func FuzzLine(f *testing.F) {
	f.Add("a\x1b b\xff\n", uint8(3))
	f.Fuzz(func(t *testing.T, given string, size uint8) {
		limit := int(size) + 1
		line := Line(given, limit)
		if !utf8.ValidString(line) || strings.ContainsFunc(line, unicode.IsControl) {
			t.Errorf("%q is not printable", line)
		}
		if utf8.RuneCountInString(line) > limit {
			t.Errorf("%q is longer than %d", line, limit)
		}
		if again := Line(line, limit); again != line {
			t.Errorf("%q became %q", line, again)
		}
	})
}
