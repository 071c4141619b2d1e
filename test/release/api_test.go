package release

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

// publicPackages are the ones that other programs may import.
var publicPackages = []string{"heed/backend/api", "heed/backend/api/client"}

func TestTheReleasesExportedNamesKeepTheirTypes(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release, current build) {
		promised := exportedNames(t, release.source)
		if promised["api.Terminal.ID"] == "" || promised["client.Client.Terminals"] == "" {
			t.Fatalf("the list of names is incomplete: %v", promised)
		}
		now := exportedNames(t, current.source)
		for _, name := range slices.Sorted(maps.Keys(promised)) {
			if now[name] != promised[name] {
				t.Errorf("%s was %q, and is %q", name, promised[name], now[name])
			}
		}
	})
}

// exportedNames describes each exported name, field and method of the public packages.
func exportedNames(t *testing.T, source string) map[string]string {
	compiled := map[string]string{}
	list := append([]string{"list", "-buildvcs=false", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, publicPackages...)
	for line := range strings.Lines(runTool(t, source, "go", list...)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		compiled[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })

	names := map[string]string{}
	for _, path := range publicPackages {
		pkg := result(packages.Import(path)).of(t)
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				describe(names, pkg.Name()+"."+name, pkg.Scope().Lookup(name))
			}
		}
	}
	return names
}

func describe(names map[string]string, name string, object types.Object) {
	switch object := object.(type) {
	case *types.Const:
		names[name] = "const " + typeText(object.Type())
		if name != "api.Version" { // it rises as the API grows
			names[name] += " = " + object.Val().ExactString()
		}
	case *types.TypeName:
		describeType(names, name, object.Type())
	case *types.Var:
		names[name] = "var " + typeText(object.Type())
	default:
		names[name] = typeText(object.Type())
	}
}

// describeType lists fields and methods one by one, since a type may gain more of them. An interface may not.
func describeType(names map[string]string, name string, typ types.Type) {
	if structure, isStruct := typ.Underlying().(*types.Struct); isStruct {
		names[name] = "struct"
		for i := range structure.NumFields() {
			if field := structure.Field(i); field.Exported() {
				names[name+"."+field.Name()] = fmt.Sprintf("%s `%s` embedded=%t", typeText(field.Type()), structure.Tag(i), field.Embedded())
			}
		}
	} else {
		names[name] = "type " + typeText(typ.Underlying())
	}
	for _, receiver := range []types.Type{types.NewPointer(typ), typ} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if method.Obj().Exported() {
				names[name+"."+method.Obj().Name()] = fmt.Sprintf("(%s) %s", receiver, typeText(method.Type()))
			}
		}
	}
}

// typeText leaves out the names of parameters, which no caller depends on.
func typeText(typ types.Type) string {
	switch typ := typ.(type) {
	case *types.Signature:
		return fmt.Sprintf("func(%s) (%s) variadic=%t", tupleText(typ.Params()), tupleText(typ.Results()), typ.Variadic())
	case *types.Interface:
		return fmt.Sprintf("interface with %d methods", typ.NumMethods())
	}
	return typ.String()
}

func tupleText(tuple *types.Tuple) string {
	var texts []string
	for variable := range tuple.Variables() {
		texts = append(texts, typeText(variable.Type()))
	}
	return strings.Join(texts, ", ")
}
