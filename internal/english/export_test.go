package english

// Remarks lets the tests of readers reach one that only acts use.
var Remarks = remarks
