// Model-written scoping puzzles for `tests/differential/names`.
package scopes

import (
	_ "embed"
	"fmt"
	paths "path/filepath"
	"strings"
)

type point struct{ x, y int }

type labels map[string]int

type pair[K comparable, V any] struct {
	key   K
	value V
}

func (p *pair[A, B]) get(fallback B) (key A, value B) {
	if p == nil {
		return key, fallback
	}
	return p.key, p.value
}

func shadows(strings strings.Builder, x int) (err error) {
	fmt.Println("é", strings.Len(), paths.Base(""))
	y, err := fmt.Println(x)
	if x, err := fmt.Println(x, y); err != nil {
		return err
	} else if y := x; y > 0 {
		fmt := fmt.Sprint(y)
		_ = fmt
	}
	{
		var x, y = y, x
		const paths = len("paths")
		type point struct{ next *point }
		_, _ = point{}, x+y+paths
	}
	return
}

func keys(x int, name string) []any {
	return []any{point{x: x}, map[int]int{x: x}, []point{{y: x}}, []map[int]int{{x: 1}}, labels{name: x}}
}

func clauses[T any](value any, in chan T, each func(value T) bool) {
	switch fmt := value; value := fmt.(type) {
	case int, T:
		_ = value
	case strings.Builder:
		_ = value.Len
	}
	select {
	case value, ok := <-in:
		_ = ok && each(value)
	case value = <-in:
	}
each:
	for in := range in {
		in := in
		defer func(each T) { _, _ = each, in }(in)
		continue each
	}
}

func predeclared(nil int, value any) int {
	switch alias := value.(type) {
	case int:
		alias, other := 1, 2
		return alias + other
	}
	return nil
}
