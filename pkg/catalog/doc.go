// Package catalog turns a name or a file into a problem.
//
// [Load] takes a built-in problem (see [List]), a JSON file, a NumPy archive, a square
// matrix, or a CSV table of transitions with its policy, features and start. [System] and [Process] are
// short cuts for a problem as it stands, and [Garnet] and [TwoState] make
// families of problems. [ReadLog] streams recorded transitions, as the usual toolkits write them.
//
// CSV is read as spreadsheets and pandas save it. A fault is reported with its
// file, place and value, and whatever was assumed or left out is told in a note.
// The manual's pages on problem files, logs and the catalogue give the details.
package catalog
