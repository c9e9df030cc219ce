package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"slices"
	"strings"
)

// libraryPromises lists the exported API of pkg/, from what the compiler exports.
func libraryPromises() ([]string, error) {
	listing, err := run("go", "list", "-export", "-deps", "-f", "{{.ImportPath}}\t{{.Export}}\t{{.DepOnly}}", "./pkg/...")
	if err != nil {
		return nil, err
	}
	exports := map[string]string{}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	var all []string
	for line := range strings.Lines(listing) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		exports[fields[0]] = fields[1]
		if fields[2] == "true" || isInternal(fields[0]) {
			continue
		}
		pkg, err := compiled.Import(fields[0])
		if err != nil {
			return nil, err
		}
		all = append(all, packagePromises(pkg)...)
	}
	return all, nil
}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }

// lister words a package's API as lines, so that adding to it only adds lines, and
// whatever can stop a user's program from compiling takes one away.
type lister struct {
	pkg   *types.Package
	lines []string
}

func packagePromises(pkg *types.Package) []string {
	l := lister{pkg: pkg}
	for _, name := range pkg.Scope().Names() {
		if !token.IsExported(name) {
			continue
		}
		switch object := pkg.Scope().Lookup(name).(type) {
		case *types.Const:
			l.addf("const %s %s = %s", name, l.text(object.Type()), object.Val().ExactString())
		case *types.Var:
			l.addf("var %s %s", name, l.text(object.Type()))
		case *types.Func:
			l.addf("func %s%s", name, l.signature(object.Signature()))
		case *types.TypeName:
			l.typeName(name, object.Type())
		}
	}
	return l.lines
}

func (l *lister) addf(format string, args ...any) {
	_, name, _ := strings.Cut(l.pkg.Path(), "/pkg/")
	l.lines = append(l.lines, "pkg/"+name+": "+fmt.Sprintf(format, args...))
}

func (l *lister) typeName(name string, t types.Type) {
	if generic, ok := t.(interface{ TypeParams() *types.TypeParamList }); ok {
		name += l.typeParams(generic.TypeParams())
	}
	if alias, ok := t.(*types.Alias); ok {
		t = types.Unalias(alias)
		l.addf("type %s = %s", name, l.text(t))
		// The members of an internal type are on record nowhere else.
		if named, ok := t.(*types.Named); !ok || named.Obj().Pkg() == nil || !isInternal(named.Obj().Pkg().Path()) {
			return
		}
	}
	switch under := t.Underlying().(type) {
	case *types.Interface:
		l.iface(name, under)
		return
	case *types.Struct:
		l.addf("type %s struct", name)
		if types.Comparable(t) {
			l.addf("type %s is comparable", name)
		}
		l.fields(name, under, nil)
	default:
		l.addf("type %s %s", name, l.text(under))
	}
	l.methods(name, t)
}

// fields includes those promoted from embedded structs.
func (l *lister) fields(name string, s *types.Struct, outer []*types.Struct) {
	for field := range s.Fields() {
		if field.Exported() {
			l.addf("field %s.%s %s", name, field.Name(), l.text(field.Type()))
		}
		t := field.Type()
		if pointer, ok := t.(*types.Pointer); ok {
			t = pointer.Elem()
		}
		if inner, ok := t.Underlying().(*types.Struct); ok && field.Embedded() && !slices.Contains(outer, inner) {
			l.fields(name, inner, append(outer, s))
		}
	}
}

func (l *lister) methods(name string, t types.Type) {
	byValue := types.NewMethodSet(t)
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		receiver, object := name, method.Obj()
		if byValue.Lookup(object.Pkg(), object.Name()) == nil {
			receiver = "*" + name
		}
		if object.Exported() {
			l.addf("method (%s) %s%s", receiver, object.Name(), l.signature(method.Type().(*types.Signature)))
		}
	}
}

// iface puts all methods on one line if users can implement them, since a new one
// is then a break.
func (l *lister) iface(name string, t *types.Interface) {
	var names []string
	for method := range t.Methods() {
		names = append(names, method.Name())
		if method.Exported() {
			l.addf("method (%s) %s%s", name, method.Name(), l.signature(method.Signature()))
		}
	}
	switch {
	case !t.IsMethodSet():
		l.addf("type %s %s", name, l.text(t))
	case slices.ContainsFunc(names, func(name string) bool { return !token.IsExported(name) }):
		l.addf("type %s interface, sealed", name)
	default:
		l.addf("type %s interface {%s}", name, strings.Join(names, ", "))
	}
}

func (l *lister) typeParams(params *types.TypeParamList) string {
	var all []string
	for param := range params.TypeParams() {
		all = append(all, param.String()+" "+l.text(param.Constraint()))
	}
	if all == nil {
		return ""
	}
	return "[" + strings.Join(all, ", ") + "]"
}

func (l *lister) signature(s *types.Signature) string {
	return l.typeParams(s.TypeParams()) + strings.TrimPrefix(l.text(s), "func")
}

func (l *lister) text(t types.Type) string {
	return types.TypeString(withoutNames(t), func(pkg *types.Package) string {
		if pkg == l.pkg {
			return ""
		}
		return pkg.Name()
	})
}

// withoutNames drops the names of parameters, which callers cannot depend on.
func withoutNames(t types.Type) types.Type {
	s, ok := t.(*types.Signature)
	if !ok {
		return t
	}
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var all []*types.Var
		for v := range tuple.Variables() {
			all = append(all, types.NewParam(token.NoPos, nil, "", withoutNames(v.Type())))
		}
		return types.NewTuple(all...)
	}
	return types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic())
}
