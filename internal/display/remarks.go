package display

import "cmp"

var remarks = map[string]string{
	"required_call": "does not count", "forbidden_call": "forbidden", "extra_call": "one too many",
	"call_order": "out of order", "approval": "not approved", "recording": "not recorded",
	"source": "no source", "state": "left the wrong state",
}

// Remark is what the log and the report say of a call that a failed finding of some kind names.
func Remark[Kind ~string](kind Kind) string { return cmp.Or(remarks[string(kind)], "here") }
