// Package incident shows the way from a production trace to a regression test.
//
// In refund.wtin.json, which is fictional, an agent refunds an order although
// its own look-up says that the order was refunded already. The line below
// imported it into the folder refund, where the gate was then authored. Running
// go generate again touches nothing.
package incident

// In your own module: go tool wtgen import --trace refund.wtin.json --out refund
//go:generate go run ../../cmd/wtgen import --trace refund.wtin.json --out refund
