package textfmt

import "fmt"

// Label names an object for people: Texture2D "wood" #12.
func Label(typeName, name string, id int64) string {
	if name == "" {
		return fmt.Sprintf("%s #%d", typeName, id)
	}
	return fmt.Sprintf("%s %q #%d", typeName, name, id)
}
