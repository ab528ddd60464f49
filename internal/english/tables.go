package english

// These bound the tokens read in a Markdown table.
const (
	reachRow   = 200 // each dash under a heading is a token
	reachTable = 600
)

// columnIsNo reports whether the bar at token i closes the heading of a column
// whose cells all say no.
func (t *Text) columnIsNo(i int) bool {
	column, _, ok := t.columnOf(i)
	if !ok {
		return false
	}
	rule := t.nextLine(i)
	if !t.isRule(rule) {
		return false
	}
	rows := 0
	for row := t.nextLine(rule); t.word(row) == "|"; row = t.nextLine(row) {
		cell, end := t.cellAt(row, column)
		if cell >= end || !t.isNo(cell) || row-i > reachTable {
			return false
		}
		rows++
	}
	return rows > 0
}

// headingEndsIn reports whether the heading above the cell at token i ends in a unit: "Parcels", "Weight (kg)".
func (t *Text) headingEndsIn(i int, unit *Text) bool {
	column, row, ok := t.columnOf(i)
	for ok && !t.isRule(row) {
		_, row, ok = t.columnOf(row - 1)
		ok = ok && t.word(row) == "|" && i-row < reachTable
	}
	if !ok {
		return false
	}
	if _, row, ok = t.columnOf(row - 1); !ok {
		return false
	}
	for cell, end := t.cellAt(row, column); cell < end && t.word(cell) != "|"; cell++ {
		if hi, ok := t.matchAt(cell, unit); ok && t.token(hi).in("|", ")") && t.word(cell-1) != "per" {
			return true
		}
	}
	return false
}

// columnOf counts the bars before token i in its row, and returns the row's first token.
func (t *Text) columnOf(i int) (column, row int, ok bool) {
	for row = i; !t.token(row).has(opensLine); row-- {
		if i-row > reachRow {
			return 0, 0, false
		}
		if t.word(row-1) == "|" {
			column++
		}
	}
	return column, row, row >= 0
}

// cellAt returns the first token of a row's cell in a column, and the end of the row.
func (t *Text) cellAt(row, column int) (cell, end int) {
	cell, end = row, t.nextLine(row)
	for bars := 0; bars < column && cell < end; cell++ {
		if t.word(cell) == "|" {
			bars++
		}
	}
	return cell, end
}

// isRule reports whether a row is the line under a table's headings.
func (t *Text) isRule(row int) bool {
	return t.word(row) == "|" && t.token(row+1).in("-", ":") && t.token(row+2).in("-", ":", "|")
}

// nextLine returns the first token of the line after that of token i, or -1 if
// that is out of reach.
func (t *Text) nextLine(i int) int {
	for j := i + 1; i >= 0 && j < i+reachRow; j++ {
		if t.token(j).has(opensLine) {
			return j
		}
	}
	return -1
}
