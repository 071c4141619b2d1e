// Command gentypes writes the frontend's copy of the wire types. It knows only
// the forms that package api uses, and fails on any other.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path/filepath"
	"reflect"
	"strings"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: gentypes GO_FOLDER TYPESCRIPT_FILE")
	}
	text, err := generate(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(os.Args[2], []byte(text), 0o644); err != nil {
		log.Fatal(err)
	}
}

type generator struct {
	out    strings.Builder
	unions map[string][]string
	// literals holds the value of each constant, as it is written in both languages.
	literals    map[string]string
	unsupported []string
}

func generate(folder string) (string, error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*.go"))
	if err != nil {
		return "", err
	}
	g := generator{unions: map[string][]string{}, literals: map[string]string{}}
	g.out.WriteString("// Code generated from backend/api by `go generate ./backend/api`. DO NOT EDIT.\n\n")
	declarations := map[token.Token][]*ast.GenDecl{}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return "", err
		}
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); ok {
				declarations[group.Tok] = append(declarations[group.Tok], group)
			}
		}
	}
	for _, group := range declarations[token.CONST] {
		g.noteLiterals(group)
	}
	for _, group := range declarations[token.CONST] {
		g.constants(group)
	}
	for _, decl := range declarations[token.TYPE] {
		g.declaration(decl)
	}
	for _, decl := range declarations[token.VAR] {
		g.table(decl)
	}
	if len(g.unsupported) > 0 {
		return "", fmt.Errorf("no TypeScript form for %v", g.unsupported)
	}
	return g.out.String(), nil
}

func (g *generator) noteLiterals(group *ast.GenDecl) {
	for _, spec := range group.Specs {
		constant := spec.(*ast.ValueSpec)
		if literal, ok := constant.Values[0].(*ast.BasicLit); ok {
			g.literals[constant.Names[0].Name] = literal.Value
		}
	}
}

// constants writes untyped constants, and gathers typed ones into their type's union.
func (g *generator) constants(group *ast.GenDecl) {
	for _, spec := range group.Specs {
		constant := spec.(*ast.ValueSpec)
		name := constant.Names[0].Name
		value := g.value(constant.Values[0])
		g.literals[name] = value
		if constant.Type != nil {
			union := g.typeName(constant.Type)
			g.unions[union] = append(g.unions[union], value)
			continue
		}
		g.comment("", constant.Doc)
		fmt.Fprintf(&g.out, "export const %s = %s;\n", name, value)
	}
}

// value writes out a literal, or the constant that expr names.
func (g *generator) value(expr ast.Expr) string {
	switch v := expr.(type) {
	case *ast.BasicLit:
		return v.Value
	case *ast.Ident:
		if literal, ok := g.literals[v.Name]; ok {
			return literal
		}
	}
	g.unsupported = append(g.unsupported, fmt.Sprint(expr))
	return ""
}

// table writes a variable that lists structs. A field's JSON name must be its Go name in lower case.
// Other variables, such as errors, are not the page's concern.
func (g *generator) table(decl *ast.GenDecl) {
	variable := decl.Specs[0].(*ast.ValueSpec)
	rows, ok := variable.Values[0].(*ast.CompositeLit)
	if !ok || !variable.Names[0].IsExported() {
		return
	}
	g.out.WriteString("\n")
	g.comment("", decl.Doc)
	fmt.Fprintf(&g.out, "export const %s: readonly %s = [\n", variable.Names[0], g.typeName(rows.Type))
	for _, row := range rows.Elts {
		var fields []string
		for _, element := range row.(*ast.CompositeLit).Elts {
			field := element.(*ast.KeyValueExpr)
			fields = append(fields, strings.ToLower(fmt.Sprint(field.Key))+": "+g.value(field.Value))
		}
		fmt.Fprintf(&g.out, "  { %s },\n", strings.Join(fields, ", "))
	}
	g.out.WriteString("];\n")
}

func (g *generator) declaration(decl *ast.GenDecl) {
	spec := decl.Specs[0].(*ast.TypeSpec)
	g.out.WriteString("\n")
	g.comment("", decl.Doc)
	if spec.Assign.IsValid() {
		fmt.Fprintf(&g.out, "export type %s = %s;\n", spec.Name, g.typeName(spec.Type))
		return
	}
	record, ok := spec.Type.(*ast.StructType)
	if !ok {
		fmt.Fprintf(&g.out, "export type %s = %s;\n", spec.Name, strings.Join(g.unions[spec.Name.Name], " | "))
		return
	}
	fields, extends := record.Fields.List, ""
	if len(fields[0].Names) == 0 {
		fields, extends = fields[1:], " extends "+g.typeName(fields[0].Type)
	}
	fmt.Fprintf(&g.out, "export interface %s%s {\n", spec.Name, extends)
	for _, field := range fields {
		name, options, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
		if options == "omitempty" || options == "omitzero" {
			name += "?"
		}
		g.comment("  ", field.Doc)
		fmt.Fprintf(&g.out, "  %s: %s;\n", name, g.typeName(field.Type))
	}
	g.out.WriteString("}\n")
}

func (g *generator) typeName(expr ast.Expr) string {
	switch t := expr.(type) {
	case *ast.Ident:
		switch t.Name {
		case "bool":
			return "boolean"
		case "int", "int64", "float64":
			return "number"
		}
		return t.Name
	case *ast.StarExpr:
		return g.typeName(t.X)
	case *ast.ArrayType:
		if element, isName := t.Elt.(*ast.Ident); isName && element.Name == "byte" {
			return "string" // in base64
		}
		return g.typeName(t.Elt) + "[]"
	case *ast.MapType:
		return "Record<string, " + g.typeName(t.Value) + ">"
	case *ast.SelectorExpr:
		if t.Sel.Name == "Time" {
			return "string"
		}
	}
	g.unsupported = append(g.unsupported, fmt.Sprint(expr))
	return ""
}

func (g *generator) comment(indent string, doc *ast.CommentGroup) {
	if text := strings.Join(strings.Fields(doc.Text()), " "); text != "" {
		fmt.Fprintf(&g.out, "%s/** %s */\n", indent, text)
	}
}
