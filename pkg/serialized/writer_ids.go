package serialized

// IsFree reports whether a new object can take the given ID without catching
// pointers meant for another: no object has it, and none had it before an edit.
func (w *Writer) IsFree(id int64) bool {
	if w.base != nil {
		if _, had := w.base.Find(id); had {
			return false
		}
	}
	return id != 0 && w.objects[id] == nil
}
